//! The types of images, pipes and their kin, and constant samplers.

use kernc_ir::{AccessMode, Extent, ImageShape, Opaque, Type};
use spirv::{AccessQualifier, Capability, Dim, ImageFormat, Op};

use super::Module;
use crate::encode::Id;

fn qualifier(access: AccessMode) -> u32 {
    let qualifier = match access {
        AccessMode::ReadOnly => AccessQualifier::ReadOnly,
        AccessMode::WriteOnly => AccessQualifier::WriteOnly,
        AccessMode::ReadWrite => AccessQualifier::ReadWrite,
    };
    qualifier as u32
}

impl Module<'_> {
    pub(super) fn opaque_type(&mut self, id: Id, opaque: Opaque) {
        let (op, needed) = match opaque {
            Opaque::Image(shape, access) => return self.image_type(id, shape, access),
            Opaque::Event => (Op::TypeEvent, Capability::Kernel),
            Opaque::Sampler => (Op::TypeSampler, Capability::ImageBasic),
            Opaque::Pipe(_) => (Op::TypePipe, Capability::Pipes),
            Opaque::Reservation => (Op::TypeReserveId, Capability::Pipes),
            Opaque::Queue => (Op::TypeQueue, Capability::DeviceEnqueue),
            Opaque::DeviceEvent => (Op::TypeDeviceEvent, Capability::DeviceEnqueue),
        };
        self.require(needed);
        self.definitions.op(op).id(id).words(opaque.access().map(qualifier));
    }

    fn image_type(&mut self, id: Id, shape: ImageShape, access: AccessMode) {
        let (dim, needed) = match shape.extent {
            Extent::Line => (Dim::Dim1D, Capability::Sampled1D),
            Extent::Buffer => (Dim::DimBuffer, Capability::SampledBuffer),
            Extent::Plane => (Dim::Dim2D, Capability::ImageBasic),
            Extent::Volume => (Dim::Dim3D, Capability::ImageBasic),
        };
        self.require(Capability::ImageBasic);
        self.require(needed);
        if access == AccessMode::ReadWrite {
            self.require(Capability::ImageReadWrite);
        }
        // The zeros say that it has one sample a pixel, and may be used with or without a sampler.
        let operands = [dim as u32, shape.is_depth.into(), shape.is_array.into(), 0, 0];
        let void = self.ty(Type::VOID);
        self.definitions
            .op(Op::TypeImage)
            .ids(&[id, void])
            .words(operands)
            .words([ImageFormat::Unknown as u32, qualifier(access)]);
    }

    /// Bit 0 asks for normalized coordinates, bits 1 to 3 hold the addressing mode in SPIR-V's
    /// numbering, and bit 5 asks for the linear filter.
    pub(super) fn sampler(&mut self, ty: Id, id: Id, bits: u32) {
        self.require(Capability::LiteralSampler);
        self.definitions.op(Op::ConstantSampler).ids(&[ty, id]).words([
            bits >> 1 & 7,
            bits & 1,
            bits >> 5 & 1,
        ]);
    }
}
