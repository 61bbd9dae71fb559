//! The CUDA, OpenCL and freestanding C headers that kernc carries.
