//! Checked bodies to IR, link names, and the C++ ABI. It knows no target's instructions.
#![allow(unused)]

use kernc_intern::Symbol;
use kernc_ir as ir;
use kernc_sema::{Function, Site, Variable};
use kernc_source::{Db, Side};

/// A definition, with the unnamed data that it refers to.
#[derive(Debug, PartialEq, Eq)]
pub struct Lowered<T> {
    pub definition: T,
    /// Strings, guards and the like. Two of one name are equal.
    pub globals: Vec<ir::Global>,
    /// The globals that hold a `__LINE__`, which [`line_global`] makes. Keeping their values out of
    /// the code lets it survive edits above it.
    pub lines: Vec<(Symbol, Site)>,
}

/// The link name, which is the same on both sides. Memoized.
pub fn function_symbol(db: &dyn Db, function: Function) -> Symbol {
    todo!()
}

pub fn variable_symbol(db: &dyn Db, variable: Variable) -> Symbol {
    todo!()
}

/// The unoptimized IR of a defined function; for a CUDA kernel on the host, its stub, which does
/// not depend on the body. An error names what is not supported on that side. Not memoized.
pub fn lower_function(db: &dyn Db, function: Function, side: Side) -> Result<Lowered<ir::Function>, (Site, String)> {
    todo!()
}

/// A variable on one side: for a device variable on the host, its stand-in. `None` if it is not
/// defined in this unit, or is no global on that side. Not memoized.
pub fn lower_variable(db: &dyn Db, variable: Variable, side: Side) -> Option<Lowered<ir::Global>> {
    todo!()
}

pub fn line_global(db: &dyn Db, name: Symbol, site: Site, side: Side) -> ir::Global {
    todo!()
}
