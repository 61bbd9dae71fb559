//! Turns each operation into machine instructions, by the shapes of its values.
//!
//! An integer that is affine has its base in a scalar register, and gets a vector only if one is asked for.
//! A float is always a vector, with equal lanes if it is uniform. Integers of under 32 bits and halves are
//! extended with zeros. A `Bool` is 0 or 1 as a scalar, and has all bits alike in a lane.

mod address;
mod bundle;
mod control;
mod convert;
mod math;
mod memory;
mod scalar;
mod transfer;
mod vector;

use kernc_ir::{Block, Function, Inst as IrInst, Intrinsic, Op, Ordering, Type, Value};
use rustc_hash::FxHashMap;

use self::bundle::Bundle;
use super::encode::FRAME_ALIGN;
use super::machine::{Base, Inst, Label, Machine, Memory, Operand, Plain, Reg, VECTOR_BYTES};
use super::opcode::{self as x86, Condition, Opcode};
use super::plan::{Mask, Plan};
use super::serial::{Helper, MAX_ARGUMENTS, RESULT_ROW, argument_row};
use super::shape::Shape;
use super::{CrossLane, is_long};

/// The runtime leaves a kernel only so much of the stack beyond what its scalar code takes.
const MAX_SLOT_BYTES: u64 = 128 << 10;

/// The first four lanes and the others, if each has 64 bits. Otherwise, or if it is uniform, the two are one.
type Lanes = [Operand; 2];

/// What has been computed of a value.
#[derive(Clone, Copy, Default)]
struct Forms {
    base: Option<Operand>,
    lanes: Option<Lanes>,
    /// What each lane had last, for after a loop.
    kept: Option<Lanes>,
}

/// The parts of a block's code. All but the last may grow while later blocks are selected.
#[derive(Clone, Copy)]
enum Part {
    /// Runs once for a loop.
    Gate,
    Body,
    Edges,
}

struct Selector<'s> {
    function: &'s Function,
    plan: &'s Plan<'s>,
    machine: Machine,
    helpers: Vec<Helper>,
    constants: FxHashMap<[u8; VECTOR_BYTES], i32>,
    slots: Vec<i32>,
    forms: Vec<Forms>,
    /// The lanes that have come to each block.
    masks: Vec<Reg>,
    code: Vec<[Vec<Inst>; 3]>,
    /// Where instructions go.
    block: Block,
    part: Part,
}

pub fn select(function: &Function, plan: &Plan<'_>) -> Result<(Machine, Vec<Helper>), String> {
    let slot_bytes = function.slots.iter().fold(0_u64, |sum, slot| sum.saturating_add(slot.size));
    if slot_bytes > MAX_SLOT_BYTES || function.slots.iter().any(|slot| slot.align > FRAME_ALIGN) {
        return Err("the local variables are too large".into());
    }
    let mut machine = Machine {
        label_count: 2 * function.blocks.len() as u32,
        frame_bytes: argument_row(MAX_ARGUMENTS) as u32,
        ..Machine::default()
    };
    let align = |align: u32| align.max(VECTOR_BYTES as u32);
    let mut selector = Selector {
        function,
        plan,
        slots: function.slots.iter().map(|it| machine.reserve(it.size as u32, align(it.align))).collect(),
        machine,
        helpers: Vec::new(),
        constants: FxHashMap::default(),
        forms: vec![Forms::default(); function.insts.len()],
        masks: Vec::new(),
        code: vec![Default::default(); function.blocks.len()],
        block: Function::ENTRY,
        part: Part::Body,
    };
    selector.add_variables();
    for &block in &plan.order.blocks {
        selector.select_block(block)?;
    }
    let Selector { mut machine, helpers, code, .. } = selector;
    machine.insts.reserve(code.iter().flatten().map(Vec::len).sum());
    for part in plan.order.blocks.iter().flat_map(|block| &code[block.index()]) {
        machine.insts.extend_from_slice(part);
    }
    Ok((machine, helpers))
}

impl Selector<'_> {
    fn select_body(&mut self) -> Result<(), String> {
        let bundles = self.find_bundles();
        let bundled: FxHashMap<Value, &Bundle> =
            bundles.iter().flat_map(|bundle| bundle.accesses().map(move |access| (access, bundle))).collect();
        for &value in &self.function[self.block].insts {
            match bundled.get(&value) {
                Some(bundle) if bundle.anchor() == Some(value) => self.select_bundle(bundle),
                Some(_) => {}
                None => self.instruction(value)?,
            }
        }
        Ok(())
    }

    fn instruction(&mut self, value: Value) -> Result<(), String> {
        let inst = &self.function[value];
        let shape = self.shape(value);
        if inst.origin.location().is_some() && !inst.op.is_free() {
            self.push(Inst::Source(inst.origin));
        }
        match inst.op {
            Op::Const(_) | Op::Undef => {}
            Op::Load(access) => self.load(value, access),
            Op::Store(_) => self.store(inst.args[0], inst.args[1]),
            Op::Copy(_) | Op::Fill(_) if self.copy_or_fill(inst) => {}
            Op::Intrinsic(Intrinsic::Fence(Ordering::Sequential, _)) => self.push(Inst::Fence),
            Op::Intrinsic(Intrinsic::Fence(..)) => {}
            // It is computed where it is asked for, mostly into the flags alone.
            Op::Compare(_) if self.is_scalar_comparison(value) => {}
            ref op if let Some(op) = CrossLane::of(op) => {
                self.forms[value.index()].base = Some(self.cross_lane(op, &inst.args));
            }
            _ if self.has_base(value)
                && let Some(base) = self.scalar_operation(inst, shape) =>
            {
                self.forms[value.index()].base = Some(base);
            }
            _ => {
                let lanes = match self.vector_operation(inst) {
                    Some(lanes) => lanes,
                    None => self.call_helper(inst, shape)?,
                };
                self.define(value, lanes);
            }
        }
        Ok(())
    }

    fn cross_lane(&mut self, op: CrossLane, args: &[Value]) -> Operand {
        match op {
            CrossLane::Index => Operand::Int(0),
            CrossLane::Ballot => {
                let [votes, _] = self.lanes(args[0]);
                let votes = self.within_mask(votes);
                self.lane_bits(votes).into()
            }
            CrossLane::Sum => {
                let [mut sum, _] = self.lanes(args[0]);
                let upper = self.upper(sum);
                sum = self.vector(x86::VPADD[0].short(), sum, upper);
                for order in [0x4e, 0xb1] {
                    let swapped = self.vector_with(x86::VSHUFPS, sum, sum, order);
                    sum = self.vector(x86::VPADD[0], sum, swapped);
                }
                self.first_lane(Type::I32, sum).into()
            }
        }
    }

    /// Does the operation for each lane in turn, or once if its result is uniform.
    fn call_helper(&mut self, inst: &IrInst, shape: Shape) -> Result<Lanes, String> {
        if inst.args.len() > MAX_ARGUMENTS {
            return Err("a call has too many arguments".into());
        }
        let function = self.function;
        let args: Vec<_> = inst.args.iter().map(|&arg| (function[arg].ty, function.constant(arg))).collect();
        for (index, &arg) in inst.args.iter().enumerate().filter(|&(index, _)| args[index].1.is_none()) {
            let lanes = self.lanes(arg);
            self.write_row(argument_row(index), lanes, is_long(function[arg].ty));
        }
        let bits = if shape == Shape::UNIFORM { self.reg(Operand::Int(1)) } else { self.mask_bits() };
        self.plain(x86::STORE[3], Some(bits), None, Memory::new(Base::Frame, 0), 0);
        let has_one_address = inst.args.first().is_some_and(|&it| self.shape(it) == Shape::UNIFORM);
        let helper = Helper::new(inst.op.clone(), args, inst.ty, has_one_address);
        let index = self.helpers.iter().position(|it| *it == helper).unwrap_or_else(|| {
            self.helpers.push(helper);
            self.helpers.len() - 1
        });
        self.push(Inst::Call(index as u32));
        let (row, is_long) = (Memory::new(Base::Frame, RESULT_ROW), is_long(inst.ty));
        if shape == Shape::UNIFORM {
            return Ok([self.unary(x86::VBROADCAST[usize::from(is_long)], row.into()); 2]);
        }
        let row = [row, row.plus(i32::from(is_long) * VECTOR_BYTES as i32)];
        Ok(self.each(row.map(Operand::from), |this, half| this.copy(half, true).into()))
    }

    fn write_row(&mut self, offset: i32, lanes: Lanes, is_long: bool) {
        for (half, index) in lanes.into_iter().zip(0..=i32::from(is_long)) {
            let (half, row) = (self.vector_reg(half), Memory::new(Base::Frame, offset));
            self.plain(x86::VMOVUPS_STORE, Some(half), None, row.plus(index * VECTOR_BYTES as i32), 0);
        }
    }

    fn shape(&self, value: Value) -> Shape {
        self.plan.shape(value, self.block)
    }

    fn has_base(&self, value: Value) -> bool {
        !self.function[value].ty.is_float() && self.shape(value) != Shape::Varying
    }

    fn define(&mut self, value: Value, mut lanes: Lanes) {
        if self.shape(value) == Shape::UNIFORM {
            lanes[1] = lanes[0];
        }
        if self.has_base(value) {
            self.forms[value.index()].base = Some(self.first_lane(self.function[value].ty, lanes[0]).into());
        }
        self.forms[value.index()].lanes = Some(lanes);
    }

    /// The bits of a constant. What is undefined is zero.
    fn constant(&self, value: Value) -> Option<u64> {
        match self.function[value].op {
            Op::Const(bits) => Some(bits as u64),
            Op::Undef => Some(0),
            _ => None,
        }
    }

    /// This and the next may add code to the value's own block, so they are not for inside a branch.
    fn base(&mut self, value: Value) -> Operand {
        if let Some(bits) = self.constant(value) {
            return Operand::Int(bits as i64);
        }
        if let Some(base) = self.forms[value.index()].base {
            return base;
        }
        let truth = self.new_reg(false);
        self.in_part(self.plan.home(value), Part::Body, |this| {
            let condition = this.compare_scalars(value);
            this.push(Inst::Set(truth, condition));
        });
        *self.forms[value.index()].base.insert(truth.into())
    }

    fn lanes(&mut self, value: Value) -> Lanes {
        let (ty, home) = (self.function[value].ty, self.plan.home(value));
        if let Some(bits) = self.constant(value) {
            return [self.splat(if ty == Type::BOOL { bits.wrapping_neg() } else { bits }, is_long(ty)); 2];
        }
        if self.plan.outlives_loop(value, self.block) {
            return self.kept(value);
        }
        if let Some(lanes) = self.forms[value.index()].lanes {
            return lanes;
        }
        let lanes = self.in_part(home, Part::Body, |this| this.spread(value));
        *self.forms[value.index()].lanes.insert(lanes)
    }

    fn in_part<T>(&mut self, block: Block, part: Part, emit: impl FnOnce(&mut Self) -> T) -> T {
        let before = (self.block, self.part);
        (self.block, self.part) = (block, part);
        let result = emit(self);
        (self.block, self.part) = before;
        result
    }

    /// The lanes that run this block, unless that is all.
    fn mask(&self) -> Option<Reg> {
        match self.plan.stops[self.block.index()].mask() {
            Mask::All => None,
            Mask::Of(block) => Some(self.masks[block.index()]),
        }
    }

    fn mask_or_all(&mut self) -> Operand {
        self.mask().map_or_else(|| self.ones(), Operand::from)
    }

    fn within_mask(&mut self, truths: Operand) -> Operand {
        self.mask().map_or(truths, |mask| self.vector(x86::VPAND, mask.into(), truths))
    }

    fn mask_bits(&mut self) -> Reg {
        match self.mask() {
            Some(mask) => self.lane_bits(mask.into()),
            None => self.reg(Operand::Int(u8::MAX.into())),
        }
    }

    fn lane_bits(&mut self, truths: Operand) -> Reg {
        let (truths, bits) = (self.vector_reg(truths), self.new_reg(false));
        self.plain(x86::VMOVMSKPS, Some(bits), None, truths, 0);
        bits
    }

    fn push(&mut self, inst: Inst) {
        self.code[self.block.index()][self.part as usize].push(inst);
    }

    fn plain(
        &mut self,
        opcode: Opcode,
        reg: Option<Reg>,
        vvvv: Option<Reg>,
        rm: impl Into<Operand>,
        immediate: i32,
    ) {
        self.push(Inst::Plain(Plain { opcode, reg, vvvv, rm: rm.into(), immediate, selector: None }));
    }

    fn new_reg(&mut self, is_vector: bool) -> Reg {
        self.machine.reg_count += 1;
        Reg(2 * (self.machine.reg_count - 1) + u32::from(is_vector))
    }

    fn new_lanes(&mut self, is_long: bool) -> [Reg; 2] {
        let first = self.new_reg(true);
        [first, if is_long { self.new_reg(true) } else { first }]
    }

    fn new_label(&mut self) -> Label {
        self.machine.label_count += 1;
        Label(self.machine.label_count - 1)
    }

    fn copy(&mut self, from: Operand, is_vector: bool) -> Reg {
        let reg = self.new_reg(is_vector);
        self.push(Inst::Move(reg, from));
        reg
    }

    fn reg(&mut self, scalar: Operand) -> Reg {
        if let Operand::Reg(reg) = scalar { reg } else { self.copy(scalar, false) }
    }

    fn vector_reg(&mut self, vector: Operand) -> Reg {
        if let Operand::Reg(reg) = vector { reg } else { self.copy(vector, true) }
    }

    /// Runs `usual` if the condition holds, and otherwise `rare`, which must not use this again.
    fn either(&mut self, condition: Condition, usual: impl FnOnce(&mut Self), rare: impl FnOnce(&mut Self)) {
        let (otherwise, done) = (self.new_label(), self.new_label());
        self.push(Inst::Jump(Some(condition.opposite()), otherwise));
        usual(self);
        self.push(Inst::Cold(true));
        self.push(Inst::Label(otherwise));
        rare(self);
        self.push(Inst::Jump(None, done));
        self.push(Inst::Cold(false));
        self.push(Inst::Label(done));
    }
}
