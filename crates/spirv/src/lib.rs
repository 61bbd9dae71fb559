//! The SPIR-V back end: OpenCL-flavoured modules, from verified IR with its blocks in reverse postorder.
//!
//! [`compile`] turns one function into a [`Fragment`] that depends on nothing else, so it can be
//! cached. [`assemble`] only merges the fragments' declarations and renumbers their ids.
//!
//! Every pointer is a pointer to bytes, cast at each access. Modules are SPIR-V 1.0.

mod calls;
mod declaration;
mod encode;
mod fragment;
mod module;

pub use calls::refusals;
pub use fragment::{Fragment, compile};
pub use module::{Options, assemble};
