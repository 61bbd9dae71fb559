//! The code that `cargo xtask codegen` derives from `kernc.ungram`.

pub mod ast;
pub mod kind;
