//! Functions: blocks of instructions, and slots of private memory.

use std::ops::{Index, IndexMut};

use kernc_intern::Symbol;
use smallvec::SmallVec;

use crate::{Flags, KernelParam, Linkage, Op, Origin, Signature, Type, Unroll};

macro_rules! handle {
    ($(#[$meta:meta])* $name:ident => $field:ident: $data:ty) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub u32);

        impl $name {
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl Index<$name> for Function {
            type Output = $data;

            fn index(&self, handle: $name) -> &$data {
                &self.$field[handle.index()]
            }
        }

        impl IndexMut<$name> for Function {
            fn index_mut(&mut self, handle: $name) -> &mut $data {
                &mut self.$field[handle.index()]
            }
        }
    };
}

handle! {
    /// An instruction, and its result.
    Value => insts: Inst
}
handle!(Block => blocks: BlockData);
handle!(Slot => slots: SlotData);

pub type Values = SmallVec<[Value; 4]>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Function {
    pub name: Symbol,
    pub linkage: Linkage,
    pub signature: Signature,
    pub inlining: Inlining,
    /// Whether it is device code for `--sanitize`.
    pub is_sanitized: bool,
    pub kernel: Option<Kernel>,
    /// Callees that are known not to throw, which inlining need not invoke. The text form leaves them out.
    pub non_throwing: Vec<Symbol>,
    /// The first is the entry, which nothing jumps to. Its parameters are the function's.
    pub blocks: Vec<BlockData>,
    /// An instruction that no block lists is dead.
    pub insts: Vec<Inst>,
    pub slots: Vec<SlotData>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Inlining {
    #[default]
    Allowed,
    Always,
    Never,
}

/// What makes a function an entry point of a device.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Kernel {
    pub params: Vec<KernelParam>,
    pub required_group_size: Option<[u32; 3]>,
    pub group_size_hint: Option<[u32; 3]>,
    pub vector_type_hint: Option<Type>,
    /// From `__launch_bounds__`.
    pub max_threads: Option<u32>,
    /// From `__launch_bounds__`: how many blocks should fit a multiprocessor.
    pub min_blocks: Option<u32>,
    /// From `__maxnreg__`.
    pub max_registers: Option<u32>,
    /// Whether it runs a block for `enqueue_kernel`, and so takes a `Generic` pointer to the literal.
    pub is_block: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Inst {
    pub op: Op,
    pub args: Values,
    pub ty: Type,
    pub flags: Flags,
    pub origin: Origin,
}

impl Inst {
    pub fn new(op: Op, args: &[Value], ty: Type, origin: Origin) -> Self {
        Self { op, args: Values::from_slice(args), ty, flags: Flags::empty(), origin }
    }
}

/// The derived one would clone the arguments one by one, which shows in every pass.
impl Clone for Inst {
    #[inline]
    fn clone(&self) -> Self {
        Self { op: self.op.clone(), args: Values::from_slice(&self.args), ..*self }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BlockData {
    /// Each is an `Op::Param`.
    pub params: Values,
    pub insts: Vec<Value>,
    pub terminator: Terminator,
    /// For the loop that it is the header of, if any.
    pub unroll: Unroll,
}

/// Private memory that lives as long as the call, and starts undefined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SlotData {
    pub size: u64,
    pub align: u32,
}

/// An edge, with the values for the block's parameters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    pub block: Block,
    pub args: Values,
}

impl From<Block> for Target {
    fn from(block: Block) -> Self {
        Self { block, args: Values::new() }
    }
}

/// The name of a C++ type's `type_info`, or `None` for any exception.
pub type Catch = Option<Symbol>;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Terminator {
    Jump(Target),
    /// To the first target if the `Bool` holds.
    Branch(Value, [Target; 2]),
    /// `targets` has one for each of the distinct, zero-extended `cases`, and then the default.
    Switch {
        value: Value,
        cases: Vec<u64>,
        targets: Vec<Target>,
    },
    /// Host only. To the first target if the block's last call returns, and to the second if an exception
    /// leaves it. Then the 16 bytes at `landing` hold the exception's address, and at offset 8 the
    /// `Op::Selector` of the first of `catches` that it matches. Any other call lets exceptions pass.
    Invoke {
        landing: Value,
        catches: Vec<Catch>,
        targets: [Target; 2],
    },
    /// Leaves the function with the exception that this landing holds.
    Resume(Value),
    Return(Option<Value>),
    /// Ends the program on the host, and the thread on a device.
    Trap,
    #[default]
    Unreachable,
}

impl Terminator {
    pub fn targets(&self) -> &[Target] {
        match self {
            Terminator::Jump(target) => std::slice::from_ref(target),
            Terminator::Branch(_, targets) | Terminator::Invoke { targets, .. } => targets,
            Terminator::Switch { targets, .. } => targets,
            Terminator::Return(_) | Terminator::Resume(_) | Terminator::Trap | Terminator::Unreachable => &[],
        }
    }
}

impl Function {
    pub const ENTRY: Block = Block(0);

    /// A function with only its entry block.
    pub fn new(name: Symbol, linkage: Linkage, signature: Signature) -> Self {
        let types: Vec<Type> = signature.argument_types().collect();
        let mut function = Self {
            name,
            linkage,
            signature,
            inlining: Inlining::default(),
            is_sanitized: false,
            kernel: None,
            non_throwing: Vec::new(),
            blocks: Vec::new(),
            insts: Vec::new(),
            slots: Vec::new(),
        };
        let entry = function.add_block();
        for ty in types {
            function.add_param(entry, ty);
        }
        function
    }

    pub fn params(&self) -> &[Value] {
        &self[Self::ENTRY].params
    }

    pub fn add_block(&mut self) -> Block {
        self.blocks.push(BlockData::default());
        Block(self.blocks.len() as u32 - 1)
    }

    pub fn add_param(&mut self, block: Block, ty: Type) -> Value {
        let origin = Origin::default();
        let param = self.add_inst(Inst::new(Op::Param, &[], ty, origin));
        self[block].params.push(param);
        param
    }

    /// Adds an instruction that is in no block yet.
    pub fn add_inst(&mut self, inst: Inst) -> Value {
        self.insts.push(inst);
        Value(self.insts.len() as u32 - 1)
    }

    pub fn add_slot(&mut self, size: u64, align: u32) -> Slot {
        self.slots.push(SlotData { size, align });
        Slot(self.slots.len() as u32 - 1)
    }

    /// Adds copies of all that `other` has, which nothing leads to yet. Returns the copy of its entry. The
    /// other blocks follow that in their order.
    pub fn append(&mut self, other: &Function) -> Block {
        let [values, blocks, slots] =
            [self.insts.len(), self.blocks.len(), self.slots.len()].map(|it| it as u32);
        self.slots.extend_from_slice(&other.slots);
        self.insts.extend(other.insts.iter().cloned().map(|mut inst| {
            inst.args.iter_mut().for_each(|arg| arg.0 += values);
            if let Op::SlotAddress(Slot(slot)) = &mut inst.op {
                *slot += slots;
            }
            inst
        }));
        self.blocks.extend(other.blocks.iter().cloned().map(|mut data| {
            let mentioned = data.params.iter_mut().chain(&mut data.insts).chain(data.terminator.values_mut());
            mentioned.for_each(|value| value.0 += values);
            data.terminator.targets_mut().iter_mut().for_each(|target| target.block.0 += blocks);
            data
        }));
        Block(blocks)
    }
}
