cmake_minimum_required(VERSION 3.20)
project(saxpy LANGUAGES CUDA)
add_executable(saxpy ../saxpy.cu)
