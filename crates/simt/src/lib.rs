//! Reshapes CUDA kernels for devices that are not NVIDIA GPUs.
