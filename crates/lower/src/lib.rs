//! Checked bodies to IR, link names, and the C++ ABI. It knows no target's instructions.
//!
//! Every local gets a slot, which the passes promote. An expression is lowered in one of four ways:
//! as a place, as a value, as a branch, or by building it in a destination.

mod aggregates;
mod bit_fields;
mod blocks;
mod calls;
mod cleanups;
mod conditions;
mod conversions;
mod debug;
mod exceptions;
mod function;
mod globals;
mod library;
mod mangle;
mod places;
mod promises;
mod statements;
mod statics;
mod stub;
mod threads;
mod thunks;
mod types;
mod values;

use kernc_intern::Symbol;
use kernc_ir as ir;
use kernc_sema::{self as sema, Function, Site, Target, Variable};
use kernc_source::{Db, Side};

pub use crate::debug::{Declared, Role, Scopes, debug_level, position, with_positions};
pub use crate::threads::{defined_thread_start, lower_thread_start, thread_start_of};
use crate::types::Context;

/// A definition, with the unnamed data that it refers to.
#[derive(Debug, PartialEq, Eq)]
pub struct Lowered<T> {
    pub definition: T,
    /// Strings, guards and the like. Two of one name are equal.
    pub globals: Vec<ir::Global>,
    /// The globals that hold a `__LINE__`, which [`line_global`] makes. Keeping their values out of
    /// the code lets it survive edits above it.
    pub lines: Vec<(Symbol, Site)>,
    pub scopes: Scopes,
}

impl<T> Lowered<T> {
    fn new(definition: T, globals: Vec<ir::Global>) -> Self {
        Self { definition, globals, lines: Vec::new(), scopes: Scopes::default() }
    }
}

/// The link name, which is the same on both sides. Memoized.
pub fn function_symbol(db: &dyn Db, function: Function) -> Symbol {
    #[salsa::tracked(returns(copy))]
    fn function_symbol(db: &dyn Db, function: Function, _: ()) -> Symbol {
        mangle::function(db, function)
    }
    function_symbol(db, function, ())
}

pub fn variable_symbol(db: &dyn Db, variable: Variable) -> Symbol {
    #[salsa::tracked(returns(copy))]
    fn variable_symbol(db: &dyn Db, variable: Variable, _: ()) -> Symbol {
        mangle::variable(db, variable)
    }
    variable_symbol(db, variable, ())
}

/// The unoptimized IR of a defined function; for a CUDA kernel on the host, its stub, which does
/// not depend on the body. An error names what is not supported on that side. Not memoized.
pub fn lower_function(
    db: &dyn Db,
    function: Function,
    side: Side,
) -> Result<Lowered<ir::Function>, (Site, String)> {
    let _span = tracing::info_span!("lower").entered();
    let info = sema::function_info(db, function);
    let cx = Context::new(db, info.site, side);
    if info.target == Target::Global && cx.is_host() {
        return Ok(stub::lower(cx, function));
    }
    if matches!(*function, sema::FunctionData::Block(..)) && !info.site.options().dialect.is_opencl() {
        return Err((
            info.site,
            "generating code for a block literal is not supported outside OpenCL C".into(),
        ));
    }
    if let sema::FunctionData::BlockKernel(invoke) = *function {
        return Ok(blocks::kernel(cx, function, invoke));
    }
    function::lower(cx, function)
}

/// A variable on one side: for a device variable on the host, its stand-in. `None` if it is not
/// defined in this unit, or is no global on that side. Not memoized.
pub fn lower_variable(db: &dyn Db, variable: Variable, side: Side) -> Option<Lowered<ir::Global>> {
    globals::variable(Context::new(db, sema::variable_info(db, variable).site, side), variable)
}

/// One of [`Lowered::lines`].
pub fn line_global(db: &dyn Db, name: Symbol, site: Site, side: Side) -> ir::Global {
    globals::line(Context::new(db, site, side), name, site)
}
