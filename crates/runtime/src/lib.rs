//! The CUDA runtime that kernc links into programs.
pub mod abi;
