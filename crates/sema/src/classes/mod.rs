//! Dynamic classes, by the Itanium C++ ABI: virtual functions, vtables and `type_info` objects.
//!
//! Nothing here runs for a class until code calls its virtual functions, converts to its virtual
//! bases or builds one. A table is a variable like any other, so its functions are instantiated
//! only by a unit that emits it.

mod rtti;
mod rules;
mod subobjects;
mod tables;
mod virtuals;
mod vtable;

pub(crate) use rtti::cast_hint;
pub(crate) use rules::virtual_rules;
pub(crate) use subobjects::{BasePath, base_paths, is_abstract, subobjects};
pub(crate) use tables::{exported_with, table_info, table_value};
pub use virtuals::vtable_offset;
pub(crate) use virtuals::{has_virtual_destructor, is_polymorphic, own_virtuals, virtual_function};
pub(crate) use vtable::{OFFSET_TO_TOP, TYPE_INFO, WORD, virtual_base_slot};
