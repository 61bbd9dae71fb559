//! A PTX module, decoded to what the machine runs. One instruction may become several operations.

mod decode;
mod float;
mod integer;
mod lex;
mod modifiers;
mod parse;

use std::collections::BTreeMap;

pub use parse::parse;

pub const WARP_SIZE: usize = 32;

/// A value for each lane of a warp.
pub type Row = [u64; WARP_SIZE];

/// An operation on one lane's values, each extended to 64 bits as its type says.
pub type Scalar = Box<dyn Fn(u64, u64, u64, u64) -> u64 + Send + Sync>;

/// Counted from the first of its function's.
pub type Register = usize;

/// The local address of the function's frame.
pub const FRAME: Register = 0;
const CARRY: Register = 1;
const SINK: Register = 2;
const TEMPORARIES: std::ops::Range<Register> = 3..12;

/// They are a warp's first fixed rows. The address of each shared variable follows.
pub const SPECIAL_REGISTERS: [&str; 23] = [
    "%tid.x",
    "%tid.y",
    "%tid.z",
    "%ntid.x",
    "%ntid.y",
    "%ntid.z",
    "%ctaid.x",
    "%ctaid.y",
    "%ctaid.z",
    "%nctaid.x",
    "%nctaid.y",
    "%nctaid.z",
    "%laneid",
    "%warpid",
    "%nwarpid",
    "%smid",
    "%nsmid",
    "%lanemask_eq",
    "%lanemask_lt",
    "%lanemask_le",
    "%lanemask_gt",
    "%lanemask_ge",
    "%dynamic_smem_size",
];

#[derive(Default)]
pub struct Module {
    pub code: Vec<Instruction>,
    pub functions: Vec<Function>,
    pub constants: Vec<Row>,
    pub shared: Vec<SharedVariable>,
    /// The generic address and the size of each in global and constant memory.
    pub variables: BTreeMap<String, (u64, u64)>,
    /// The generic address of the constant bank.
    pub bank: u64,
    pub bank_bytes: u64,
    /// The address of the first function. The others count on from it.
    pub first_function: u64,
    /// The number after `sm_`.
    pub target: i32,
}

#[derive(Default)]
pub struct Function {
    pub name: String,
    pub is_kernel: bool,
    /// Its first instruction, if it has a body.
    pub start: Option<usize>,
    pub params: Vec<Slot>,
    pub results: Vec<Slot>,
    pub registers: usize,
    /// Its frame has its `.local` and `.param` variables, and only the first count against the stack's limit.
    pub frame_bytes: u64,
    pub frame_align: u64,
    pub local_bytes: u64,
    pub max_threads: Option<u64>,
    /// The shared variables and the functions that it names.
    pub shared: Vec<usize>,
    pub callees: Vec<usize>,
    pub calls_indirectly: bool,
}

pub struct SharedVariable {
    /// `None` for dynamic shared memory.
    pub size: Option<u64>,
    pub align: u64,
}

/// Where a parameter, an argument or a result is.
#[derive(Clone, Copy)]
pub enum Slot {
    Value(Operand),
    /// In the frame, or among a kernel's parameters.
    Bytes {
        offset: u64,
        size: u64,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operand {
    Register(Register),
    Fixed(usize),
    Constant(usize),
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Space {
    Generic,
    Global,
    Shared,
    Local,
    Const,
    Param,
}

impl Space {
    /// Its first address. No two spaces share one, so that an address used in the wrong space is caught.
    pub fn start(self) -> u64 {
        if self == Space::Shared { 0x400 } else { (self as u64) << 24 }
    }

    /// What makes one of its addresses generic, for shared, local and parameter memory.
    pub fn window(self) -> u64 {
        0x8000_0000_0000 + ((self as u64) << 32)
    }

    /// Whether a generic address is in that window.
    pub fn holds(self, address: u64) -> bool {
        address >> 32 == self.window() >> 32
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Class {
    Unsigned,
    Signed,
    Float,
    BFloat,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Type {
    pub class: Class,
    /// Of both halves, if it is a pair.
    pub bits: u32,
    pub is_pair: bool,
}

impl Type {
    const PREDICATE: Type = Type::unsigned(1);
    const U32: Type = Type::unsigned(32);
    const U64: Type = Type::unsigned(64);

    const fn unsigned(bits: u32) -> Type {
        Type { class: Class::Unsigned, bits, is_pair: false }
    }

    fn parse(name: &str) -> Option<Type> {
        if name == "pred" {
            return Some(Type::PREDICATE);
        }
        let (name, is_pair) = name.strip_suffix("x2").map_or((name, false), |half| (half, true));
        let (class, bits) = name.split_at(name.find(|c: char| c.is_ascii_digit())?);
        let class = match class {
            "b" | "u" => Class::Unsigned,
            "s" => Class::Signed,
            "f" => Class::Float,
            "bf" => Class::BFloat,
            _ => return None,
        };
        let bits = bits.parse::<u32>().ok().filter(|bits| matches!(bits, 8 | 16 | 32 | 64))?;
        Some(Type { class, bits: bits << u32::from(is_pair), is_pair })
    }

    /// Half of a pair, or else itself.
    fn element(self) -> Type {
        Type { bits: self.bits >> u32::from(self.is_pair), is_pair: false, ..self }
    }

    fn is_float(self) -> bool {
        matches!(self.class, Class::Float | Class::BFloat)
    }

    pub fn bytes(self) -> u64 {
        self.bits.div_ceil(8).into()
    }

    /// Extends the low bits of a value, with its sign if it has one.
    pub fn extender(self) -> impl Fn(u64) -> u64 + Copy {
        let (mask, sign) =
            (u64::MAX >> (64 - self.bits), u64::from(self.class == Class::Signed) << (self.bits - 1));
        move |value| ((value & mask) ^ sign).wrapping_sub(sign)
    }
}

pub struct Instruction {
    /// A predicate, and the value that it must have.
    pub guard: Option<(Register, bool)>,
    pub op: Op,
    pub line: usize,
}

pub struct Access {
    pub space: Space,
    pub base: Operand,
    pub offset: u64,
    /// Whether the address has 32 bits.
    pub is_narrow: bool,
    pub ty: Type,
}

pub enum Op {
    Compute {
        to: (Register, Type),
        from: [(Operand, Type); 4],
        function: Scalar,
    },
    /// A load that `polls` may see another thread's store, so a loop can wait on it.
    Load {
        access: Access,
        to: Vec<Register>,
        polls: bool,
    },
    Store {
        access: Access,
        from: Vec<Operand>,
    },
    /// The function takes the old value first.
    Atomic {
        access: Access,
        to: Register,
        from: [Operand; 2],
        function: Scalar,
    },
    ActiveMask(Register),
    Clock(Register),
    Branch(usize),
    /// To the one that the operand counts to, among as many branches that follow.
    Table(Operand, u64),
    Call {
        callee: Operand,
        args: Vec<Slot>,
        results: Vec<Slot>,
    },
    Return,
    Exit,
    Trap,
    Collective(Collective),
    Barrier(Barrier),
}

/// What the lanes that a mask names do together.
pub struct Collective {
    pub kind: Exchange,
    pub ty: Type,
    pub mask: Operand,
    pub from: [Operand; 3],
    /// A value and a predicate.
    pub to: [Register; 2],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Exchange {
    Nothing,
    Up,
    Down,
    Butterfly,
    Index,
    Ballot,
    Uniform,
    MatchAny,
    MatchAll,
    Reduce(Reduction),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reduction {
    Add,
    Min,
    Max,
    And,
    Or,
    Xor,
}

impl Reduction {
    /// Of values of at most 32 bits, extended.
    pub fn apply(self, a: u64, b: u64) -> u64 {
        match self {
            Reduction::Add => a.wrapping_add(b),
            Reduction::Min => (a as i64).min(b as i64) as u64,
            Reduction::Max => (a as i64).max(b as i64) as u64,
            Reduction::And => a & b,
            Reduction::Or => a | b,
            Reduction::Xor => a ^ b,
        }
    }
}

pub struct Barrier {
    pub id: Operand,
    pub threads: Option<Operand>,
    /// How to combine a predicate of each thread, and where the result goes.
    pub reduction: Option<(Reduction, Operand, Register)>,
}
