//! What the tests of the passes and of the kernel transforms share. Each uses a part of it.

pub mod interpreter;
pub mod programs;
