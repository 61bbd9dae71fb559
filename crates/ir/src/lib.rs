//! The one IR between the front end and every back end: SSA in arenas, with block parameters.
//!
//! Values are scalars and vectors; aggregates live in memory. A pointer carries only its address
//! space and a field is a byte offset, so unions and casts need nothing special. Functions and
//! globals refer to each other by their link names. This crate knows no source language and no target.

mod builder;
pub mod cfg;
mod edges;
mod effects;
mod flags;
mod function;
mod global;
mod intrinsic;
mod marks;
mod op;
mod opaque;
mod origin;
pub mod passes;
mod pointers;
pub mod text;
mod types;
mod verify;
mod walk;

pub use builder::Builder;
pub use flags::*;
pub use function::*;
pub use global::*;
pub use intrinsic::*;
pub use op::*;
pub use opaque::*;
pub use origin::*;
pub use types::*;
pub use verify::{verify, verify_after};
pub use walk::Edges;
