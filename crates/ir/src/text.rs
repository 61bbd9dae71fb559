//! The text form. Functions and globals print through `Display`, and [`parse`] reads them back.
//!
//! ```text
//! global @table internal global size 8 align 4 read_only bytes "01000000"
//!
//! function @pick(i32, ptr) -> i32 external {   ; a comment
//!   $0 = slot 4 align 4
//! entry(%n: i32, %p: ptr):
//!   %small: bool = slt %n, 10:i32
//!   branch %small, done(%n), other
//! other:
//!   %v: i32 = load align 4 %p
//!   jump done(%v)
//! done(%r: i32):
//!   return %r
//! }
//! ```
//!
//! Values and blocks take any name. An operand such as `10:i32` stands for a `const` just before its
//! instruction. What a driver reports about a kernel is not part of the text.

mod names;
mod origins;
mod parse;
mod print;

pub use origins::{escaped, unescaped};
pub use parse::parse;
pub(crate) use print::Line;

use crate::{Function, Global};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Module {
    pub functions: Vec<Function>,
    pub globals: Vec<Global>,
}
