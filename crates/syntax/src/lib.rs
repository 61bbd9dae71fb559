//! The C, C++, CUDA and OpenCL C parser of kernc.
