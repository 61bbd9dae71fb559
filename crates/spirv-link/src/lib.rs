//! Joins OpenCL SPIR-V modules, from kernc or from another compiler, into one. It knows only SPIR-V.
//!
//! The inputs are read into one program with ids that do not collide, equal types and constants are
//! merged, and each import is bound to its export. Debug information is dropped.

mod calls;
mod program;
mod read;
mod symbols;
mod types;

use crate::program::Program;

pub struct Input<'a> {
    /// For messages.
    pub name: &'a str,
    pub bytes: &'a [u8],
}

/// What becomes of an import that no input defines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Undefined {
    Refuse,
    /// The result is a library, for a later link.
    Keep,
}

/// Gives the module, or every error. The exports stay, so the result can be linked again.
pub fn link(inputs: &[Input], undefined: Undefined) -> Result<Vec<u8>, Vec<String>> {
    let _span = tracing::info_span!("link_spirv").entered();
    let mut program = Program::default();
    for input in inputs {
        read::add(&mut program, input).map_err(|why| vec![format!("cannot link '{}': {why}", input.name)])?;
    }
    types::merge(&mut program);
    symbols::resolve(&mut program, undefined)?;
    calls::refuse_recursion(&program).and_then(|()| program.write()).map_err(|error| vec![error])
}
