//! Dispatches on an instruction, and writes those that only compute: arithmetic, conversions, calls.

use kernc_intern::Symbol;
use kernc_ir::{
    self as ir, AddressSpace, BinaryOp, Conversion, Flags, Predicate, Scalar, Signature, Type, UnaryOp, Value,
};
use spirv::{Decoration, FPFastMathMode, Op};

use super::{Ids, Unsupported, Writer, unsupported};
use crate::declaration::{Data, Declaration, FunctionType, Shape};

impl Writer<'_> {
    pub(super) fn instruction(&mut self, value: Value) -> Result<(), Unsupported> {
        let inst = &self.function[value];
        let is_bool = inst.ty.scalar == Scalar::Bool;
        match &inst.op {
            ir::Op::Param | ir::Op::Const(_) | ir::Op::Undef => {}
            ir::Op::SlotAddress(slot) => {
                let variable = self.slots[slot.index()];
                self.define(value, Op::Bitcast).id(variable);
            }
            ir::Op::Address(name) => match inst.ty.address_space() {
                Some(space @ (AddressSpace::Global | AddressSpace::Local | AddressSpace::Constant)) => {
                    let variable = self.declare(Declaration::Global(*name, space));
                    self.define(value, Op::Bitcast).id(variable);
                }
                _ if self.names_kernel(value) => {}
                _ => return unsupported(format!("the address of the function or host variable '{name}'")),
            },
            ir::Op::Unary(UnaryOp::Neg) => self.plain(value, Op::SNegate),
            ir::Op::Unary(UnaryOp::Not) => self.plain(value, if is_bool { Op::LogicalNot } else { Op::Not }),
            ir::Op::Unary(UnaryOp::FNeg) => self.plain(value, Op::FNegate),
            ir::Op::Binary(op) => {
                self.plain(value, binary(*op, is_bool));
                self.state_flags(value);
            }
            ir::Op::Compare(predicate) => self.compare(value, *predicate),
            ir::Op::Select => self.select(value),
            ir::Op::Convert(conversion) => self.convert(value, *conversion),
            ir::Op::PtrAdd => self.add_to_pointer(value),
            ir::Op::Load(access) => self.load(value, *access),
            ir::Op::Store(access) => self.store(value, *access),
            ir::Op::Copy(access) => self.copy_bytes(value, *access),
            ir::Op::Fill(access) => self.fill(value, *access),
            ir::Op::Atomic(op, ordering, scope) => self.atomic(value, *op, *ordering, *scope)?,
            ir::Op::Compose => self.plain(value, Op::CompositeConstruct),
            ir::Op::Extract | ir::Op::Insert => self.lane(value),
            ir::Op::Shuffle(lanes) => {
                let vectors = self.ids(&inst.args);
                self.define(value, Op::VectorShuffle)
                    .ids(&vectors)
                    .words(lanes.iter().map(|&lane| lane.into()));
            }
            ir::Op::Call(name, signature) => self.call(value, *name, signature)?,
            ir::Op::Intrinsic(intrinsic) => self.intrinsic(value, *intrinsic)?,
            ir::Op::CallIndirect(_) => return unsupported("a call through a function pointer"),
            ir::Op::ThreadLocalAddress(name) => {
                return unsupported(format!("the thread-local variable '{name}'"));
            }
            ir::Op::Selector(_) => return unsupported("an exception"),
            ir::Op::VaStart | ir::Op::VaArg(_) => return unsupported("a host 'va_list'"),
        }
        Ok(())
    }

    /// Lets the driver assume what it would with the source.
    fn state_flags(&mut self, value: Value) {
        let (flags, id) = (self.function[value].flags, self.id(value));
        if flags.contains(Flags::NO_SIGNED_WRAP) {
            self.declare(Declaration::WrapDecorations);
            self.decorate(id, Decoration::NoSignedWrap);
        }
        if flags.contains(Flags::RELAXED) {
            self.decorate(id, Decoration::FPFastMathMode).word(FPFastMathMode::FAST.bits());
        }
    }

    /// An instruction whose operands are those in the IR.
    pub(super) fn plain(&mut self, value: Value, op: Op) {
        let operands = self.ids(&self.function[value].args);
        self.define(value, op).ids(&operands);
    }

    fn compare(&mut self, value: Value, predicate: Predicate) {
        let args = &self.function[value].args;
        let ty = self.function[args[0]].ty;
        let mut operands = self.ids(args);
        // Comparing pointers themselves takes SPIR-V 1.4.
        if ty.address_space().is_some() {
            operands.iter_mut().for_each(|id| *id = self.temporary(Op::ConvertPtrToU, Type::I64, &[*id]));
        }
        let op = match predicate {
            Predicate::Eq if ty.scalar == Scalar::Bool => Op::LogicalEqual,
            Predicate::Ne if ty.scalar == Scalar::Bool => Op::LogicalNotEqual,
            Predicate::Eq => Op::IEqual,
            Predicate::Ne => Op::INotEqual,
            Predicate::SLt => Op::SLessThan,
            Predicate::SLe => Op::SLessThanEqual,
            Predicate::ULt => Op::ULessThan,
            Predicate::ULe => Op::ULessThanEqual,
            Predicate::FEq => Op::FOrdEqual,
            Predicate::FNe => Op::FUnordNotEqual,
            Predicate::FLt => Op::FOrdLessThan,
            Predicate::FLe => Op::FOrdLessThanEqual,
            Predicate::FUnordered => return self.unordered(value, &operands),
        };
        self.define(value, op).ids(&operands);
    }

    /// Drivers turn OpUnordered into a library call, but these two into one comparison.
    fn unordered(&mut self, value: Value, operands: &Ids) {
        let ty = self.function[value].ty;
        let are_nan: Ids =
            operands.iter().map(|&id| self.temporary(Op::FUnordNotEqual, ty, &[id, id])).collect();
        self.define(value, Op::LogicalOr).ids(&are_nan);
    }

    fn select(&mut self, value: Value) {
        let inst = &self.function[value];
        let mut operands = self.ids(&inst.args);
        // One condition for a whole vector takes SPIR-V 1.4.
        if self.function[inst.args[0]].ty.lanes != inst.ty.lanes {
            let lanes = vec![operands[0]; inst.ty.lanes.into()];
            operands[0] = self.temporary(Op::CompositeConstruct, inst.ty.with_scalar(Scalar::Bool), &lanes);
        }
        self.define(value, Op::Select).ids(&operands);
    }

    fn convert(&mut self, value: Value, conversion: Conversion) {
        let inst = &self.function[value];
        let (from, to) = (self.function[inst.args[0]].ty, inst.ty);
        if from.scalar == Scalar::Bool {
            let one = if conversion == Conversion::SignExtend { u64::MAX } else { 1 };
            let operands = [self.id(inst.args[0]), self.constant(to, one), self.constant(to, 0)];
            self.define(value, Op::Select).ids(&operands);
            return;
        }
        let op = match conversion {
            _ if from == to => Op::CopyObject,
            Conversion::Truncate | Conversion::ZeroExtend => Op::UConvert,
            Conversion::SignExtend => Op::SConvert,
            Conversion::FloatResize => Op::FConvert,
            Conversion::FloatToSigned => Op::ConvertFToS,
            Conversion::FloatToUnsigned => Op::ConvertFToU,
            Conversion::SignedToFloat => Op::ConvertSToF,
            Conversion::UnsignedToFloat => Op::ConvertUToF,
            Conversion::Bitcast => Op::Bitcast,
            Conversion::PtrToInt => Op::ConvertPtrToU,
            Conversion::IntToPtr => Op::ConvertUToPtr,
            Conversion::AddressSpace if to == Type::PTR => Op::PtrCastToGeneric,
            Conversion::AddressSpace => Op::GenericCastToPtr,
        };
        self.plain(value, op);
    }

    /// Reads or replaces a lane of a vector.
    fn lane(&mut self, value: Value) {
        let args = &self.function[value].args;
        let lanes = self.function[args[0]].ty.lanes;
        let known = self.function.constant(args[1]).filter(|&lane| lane < lanes.into());
        let (op, operands) = match (args.get(2), known) {
            (None, None) => (Op::VectorExtractDynamic, self.ids(args)),
            (None, Some(_)) => (Op::CompositeExtract, self.ids(&args[..1])),
            (Some(&scalar), None) => (Op::VectorInsertDynamic, self.ids(&[args[0], scalar, args[1]])),
            (Some(&scalar), Some(_)) => (Op::CompositeInsert, self.ids(&[scalar, args[0]])),
        };
        self.define(value, op).ids(&operands).words(known.map(|lane| lane as u32));
    }

    fn call(&mut self, value: Value, name: Symbol, signature: &Signature) -> Result<(), Unsupported> {
        if signature.named_params.is_some() {
            return unsupported(format!("a call to the variadic function '{name}'"));
        }
        let ty = FunctionType::new(signature);
        let mut args = self.ids(&self.function[value].args);
        for (arg, &param) in args.iter_mut().zip(&ty.params) {
            if let Data::Pointer(_, Shape::Struct(..)) = param {
                *arg = self.cast(*arg, param);
            }
        }
        let callee = self.declare(Declaration::Function(name, ty));
        self.define(value, Op::FunctionCall).id(callee).ids(&args);
        Ok(())
    }
}

fn binary(op: BinaryOp, is_bool: bool) -> Op {
    match op {
        BinaryOp::Add => Op::IAdd,
        BinaryOp::Sub => Op::ISub,
        BinaryOp::Mul => Op::IMul,
        BinaryOp::SDiv => Op::SDiv,
        BinaryOp::UDiv => Op::UDiv,
        BinaryOp::SRem => Op::SRem,
        BinaryOp::URem => Op::UMod,
        BinaryOp::And if is_bool => Op::LogicalAnd,
        BinaryOp::Or if is_bool => Op::LogicalOr,
        BinaryOp::Xor if is_bool => Op::LogicalNotEqual,
        BinaryOp::And => Op::BitwiseAnd,
        BinaryOp::Or => Op::BitwiseOr,
        BinaryOp::Xor => Op::BitwiseXor,
        BinaryOp::Shl => Op::ShiftLeftLogical,
        BinaryOp::LShr => Op::ShiftRightLogical,
        BinaryOp::AShr => Op::ShiftRightArithmetic,
        BinaryOp::FAdd => Op::FAdd,
        BinaryOp::FSub => Op::FSub,
        BinaryOp::FMul => Op::FMul,
        BinaryOp::FDiv => Op::FDiv,
    }
}
