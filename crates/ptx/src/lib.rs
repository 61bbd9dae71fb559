//! The PTX back end: a CUDA device function to text, and such texts and their variables to a module.
//!
//! NVIDIA's driver allocates registers and schedules, so this crate only picks instructions and state
//! spaces. An error says what PTX cannot express. It knows nothing that comes before the IR.

mod cycles;
mod function;
mod module;
mod name;
mod operand;
mod requirements;
mod spaces;

use kernc_intern::Symbol;
use kernc_ir::Position;

pub use crate::function::compile;
pub use crate::module::assemble;
pub use crate::name::identifier;
use crate::requirements::Requirements;

/// One function.
#[derive(Debug, PartialEq, Eq)]
pub struct Code {
    pub name: Symbol,
    /// The functions and variables that it names.
    pub references: Vec<Symbol>,
    /// Whether it takes the address of a function or calls through one, which has a meaning in only one module.
    pub uses_function_pointers: bool,
    /// Its name and parameters.
    heading: String,
    /// What follows them in its definition.
    body: String,
    /// Where in the body the code of another place in the source starts.
    positions: Vec<(usize, Position)>,
    requirements: Requirements,
    uses_dynamic_shared: bool,
    uses_services: bool,
}

const DYNAMIC_SHARED: &str = "__kernc_dynamic_shared";
/// The runtime's `abi::SERVICES_POINTER`.
const SERVICES_POINTER: &str = "__kernc_services_pointer";
/// The runtime's `abi::CYCLES_KERNEL`, which it launches once in a module that has it.
const CYCLES_KERNEL: &str = "__kernc_close_cycles";
