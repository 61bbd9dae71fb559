//! Intrinsics: library instructions, work-item variables, barriers and group operations.

use std::sync::LazyLock;

use kernc_intern::Symbol;
use kernc_ir::{Intrinsic, MemoryScope, Rounding, Scalar, Type, Value, WorkItem};
use rustc_hash::FxHashMap;
use spirv::{
    BuiltIn, Capability, Decoration, FPRoundingMode, GroupOperation, MemorySemantics, Op, OpenclStd100Op,
};

use super::{Ids, Unsupported, Writer, unsupported};
use crate::declaration::Declaration;
use crate::encode::Id;

/// The instructions of OpenCL.std, by name.
static LIBRARY: LazyLock<FxHashMap<String, OpenclStd100Op>> = LazyLock::new(|| {
    let all = (0..=OpenclStd100Op::u_mad_hi as u32).filter_map(OpenclStd100Op::from_u32);
    all.map(|op| (format!("{op:?}"), op)).collect()
});

impl Writer<'_> {
    pub(super) fn intrinsic(&mut self, value: Value, intrinsic: Intrinsic) -> Result<(), Unsupported> {
        let args = &self.function[value].args;
        match intrinsic {
            Intrinsic::Math(name) => self.math(value, name, None)?,
            Intrinsic::MathInMemory(name, literal) => self.math(value, name, literal)?,
            Intrinsic::Printf => {
                let operands = self.ids(args);
                self.library(value, OpenclStd100Op::printf, &operands, None);
            }
            Intrinsic::Convert { from_signed, to_signed, saturate, rounding } => {
                self.convert_exactly(value, from_signed, to_signed, saturate, rounding);
            }
            Intrinsic::WorkItem(item, dimension) => {
                let ty = Type { lanes: 3, ..Type::I64 };
                let variable = self.declare(Declaration::BuiltIn(built_in(item), ty));
                let vector = self.temporary(Op::Load, ty, &[variable]);
                self.define(value, Op::CompositeExtract).id(vector).word(dimension.into());
            }
            Intrinsic::WorkDimensions => {
                let variable = self.declare(Declaration::BuiltIn(BuiltIn::WorkDim, Type::I32));
                self.define(value, Op::Load).id(variable);
            }
            Intrinsic::Barrier { local, global } => self.barrier(local, global),
            Intrinsic::BarrierCount => {
                self.require(Capability::Groups);
                self.barrier(true, true);
                let choice = [self.id(args[0]), self.constant(Type::I32, 1), self.constant(Type::I32, 0)];
                let (vote, group) =
                    (self.temporary(Op::Select, Type::I32, &choice), self.scope(MemoryScope::Group));
                self.define(value, Op::GroupIAdd).id(group).word(GroupOperation::Reduce as u32).id(vote);
            }
            Intrinsic::Fence(ordering, scope) => {
                let operands = [self.scope(scope), self.semantics(ordering)];
                self.op(Op::MemoryBarrier).ids(&operands);
            }
            Intrinsic::AsyncCopy(element) => {
                // The copy counts three lanes as four, and so covers their padding.
                let element = Type { lanes: element.lanes.next_power_of_two(), ..element };
                let first = [
                    self.scope(MemoryScope::Group),
                    self.typed(args[0], element),
                    self.typed(args[1], element),
                ];
                let rest = self.ids(&args[2..]);
                self.define(value, Op::GroupAsyncCopy).ids(&first).ids(&rest);
            }
            Intrinsic::WaitEvents => {
                let events = self.typed(args[1], Type::opaque(kernc_ir::Opaque::Event));
                let operands = [self.scope(MemoryScope::Group), self.id(args[0]), events];
                self.op(Op::GroupWaitEvents).ids(&operands);
            }
            Intrinsic::Instruction(name, literal) => self.named_instruction(value, name, literal)?,
            Intrinsic::Variable(name) => self.named_variable(value, name)?,
            Intrinsic::DynamicShared => return unsupported("dynamic shared memory that no kernel passes on"),
            Intrinsic::Simt(_) => return unsupported("a warp function or the clock outside a kernel"),
            Intrinsic::OnPtx | Intrinsic::Assembly(_) | Intrinsic::AssemblyOutput(_) => {
                return unsupported("inline PTX");
            }
            Intrinsic::Statement | Intrinsic::Declare(_) => return unsupported("a mark for a debugger"),
            Intrinsic::Alloca => return unsupported("'alloca' or an array of variable length"),
        }
        Ok(())
    }

    fn math(&mut self, value: Value, name: Symbol, literal: Option<u32>) -> Result<(), Unsupported> {
        use OpenclStd100Op::{fract, frexp, lgamma_r, modf, remquo, sincos};
        let Some(&op) = LIBRARY.get(name.as_str()) else {
            return unsupported(format!("the function '{name}'"));
        };
        let inst = &self.function[value];
        let pointee = match op {
            fract | modf | sincos => inst.ty,
            frexp | lgamma_r | remquo => inst.ty.with_scalar(Scalar::I32),
            // The rest of those with a pointer load or store `half`.
            _ => Type::scalar(Scalar::F16),
        };
        let operand = |&arg: &Value| {
            let is_pointer = self.function[arg].ty.address_space().is_some();
            if is_pointer { self.typed(arg, pointee) } else { self.id(arg) }
        };
        let operands: Ids = inst.args.iter().map(operand).collect();
        self.library(value, op, &operands, literal);
        Ok(())
    }

    fn library(&mut self, value: Value, op: OpenclStd100Op, operands: &[Id], literal: Option<u32>) {
        let library = self.declare(Declaration::Library);
        self.define(value, Op::ExtInst).id(library).word(op as u32).ids(operands).words(literal);
    }

    fn convert_exactly(
        &mut self,
        value: Value,
        from_signed: bool,
        to_signed: bool,
        saturate: bool,
        rounding: Option<Rounding>,
    ) {
        let inst = &self.function[value];
        let (from, to) = (self.function[inst.args[0]].ty, inst.ty);
        let op = match (from.is_float(), to.is_float()) {
            (false, false) if saturate && from_signed && !to_signed => Op::SatConvertSToU,
            (false, false) if saturate && !from_signed && to_signed => Op::SatConvertUToS,
            _ if from == to => return self.plain(value, Op::CopyObject),
            (false, false) if from_signed => Op::SConvert,
            (false, false) => Op::UConvert,
            (true, false) if to_signed => Op::ConvertFToS,
            (true, false) => Op::ConvertFToU,
            (false, true) if from_signed => Op::ConvertSToF,
            (false, true) => Op::ConvertUToF,
            (true, true) => Op::FConvert,
        };
        self.plain(value, op);
        let id = self.id(value);
        if saturate && to.is_int() && !matches!(op, Op::SatConvertSToU | Op::SatConvertUToS) {
            self.decorate(id, Decoration::SaturatedConversion);
        }
        if let Some(rounding) = rounding.filter(|_| from.is_float() || to.is_float()) {
            let mode = match rounding {
                Rounding::NearestEven => FPRoundingMode::RTE,
                Rounding::TowardZero => FPRoundingMode::RTZ,
                Rounding::Up => FPRoundingMode::RTP,
                Rounding::Down => FPRoundingMode::RTN,
            };
            self.decorate(id, Decoration::FPRoundingMode).word(mode as u32);
        }
    }

    fn barrier(&mut self, local: bool, global: bool) {
        let mut semantics = MemorySemantics::SEQUENTIALLY_CONSISTENT;
        semantics.set(MemorySemantics::WORKGROUP_MEMORY, local);
        semantics.set(MemorySemantics::CROSS_WORKGROUP_MEMORY, global);
        let (group, semantics) =
            (self.scope(MemoryScope::Group), self.constant(Type::I32, semantics.bits().into()));
        self.op(Op::ControlBarrier).ids(&[group, group, semantics]);
    }
}

fn built_in(item: WorkItem) -> BuiltIn {
    match item {
        WorkItem::LocalId => BuiltIn::LocalInvocationId,
        WorkItem::LocalSize => BuiltIn::WorkgroupSize,
        WorkItem::GroupId => BuiltIn::WorkgroupId,
        WorkItem::GroupCount => BuiltIn::NumWorkgroups,
        WorkItem::GlobalId => BuiltIn::GlobalInvocationId,
        WorkItem::GlobalSize => BuiltIn::GlobalSize,
        WorkItem::GlobalOffset => BuiltIn::GlobalOffset,
    }
}
