//! What the source promises or allows beyond an operation's meaning. Dropping any of it is always right.

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u8 {
        /// On `Add`, `Sub` and `Mul`: no result that matters overflows as a signed number.
        const NO_SIGNED_WRAP = 1 << 0;
        /// On `PtrAdd`: the result stays in its pointer's object, or just past it.
        const IN_BOUNDS = 1 << 1;
        /// On `FMul`, `FAdd` and `FSub`: a product and a sum that both have it may be rounded only once.
        const CONTRACT = 1 << 2;
        /// On float arithmetic: it meets no NaN or infinity, and may be rearranged as if it were exact.
        const RELAXED = 1 << 3;
        /// On a function's parameter: `restrict`. During the call, this thread reaches what is
        /// written through the pointer in no other way, and writes what is read through it in no other.
        const NO_ALIAS = 1 << 4;
        /// On `Load` and `Copy`: nothing writes the bytes that it reads while the kernel runs.
        const READ_ONLY = 1 << 5;
        /// On `FDiv` and `Intrinsic::Math`: it may be as inexact as CUDA's fast intrinsic, such as `__expf`.
        const APPROXIMATE = 1 << 6;
        /// On a `Call` that gives a float: a callee with the name of a math function is the C library's.
        const LIBRARY = 1 << 7;
    }
}

/// What the source asks for a loop.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Unroll {
    #[default]
    Allowed,
    /// Completely, if the number of rounds is known.
    Fully,
    /// To this many copies of the body. One forbids unrolling.
    By(u16),
}
