//! The instructions that the IR names as SPIR-V does: images, pipes, groups and enqueued kernels.

use kernc_intern::Symbol;
use kernc_ir::{self as ir, Intrinsic, Opaque, Scalar, Type, Value};
use spirv::{BuiltIn, Capability, ImageOperands, Op};

use super::{Ids, Unsupported, Writer, unsupported};
use crate::declaration::{Data, Declaration, Shape};

#[rustfmt::skip]
const INSTRUCTIONS: &[(Capability, &[Op])] = {
    use Op::*;
    &[
        (spirv::Capability::Kernel, &[ControlBarrier, MemoryBarrier]),
        (spirv::Capability::ImageBasic, &[ImageRead, ImageWrite, ImageSampleExplicitLod, ImageQuerySize,
            ImageQuerySizeLod, ImageQueryFormat, ImageQueryOrder]),
        (spirv::Capability::GenericPointer, &[GenericCastToPtrExplicit, GenericPtrMemSemantics]),
        (spirv::Capability::Groups, &[GroupAll, GroupAny, GroupBroadcast, GroupIAdd, GroupFAdd, GroupFMin, GroupUMin,
            GroupSMin, GroupFMax, GroupUMax, GroupSMax]),
        (spirv::Capability::Pipes, &[ReadPipe, WritePipe, ReservedReadPipe, ReservedWritePipe, ReserveReadPipePackets,
            ReserveWritePipePackets, CommitReadPipe, CommitWritePipe, IsValidReserveId, GetNumPipePackets,
            GetMaxPipePackets, GroupReserveReadPipePackets, GroupReserveWritePipePackets, GroupCommitReadPipe,
            GroupCommitWritePipe]),
        (spirv::Capability::DeviceEnqueue, &[EnqueueMarker, EnqueueKernel, GetKernelNDrangeSubGroupCount,
            GetKernelNDrangeMaxSubGroupSize, GetKernelWorkGroupSize, GetKernelPreferredWorkGroupSizeMultiple,
            RetainEvent, ReleaseEvent, CreateUserEvent, IsValidEvent, SetUserEventStatus,
            CaptureEventProfilingInfo, GetDefaultQueue]),
    ]
};

const VARIABLES: &[BuiltIn] = &[
    BuiltIn::EnqueuedWorkgroupSize,
    BuiltIn::SubgroupSize,
    BuiltIn::SubgroupMaxSize,
    BuiltIn::NumSubgroups,
    BuiltIn::NumEnqueuedSubgroups,
    BuiltIn::SubgroupId,
    BuiltIn::SubgroupLocalInvocationId,
];

impl Writer<'_> {
    pub(super) fn named_variable(&mut self, value: Value, name: Symbol) -> Result<(), Unsupported> {
        let Some(&built_in) = VARIABLES.iter().find(|known| format!("{known:?}") == name.as_str()) else {
            return unsupported(format!("the variable '{name}'"));
        };
        let variable = self.declare(Declaration::BuiltIn(built_in, self.function[value].ty));
        self.define(value, Op::Load).id(variable);
        Ok(())
    }

    pub(super) fn named_instruction(
        &mut self,
        value: Value,
        name: Symbol,
        literal: Option<u32>,
    ) -> Result<(), Unsupported> {
        let mut all = INSTRUCTIONS.iter().flat_map(|&(needed, ops)| ops.iter().map(move |&op| (needed, op)));
        let Some((needed, op)) = all.find(|(_, op)| format!("{op:?}") == name.as_str()) else {
            return unsupported(format!("the instruction '{name}'"));
        };
        self.require(needed);
        let inst = &self.function[value];
        let event_lists = match op {
            Op::EnqueueMarker => 2..4,
            Op::EnqueueKernel => 4..6,
            _ => 0..0,
        };
        let operand = |(index, &arg): (usize, &Value)| match self.function[arg].op {
            _ if event_lists.contains(&index) => self.typed(arg, Type::opaque(Opaque::DeviceEvent)),
            ir::Op::Address(kernel) if self.function[arg].ty == Type::PTR => {
                self.declare(Declaration::Kernel(kernel))
            }
            _ => self.id(arg),
        };
        let operands: Ids = inst.args.iter().enumerate().map(operand).collect();
        match op {
            Op::ImageSampleExplicitLod => self.sample(value, &operands),
            _ if inst.ty == Type::VOID => _ = self.op(op).ids(&operands),
            // A literal always follows the first operand.
            _ => {
                let (first, rest) = operands.split_at(operands.len().min(1));
                self.define(value, op).ids(first).words(literal).ids(rest);
            }
        }
        Ok(())
    }

    /// Given the image, the sampler and the coordinates.
    fn sample(&mut self, value: Value, operands: &Ids) {
        let image = self.function[self.function[value].args[0]].ty;
        let (ty, sampled) = (self.data(Data::Plain(Shape::Sampled(image))), self.fresh());
        self.op(Op::SampledImage).id(ty).id(sampled).ids(&operands[..2]);
        let level = self.constant(Type::scalar(Scalar::F32), 0);
        self.define(value, Op::ImageSampleExplicitLod)
            .ids(&[sampled, operands[2]])
            .word(ImageOperands::LOD.bits())
            .id(level);
    }

    /// Whether an address only names the kernel of such an instruction.
    pub(super) fn names_kernel(&self, address: Value) -> bool {
        let insts = self.function.listed().map(|value| &self.function[value]);
        let mut users = insts.filter(|inst| inst.args.contains(&address)).peekable();
        users.peek().is_some()
            && users.all(|inst| matches!(inst.op, ir::Op::Intrinsic(Intrinsic::Instruction(..))))
    }
}
