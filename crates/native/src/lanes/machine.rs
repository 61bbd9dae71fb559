//! Machine instructions over any number of registers, each of which may be written many times.

use kernc_intern::Symbol;
use kernc_ir::Origin;

use super::opcode::{Condition, Opcode, Role};

pub const VECTOR_BYTES: usize = 32;

/// Odd numbers are vector registers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Reg(pub u32);

impl Reg {
    pub fn index(self) -> usize {
        self.0 as usize / 2
    }

    pub fn is_vector(self) -> bool {
        self.0 % 2 == 1
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Label(pub u32);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Base {
    Reg(Reg),
    /// The stack pointer.
    Frame,
    /// The start of [`Machine::constants`]. It takes no index.
    Constants,
    /// Zero. It needs an index.
    None,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Memory {
    pub base: Base,
    /// With the logarithm of its scale.
    pub index: Option<(Reg, u8)>,
    pub offset: i32,
}

impl Memory {
    pub fn new(base: Base, offset: i32) -> Self {
        Self { base, index: None, offset }
    }

    pub fn plus(self, bytes: i32) -> Self {
        Self { offset: self.offset + bytes, ..self }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operand {
    Reg(Reg),
    Memory(Memory),
    /// Only a `Move` takes it as it is.
    Int(i64),
}

impl From<Reg> for Operand {
    fn from(reg: Reg) -> Self {
        Operand::Reg(reg)
    }
}

impl From<Memory> for Operand {
    fn from(memory: Memory) -> Self {
        Operand::Memory(memory)
    }
}

/// One instruction, with its operands by the fields that encode them.
#[derive(Clone, Copy)]
pub struct Plain {
    pub opcode: Opcode,
    pub reg: Option<Reg>,
    pub vvvv: Option<Reg>,
    pub rm: Operand,
    pub immediate: i32,
    /// The mask of a blend, which takes the immediate's place.
    pub selector: Option<Reg>,
}

#[derive(Clone, Copy)]
pub enum Inst {
    Plain(Plain),
    /// It leaves the flags alone.
    Move(Reg, Operand),
    /// Sets it to 0 or 1.
    Set(Reg, Condition),
    /// The register is in use from here on, though it holds nothing yet.
    Declare(Reg),
    Argument(Reg),
    Address(Reg, Symbol),
    Divide {
        result: Reg,
        args: [Reg; 2],
        is_signed: bool,
        is_wide: bool,
        wants_remainder: bool,
    },
    Fence,
    /// Calls the helper with this index, with the address of the frame. It keeps all registers.
    Call(u32),
    Label(Label),
    /// A label that may be jumped to from afar.
    Entry(Label),
    Jump(Option<Condition>, Label),
    /// Whether what follows runs seldom, and is placed after all other code.
    Cold(bool),
    /// What follows comes from here.
    Source(Origin),
    Return,
    Trap,
    Nothing,
}

impl Inst {
    #[inline]
    pub fn visit(&mut self, mut visit: impl FnMut(&mut Reg, Role)) {
        let mut operand = |operand: &mut Operand, role| match operand {
            Operand::Reg(reg) => visit(reg, role),
            Operand::Memory(Memory { base, index, .. }) => {
                if let Base::Reg(base) = base {
                    visit(base, Role::Read);
                }
                index.iter_mut().for_each(|(index, _)| visit(index, Role::Read));
            }
            Operand::Int(_) => {}
        };
        match self {
            Inst::Plain(Plain { opcode: Opcode { roles, .. }, reg, vvvv, rm, selector, .. }) => {
                operand(rm, roles[2]);
                for (reg, role) in [(selector, Role::Read), (vvvv, roles[1]), (reg, roles[0])] {
                    reg.iter_mut().for_each(|reg| visit(reg, role));
                }
            }
            Inst::Move(to, from) => {
                operand(from, Role::Read);
                visit(to, Role::Write);
            }
            Inst::Set(reg, _) | Inst::Declare(reg) | Inst::Argument(reg) | Inst::Address(reg, _) => {
                visit(reg, Role::Write);
            }
            Inst::Divide { result, args, .. } => {
                args.iter_mut().for_each(|arg| visit(arg, Role::Read));
                visit(result, Role::Write);
            }
            _ => {}
        }
    }
}

#[derive(Default)]
pub struct Machine {
    pub insts: Vec<Inst>,
    pub reg_count: u32,
    pub label_count: u32,
    pub constants: Vec<[u8; VECTOR_BYTES]>,
    /// How much of the frame is taken, from the stack pointer up.
    pub frame_bytes: u32,
}

impl Machine {
    /// The offset of more room in the frame.
    pub fn reserve(&mut self, size: u32, align: u32) -> i32 {
        let offset = self.frame_bytes.next_multiple_of(align.max(1));
        self.frame_bytes = offset + size;
        offset as i32
    }
}
