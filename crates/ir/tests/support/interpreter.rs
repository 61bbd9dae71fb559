//! Runs integer IR, as the reference for what passes and transforms must preserve. A vector is held as the
//! address of its bytes, and only moves between memory and lanes.

use kernc_intern::Symbol;
use kernc_ir::text::Module;
use kernc_ir::{
    AtomicOp, BinaryOp, Block, Conversion, Function, Inst, Intrinsic, Op, Predicate, Terminator, Type,
    UnaryOp, WorkItem,
};

/// What memory and values hold while they are undefined.
const JUNK: u8 = 0xa5;

pub struct Machine<'m> {
    module: &'m Module,
    memory: Vec<u8>,
    globals: Vec<(Symbol, u64)>,
    steps: u32,
    pub dynamic_shared: u64,
    pub group_id: [u64; 3],
    pub group_count: [u64; 3],
}

struct Thread<'m> {
    function: &'m Function,
    values: Vec<u64>,
    slots: Vec<u64>,
    block: Block,
    next: usize,
    index: [u64; 3],
    size: [u64; 3],
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Stop {
    Returned(u64),
    Waits(kernc_ir::Value),
}

impl<'m> Machine<'m> {
    pub fn new(module: &'m Module) -> Self {
        let (group_id, group_count) = ([1, 2, 3], [4, 5, 6]);
        let mut machine = Self {
            module,
            memory: vec![0],
            globals: Vec::new(),
            steps: 0,
            dynamic_shared: 0,
            group_id,
            group_count,
        };
        machine.globals = module.globals.iter().map(|it| (it.name, machine.allocate(it.size))).collect();
        machine.dynamic_shared = machine.allocate(256);
        machine
    }

    pub fn allocate(&mut self, size: u64) -> u64 {
        let start = self.memory.len().next_multiple_of(128);
        self.memory.resize(start + size as usize, JUNK);
        start as u64
    }

    pub fn bytes(&mut self, address: u64, size: u64) -> &mut [u8] {
        &mut self.memory[address as usize..][..size as usize]
    }

    fn load(&mut self, address: u64, ty: Type) -> u64 {
        if ty.is_vector() {
            let copy = self.allocate(ty.size().into());
            self.store(copy, ty, address);
            return copy;
        }
        self.bytes(address, ty.size().into()).iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte))
    }

    fn store(&mut self, address: u64, ty: Type, bits: u64) {
        if ty.is_vector() {
            return self
                .memory
                .copy_within(bits as usize..bits as usize + ty.size() as usize, address as usize);
        }
        self.bytes(address, ty.size().into()).copy_from_slice(&bits.to_le_bytes()[..ty.size() as usize]);
    }

    pub fn call(&mut self, function: &'m Function, args: &[u64]) -> u64 {
        let mut thread = self.start(function, args, [0; 3], [1; 3]);
        match self.resume(&mut thread) {
            Stop::Returned(result) => result,
            Stop::Waits(_) => panic!("a barrier outside a kernel"),
        }
    }

    /// Runs one group, its threads in order between barriers. Returns whether they always stayed together.
    pub fn launch(
        &mut self,
        kernel: &'m Function,
        size: [u64; 3],
        args: impl Fn(&mut Self) -> Vec<u64>,
    ) -> bool {
        let mut threads = Vec::new();
        for flat in 0..size.iter().product() {
            let (index, args) =
                ([flat % size[0], flat / size[0] % size[1], flat / size[0] / size[1]], args(self));
            threads.push(self.start(kernel, &args, index, size));
        }
        let mut together = true;
        while !threads.is_empty() {
            let (mut stops, mut waiting, mut votes) = (Vec::new(), Vec::new(), 0);
            for mut thread in threads {
                stops.push(self.resume(&mut thread));
                if let Some(&Stop::Waits(barrier)) = stops.last() {
                    votes += kernel[barrier].args.first().map_or(0, |vote| thread.values[vote.index()]);
                    waiting.push((thread, barrier));
                }
            }
            together &= stops.iter().all(|stop| *stop == stops[0]);
            waiting.iter_mut().for_each(|(thread, barrier)| thread.values[barrier.index()] = votes);
            threads = waiting.into_iter().map(|(thread, _)| thread).collect();
        }
        together
    }

    fn start(&mut self, function: &'m Function, args: &[u64], index: [u64; 3], size: [u64; 3]) -> Thread<'m> {
        let mut values = vec![0; function.insts.len()];
        assert_eq!(args.len(), function.params().len());
        function.params().iter().zip(args).for_each(|(param, &arg)| values[param.index()] = arg);
        let slots = function.slots.iter().map(|slot| self.allocate(slot.size)).collect();
        Thread { function, values, slots, block: Function::ENTRY, next: 0, index, size }
    }

    fn resume(&mut self, thread: &mut Thread<'m>) -> Stop {
        let function = thread.function;
        loop {
            self.steps += 1;
            assert!(self.steps < 1_000_000, "the program does not end");
            while let Some(&value) = function[thread.block].insts.get(thread.next) {
                thread.next += 1;
                if function[value].op.is_barrier() {
                    return Stop::Waits(value);
                }
                let (bits, ty) = (self.execute(thread, &function[value]), function[value].ty);
                thread.values[value.index()] = if ty.is_vector() { bits } else { bits & ty.mask() as u64 };
            }
            let terminator = &function[thread.block].terminator;
            let operand = terminator.operand().map_or(0, |value| thread.values[value.index()]);
            let target = &terminator.targets().get(match terminator {
                Terminator::Branch(..) => usize::from(operand == 0),
                Terminator::Switch { cases, .. } => {
                    cases.iter().position(|&it| it == operand).unwrap_or(cases.len())
                }
                Terminator::Unreachable => panic!("reached the unreachable"),
                _ => 0,
            });
            let Some(target) = target else { return Stop::Returned(operand) };
            let args: Vec<u64> = target.args.iter().map(|arg| thread.values[arg.index()]).collect();
            function[target.block]
                .params
                .iter()
                .zip(args)
                .for_each(|(param, arg)| thread.values[param.index()] = arg);
            (thread.block, thread.next) = (target.block, 0);
        }
    }

    fn execute(&mut self, thread: &Thread<'m>, inst: &Inst) -> u64 {
        let arg = |index: usize| inst.args.get(index).map_or(0, |arg| thread.values[arg.index()]);
        let ty = |index: usize| thread.function[inst.args[index]].ty;
        let signed = |index: usize| ty(index).signed(arg(index).into()) as i64;
        let (a, b, c) = (arg(0), arg(1), arg(2));
        let lane_size = u64::from(inst.ty.element().size());
        match inst.op {
            Op::Const(_) | Op::Compose if inst.ty.is_vector() => {
                let vector = self.allocate(inst.ty.size().into());
                for lane in 0..inst.ty.lanes {
                    let bits = if let Op::Const(bits) = inst.op { bits as u64 } else { arg(lane.into()) };
                    self.store(vector + u64::from(lane) * lane_size, inst.ty.element(), bits);
                }
                return vector;
            }
            Op::Extract => return self.load(a + b * lane_size, inst.ty),
            Op::Const(bits) => return bits as u64,
            Op::Undef => return u64::from_le_bytes([JUNK; 8]),
            Op::SlotAddress(slot) => return thread.slots[slot.index()],
            Op::Address(name) => return self.globals.iter().find(|it| it.0 == name).expect("a global").1,
            Op::Unary(UnaryOp::Neg) => return a.wrapping_neg(),
            Op::Unary(UnaryOp::Not) => return !a,
            Op::Binary(op) => return binary(op, a, b, signed(0), signed(1)),
            Op::Compare(Predicate::Eq) => return (a == b).into(),
            Op::Compare(Predicate::Ne) => return (a != b).into(),
            Op::Compare(Predicate::SLt) => return (signed(0) < signed(1)).into(),
            Op::Compare(Predicate::SLe) => return (signed(0) <= signed(1)).into(),
            Op::Compare(Predicate::ULt) => return (a < b).into(),
            Op::Compare(Predicate::ULe) => return (a <= b).into(),
            Op::Select => return if a != 0 { b } else { c },
            Op::Convert(Conversion::SignExtend) => return signed(0) as u64,
            Op::Convert(_) => return a,
            Op::PtrAdd => return a.wrapping_add(b),
            Op::Load(access) => {
                assert_eq!(a % u64::from(access.align), 0, "a misaligned load");
                return self.load(a, inst.ty);
            }
            Op::Store(access) => {
                assert_eq!(a % u64::from(access.align), 0, "a misaligned store");
                self.store(a, ty(1), b);
            }
            Op::Copy(_) => self.memory.copy_within(b as usize..(b + c) as usize, a as usize),
            Op::Fill(_) => self.bytes(a, c).fill(b as u8),
            Op::Atomic(AtomicOp::Add, ..) => {
                let old = self.load(a, inst.ty);
                self.store(a, inst.ty, old.wrapping_add(b));
                return old;
            }
            Op::Call(name, _) => {
                let callee = self.module.functions.iter().find(|it| it.name == name).expect("a function");
                return self.call(callee, &(0..inst.args.len()).map(arg).collect::<Vec<_>>());
            }
            Op::Intrinsic(Intrinsic::Math(name)) if name.as_str() == "ctz" => {
                return a.trailing_zeros().into();
            }
            Op::Intrinsic(Intrinsic::DynamicShared) => return self.dynamic_shared,
            Op::Intrinsic(Intrinsic::WorkItem(item, dimension)) => {
                let values = match item {
                    WorkItem::LocalId => thread.index,
                    WorkItem::LocalSize => thread.size,
                    WorkItem::GroupId => self.group_id,
                    WorkItem::GroupCount => self.group_count,
                    _ => panic!("CUDA has no {item:?}"),
                };
                return values[usize::from(dimension)];
            }
            ref op => panic!("cannot run `{op}`"),
        }
        0
    }
}

fn binary(op: BinaryOp, a: u64, b: u64, signed_a: i64, signed_b: i64) -> u64 {
    match op {
        BinaryOp::Add => a.wrapping_add(b),
        BinaryOp::Sub => a.wrapping_sub(b),
        BinaryOp::Mul => a.wrapping_mul(b),
        BinaryOp::SDiv => (signed_a / signed_b) as u64,
        BinaryOp::UDiv => a / b,
        BinaryOp::SRem => (signed_a % signed_b) as u64,
        BinaryOp::URem => a % b,
        BinaryOp::And => a & b,
        BinaryOp::Or => a | b,
        BinaryOp::Xor => a ^ b,
        BinaryOp::Shl => a.wrapping_shl(b as u32),
        BinaryOp::LShr => a.wrapping_shr(b as u32),
        BinaryOp::AShr => signed_a.wrapping_shr(b as u32) as u64,
        _ => panic!("cannot run {op:?}"),
    }
}
