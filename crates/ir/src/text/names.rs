//! The word for each variant of the IR's plain enums, for both the printer and the parser.

use kernc_intern::Symbol;

use crate::{
    AddressSpace, AtomicOp, BinaryOp, Conversion, Inlining, Linkage, MemoryScope, Opaque, Ordering,
    Predicate, Rounding, Scalar, Simt, UnaryOp, WorkItem,
};

pub trait Named: Sized {
    const KIND: &str;

    fn name(self) -> &'static str;
    fn named(word: &str) -> Option<Self>;
}

/// After a `;` comes a variant that holds the type of the same name, which has its own words.
macro_rules! names {
    ($($ty:ident { $($word:literal = $variant:ident $(($inner:path))?),* $(; $nested:ident)? })*) => {$(
        impl Named for $ty {
            const KIND: &str = stringify!($ty);

            fn name(self) -> &'static str {
                match self {
                    $($ty::$variant $(($inner))? => $word,)*
                    $($ty::$nested(nested) => Symbol::new(&nested.to_string()).as_str(),)?
                }
            }

            fn named(word: &str) -> Option<Self> {
                match word { $($word => Some($ty::$variant $(($inner))?),)* _ => None $(.or_else(|| $nested::named(word).map($ty::$nested)))? }
            }
        }
    )*};
}

names! {
    AddressSpace {
        "generic" = Generic, "private" = Private, "global" = Global, "local" = Local, "constant" = Constant
    }
    Scalar {
        "void" = Void, "bool" = Bool, "i8" = I8, "i16" = I16, "i32" = I32, "i64" = I64, "i128" = I128,
        "f16" = F16, "f32" = F32, "f64" = F64, "f80" = F80, "ptr" = Ptr(AddressSpace::Generic),
        "ptr.private" = Ptr(AddressSpace::Private), "ptr.global" = Ptr(AddressSpace::Global),
        "ptr.local" = Ptr(AddressSpace::Local), "ptr.constant" = Ptr(AddressSpace::Constant)
        ; Opaque
    }
    Linkage { "internal" = Internal, "external" = External, "shared" = Shared, "weak" = Weak }
    Inlining { "may_inline" = Allowed, "always_inline" = Always, "never_inline" = Never }
    UnaryOp { "neg" = Neg, "not" = Not, "fneg" = FNeg }
    BinaryOp {
        "add" = Add, "sub" = Sub, "mul" = Mul, "sdiv" = SDiv, "udiv" = UDiv, "srem" = SRem, "urem" = URem,
        "and" = And, "or" = Or, "xor" = Xor, "shl" = Shl, "lshr" = LShr, "ashr" = AShr,
        "fadd" = FAdd, "fsub" = FSub, "fmul" = FMul, "fdiv" = FDiv
    }
    Predicate {
        "eq" = Eq, "ne" = Ne, "slt" = SLt, "sle" = SLe, "ult" = ULt, "ule" = ULe,
        "feq" = FEq, "fne" = FNe, "flt" = FLt, "fle" = FLe, "funordered" = FUnordered
    }
    Conversion {
        "trunc" = Truncate, "zext" = ZeroExtend, "sext" = SignExtend, "fresize" = FloatResize,
        "ftos" = FloatToSigned, "ftou" = FloatToUnsigned, "stof" = SignedToFloat, "utof" = UnsignedToFloat,
        "bitcast" = Bitcast, "ptrtoint" = PtrToInt, "inttoptr" = IntToPtr, "spacecast" = AddressSpace
    }
    AtomicOp {
        "load" = Load, "store" = Store, "exchange" = Exchange, "compare_exchange" = CompareExchange,
        "add" = Add, "sub" = Sub, "and" = And, "or" = Or, "xor" = Xor,
        "smin" = SMin, "smax" = SMax, "umin" = UMin, "umax" = UMax
    }
    Ordering {
        "relaxed" = Relaxed, "acquire" = Acquire, "release" = Release, "acquire_release" = AcquireRelease,
        "sequential" = Sequential
    }
    MemoryScope { "group" = Group, "device" = Device, "system" = System }
    WorkItem {
        "local_id" = LocalId, "local_size" = LocalSize, "group_id" = GroupId, "group_count" = GroupCount,
        "global_id" = GlobalId, "global_size" = GlobalSize, "global_offset" = GlobalOffset
    }
    Simt {
        "rank" = Rank, "offer" = Offer, "offered" = Offered, "vote" = Vote, "step" = Step, "clock" = Clock,
        "services" = Services, "stack" = Stack, "leave" = Leave
    }
    Rounding { "rte" = NearestEven, "rtz" = TowardZero, "rtp" = Up, "rtn" = Down }
}
