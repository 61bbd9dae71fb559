//! The checker's results, as plain data: types, entities, checked bodies and constants.

mod body;
mod closure;
mod contents;
mod dynamic;
mod entity;
mod facts;
mod formula;
mod ty;

pub use body::*;
pub use closure::*;
pub use dynamic::*;
pub use entity::*;
pub use facts::*;
pub use formula::*;
pub use ty::*;
