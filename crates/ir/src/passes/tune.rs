//! The passes that suit only some kinds of machine. They run last, once all inlining is done.

use crate::Function;

/// What runs the code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Goal {
    /// A processor, with no optimizer of loops or memory to come.
    Host,
    /// The same, for a kernel whose threads are yet to become loops and lanes.
    CpuDevice,
    /// A GPU whose driver mostly schedules and allocates registers. Loads and stores may become vectors.
    Gpu,
    /// A driver with a whole optimizer of its own.
    Driver,
}

/// Takes an [optimized](super::optimize) function, and leaves it compact.
pub fn tune(_function: &mut Function, _goal: Goal) {}
