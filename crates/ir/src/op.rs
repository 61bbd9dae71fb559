//! Operations. Each comment lists the instruction's arguments; vectors work lane by lane.

use kernc_intern::Symbol;

use crate::{Intrinsic, Passing, Signature, Slot};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// A block's parameter.
    Param,
    /// The zero-extended bits of each lane. A pointer can only be null, as can an opaque value but a sampler.
    Const(u128),
    Undef,
    /// The `Private` address of a slot.
    SlotAddress(Slot),
    /// The address of a global, in that global's space, or the `Generic` one of a function.
    Address(Symbol),
    /// The address of this host thread's copy of a global.
    ThreadLocalAddress(Symbol),
    Unary(UnaryOp),
    /// Both arguments have the result's type, for shifts too.
    Binary(BinaryOp),
    /// Two arguments of one type; the result is `Bool` in as many lanes.
    Compare(Predicate),
    /// A `Bool` with one lane or all, the value if it holds, the value if not.
    Select,
    Convert(Conversion),
    /// A pointer, and an `I64` count of bytes.
    PtrAdd,
    /// The address.
    Load(Access),
    /// The address, the value.
    Store(Access),
    /// The destination, the source, an `I64` count of bytes. The two are equal or disjoint.
    Copy(Access),
    /// The destination, an `I8`, an `I64` count of bytes.
    Fill(Access),
    /// The address, then what the operation takes. The result is the value that was there.
    Atomic(AtomicOp, Ordering, MemoryScope),
    /// One scalar for each lane.
    Compose,
    /// A vector, an `I32` lane.
    Extract,
    /// A vector, an `I32` lane, a scalar.
    Insert,
    /// Two vectors of one type. Each lane of the result picks from theirs, counted through both.
    Shuffle(Box<[u8]>),
    /// The arguments, as `Signature::argument_types` lists them.
    Call(Symbol, Box<Signature>),
    /// The arguments, then the function's address.
    CallIndirect(Box<Signature>),
    /// The address of a host `va_list`, which this sets up.
    VaStart,
    /// The address of a host `va_list`. The result is the address of the next argument's bytes.
    VaArg(Box<Passing>),
    /// The `I32` by which a `Terminator::Invoke` of this function reports that it caught this type.
    Selector(Symbol),
    Intrinsic(Intrinsic),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    /// What the address is known to be a multiple of.
    pub align: u32,
    pub volatile: bool,
}

impl Access {
    pub fn aligned(align: u32) -> Self {
        Self { align, volatile: false }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOp {
    Neg,
    /// On integers and `Bool`.
    Not,
    FNeg,
}

/// Integer arithmetic wraps. A shift by the width or more gives some value; division by zero is undefined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    SDiv,
    UDiv,
    SRem,
    URem,
    /// This and the next two work on `Bool` too.
    And,
    Or,
    Xor,
    Shl,
    LShr,
    AShr,
    FAdd,
    FSub,
    FMul,
    FDiv,
}

/// `Eq` and `Ne` compare integers, pointers and `Bool`; the unsigned orders, pointers too.
/// With a NaN, only `FNe` and `FUnordered` hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Predicate {
    Eq,
    Ne,
    SLt,
    SLe,
    ULt,
    ULe,
    FEq,
    FNe,
    FLt,
    FLe,
    FUnordered,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Conversion {
    /// To a narrower integer, never to `Bool`.
    Truncate,
    /// From `Bool` too.
    ZeroExtend,
    /// From `Bool` too, which gives 0 or -1.
    SignExtend,
    /// Between float types, to nearest even.
    FloatResize,
    /// Towards zero. Out of range it gives some value; it never traps.
    FloatToSigned,
    FloatToUnsigned,
    SignedToFloat,
    UnsignedToFloat,
    /// Between integer, float and vector types of as many bits.
    Bitcast,
    /// To `I64`.
    PtrToInt,
    /// From `I64`.
    IntToPtr,
    /// To or from `Generic`.
    AddressSpace,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AtomicOp {
    /// Takes no value.
    Load,
    /// Has no result.
    Store,
    Exchange,
    /// Takes the expected integer, then the new one.
    CompareExchange,
    Add,
    Sub,
    And,
    Or,
    Xor,
    SMin,
    SMax,
    UMin,
    UMax,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ordering {
    Relaxed,
    Acquire,
    Release,
    AcquireRelease,
    Sequential,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MemoryScope {
    Group,
    Device,
    System,
}
