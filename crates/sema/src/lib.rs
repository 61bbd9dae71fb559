//! The checker. These are the entry points that later phases use; all are memoized.
#![allow(unused)]

mod model;

use kernc_source::{Db, Diagnostic, Location, Options, Side, Unit};
pub use model::*;

/// The items of the user's files, in order. Calling [`check_item`] on them in parallel warms
/// the memos that [`diagnostics`] and [`program`] read.
pub fn user_items(db: &dyn Db, unit: Unit) -> &[Item] { todo!() }
pub fn check_item(db: &dyn Db, item: Item) -> &[Problem] { todo!() }
/// Every error and warning of the unit, on both sides, the preprocessor's included, in order.
pub fn diagnostics(db: &dyn Db, unit: Unit) -> &[Diagnostic] { todo!() }
/// Only meaningful without errors. Device entries come from `device_unit(unit)`, so a kernel's
/// stub and the kernel are matched by link name.
pub fn program(db: &dyn Db, unit: Unit) -> &Program { todo!() }
pub fn function_info(db: &dyn Db, function: Function) -> &FunctionInfo { todo!() }
/// Of a defined function, on a side where `Target::has_body_on` holds.
pub fn body(db: &dyn Db, function: Function, side: Side) -> &Body { todo!() }
pub fn variable_info(db: &dyn Db, variable: Variable) -> &VariableInfo { todo!() }
pub fn initial_value(db: &dyn Db, variable: Variable) -> &InitialValue { todo!() }
/// Of a class or an enum, or a class template.
pub fn naming(db: &dyn Db, entity: Entity) -> Naming { todo!() }
pub fn layout(db: &dyn Db, class: Entity) -> &Layout { todo!() }
/// Whether the C++ ABI passes and returns objects of this type by address.
pub fn passes_by_address(db: &dyn Db, ty: Ty) -> bool { todo!() }
/// A reference has a pointer's.
pub fn size_of(db: &dyn Db, ty: Ty) -> u64 { todo!() }
pub fn align_of(db: &dyn Db, ty: Ty) -> u32 { todo!() }
/// The type of a number, of a vector's lanes, or under an enum.
pub fn arithmetic(db: &dyn Db, ty: Ty) -> Option<Arithmetic> { todo!() }
/// The line that `__LINE__` has at `site`. It changes with edits above it.
pub fn line(db: &dyn Db, site: Site) -> u32 { todo!() }
pub fn location(db: &dyn Db, unit: Unit, site: Site) -> Option<Location> { todo!() }
/// A function's qualified name, for messages.
pub fn function_name(db: &dyn Db, function: Function) -> String { todo!() }
/// The text of `--emit=tree`.
pub fn syntax_text(db: &dyn Db, unit: Unit) -> String { todo!() }
/// The text of `--emit=layouts`.
pub fn layouts_text(db: &dyn Db, unit: Unit) -> String { todo!() }

impl Site {
    pub fn options(self) -> Options { todo!() }
}
