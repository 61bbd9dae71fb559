//! Names for the CPU device's functions and globals, which share an object file with the host's.

use kernc_intern::Symbol;
use kernc_ir::{Function, Global, Linkage, Op};

const SUFFIX: &str = ".device";

/// The CPU device's name for a function or global.
pub fn cpu_symbol(name: Symbol) -> Symbol {
    Symbol::new(&format!("{name}{SUFFIX}"))
}

/// The inverse of [`cpu_symbol`].
pub(crate) fn device_name(name: Symbol) -> Option<&'static str> {
    name.as_str().strip_suffix(SUFFIX)
}

/// The name of a kernel's version with lanes, given that of its scalar one.
pub fn lanes_symbol(scalar: Symbol) -> Symbol {
    Symbol::new(&format!("{scalar}.lanes"))
}

/// The CPU device's copy of a device function that is still called after inlining.
pub fn cpu_function(function: &Function) -> Function {
    let mut function = function.clone();
    if function.is_sanitized {
        crate::sanitize::watch_function(&mut function);
    }
    renamed(function)
}

/// The CPU device's copy of a device variable.
pub fn cpu_global(global: &Global) -> Global {
    let mut global = Global { name: cpu_symbol(global.name), linkage: Linkage::Internal, ..global.clone() };
    global.relocations.iter_mut().for_each(|relocation| relocation.target = cpu_symbol(relocation.target));
    global
}

pub(crate) fn renamed(mut function: Function) -> Function {
    function.name = cpu_symbol(function.name);
    function.linkage = Linkage::Internal;
    for inst in &mut function.insts {
        if let Op::Address(name) | Op::Call(name, _) = &mut inst.op {
            *name = cpu_symbol(*name);
        }
    }
    function
}
