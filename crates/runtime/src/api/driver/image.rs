//! The driver API's arrays, textures and surfaces, and its copies of rectangles.

use std::ffi::c_void;

use crate::api::array::{cudaFreeArray, cudaMalloc3DArray};
use crate::api::texture::{cudaCreateSurfaceObject, cudaCreateTextureObject, cudaDestroyTextureObject};
use crate::api::transfer::{Extent, PitchedPtr, copy};
use crate::api::{Out, Status, status};
use crate::context::{self, BLOCKING, Context, Format, Handle, Region, Resource, Sampler};
use crate::error::{Error, Result};

const HOST_MEMORY: u32 = 1;
const DEVICE_MEMORY: u32 = 2;
const ARRAY_MEMORY: u32 = 3;
const UNIFIED_MEMORY: u32 = 4;
/// `cudaMemcpyDefault`.
const ANY_DIRECTION: u32 = 4;

const READ_AS_INTEGER: u32 = 1;
const NORMALIZED_COORDINATES: u32 = 2;
const SRGB: u32 = 0x10;

/// A `CUarray_format`, and the number of channels.
#[repr(C)]
#[derive(Clone, Copy)]
struct Texel(u32, u32);

impl Texel {
    /// What is not valid has no channels, which the runtime refuses.
    fn format(self) -> Format {
        let (kind, bits) = match self {
            Texel(_, 5..) => (0, 0),
            Texel(code @ 1..=3, _) => (Format::UNSIGNED, 4 << code),
            Texel(code @ 8..=10, _) => (Format::SIGNED, 8 << (code - 8)),
            Texel(code @ (16 | 32), _) => (Format::FLOAT, code as i32),
            _ => (0, 0),
        };
        Format { bits: [0, 1, 2, 3].map(|channel| if channel < self.1 { bits } else { 0 }), kind }
    }
}

#[repr(C)]
struct ArrayShape<const RANK: usize> {
    sides: [usize; RANK],
    texel: Texel,
}

#[repr(C)]
struct VolumeShape {
    shape: ArrayShape<3>,
    flags: u32,
}

#[repr(C)]
struct DriverResource {
    kind: u32,
    source: usize,
    texel: Texel,
    sizes: [usize; 3],
}

impl DriverResource {
    fn resource(&self) -> Resource {
        Resource { kind: self.kind, source: self.source, format: self.texel.format(), sizes: self.sizes }
    }

    fn format(&self, context: &Context) -> Result<Format> {
        match self.kind {
            Resource::ARRAY => Ok(context.array(self.source)?.format),
            Resource::MIPMAP => Ok(context.array(context.levels(self.source)?[0])?.format),
            _ => Ok(self.texel.format()),
        }
    }
}

#[repr(C)]
struct DriverSampler {
    address_modes: [u32; 3],
    filter: u32,
    flags: u32,
    max_anisotropy: u32,
    level_filter: u32,
    level_limits: [f32; 3],
    border: [f32; 4],
}

impl DriverSampler {
    /// Narrow integers are read as floats unless a flag says otherwise.
    fn sampler(&self, format: Format) -> Sampler {
        let is_narrow = format.kind != Format::FLOAT && format.bits[0] < 32;
        Sampler {
            address_modes: self.address_modes,
            filter: self.filter,
            is_read_normalized: (is_narrow && self.flags & READ_AS_INTEGER == 0).into(),
            is_srgb: (self.flags & SRGB != 0).into(),
            border: self.border,
            has_normalized_coordinates: (self.flags & NORMALIZED_COORDINATES != 0).into(),
            max_anisotropy: self.max_anisotropy,
            level_filter: self.level_filter,
            level_limits: self.level_limits,
            ..Sampler::default()
        }
    }
}

/// One end of a `CUDA_MEMCPY2D`.
#[repr(C)]
struct Corner {
    x: usize,
    y: usize,
    memory: u32,
    host: *mut u8,
    device: *mut u8,
    array: Handle,
    pitch: usize,
}

impl Corner {
    fn region(&self, context: &Context, extent: [usize; 3]) -> Result<Region> {
        let start = match self.memory {
            HOST_MEMORY => self.host,
            DEVICE_MEMORY | UNIFIED_MEMORY => self.device,
            ARRAY_MEMORY => return context.array(self.array)?.region([self.x, self.y, 0], extent),
            _ => return Err(Error::InvalidValue),
        };
        // One row needs no pitch.
        let pitch =
            if self.pitch == 0 && extent[1] <= 1 { self.x.saturating_add(extent[0]) } else { self.pitch };
        let rows = PitchedPtr { start, pitch, width: pitch, height: 0 };
        rows.region(Extent([self.x, self.y, 0]), Extent(extent)).map_err(|_| Error::InvalidValue)
    }
}

#[repr(C)]
struct Rectangle {
    from: Corner,
    to: Corner,
    width: usize,
    height: usize,
}

/// What `action` gives for a description that is not null.
fn described<T>(description: Option<T>, action: impl FnOnce(T) -> Status) -> Status {
    description.map_or_else(|| status(Err(Error::InvalidValue)), action)
}

driver! {
    cuArrayCreate(array: Out<Handle>, shape: Option<&ArrayShape<2>>) = described(shape, |shape| {
        cudaMalloc3DArray(array, Some(&shape.texel.format()), Extent([shape.sides[0], shape.sides[1], 0]), 0)
    });
    cuArray3DCreate(array: Out<Handle>, volume: Option<&VolumeShape>) = described(volume, |VolumeShape { shape, flags }| {
        cudaMalloc3DArray(array, Some(&shape.texel.format()), Extent(shape.sides), *flags)
    });
    cuArrayDestroy(array: Handle) = cudaFreeArray(array);

    cuMemcpy2DAsync(rectangle: Option<&Rectangle>, stream: Handle) = described(rectangle, |it| {
        let extent = [it.width, it.height, 1];
        let regions = |context: &mut Context| Ok((it.to.region(context, extent)?, it.from.region(context, extent)?));
        // SAFETY: the program vouches for the rows of each end that is its own memory.
        unsafe { copy(stream, extent, ANY_DIRECTION, regions) }
    });
    // SAFETY: CUDA asks the same of both functions' pointers.
    cuMemcpy2D(rectangle: Option<&Rectangle>) = unsafe { cuMemcpy2DAsync(rectangle, BLOCKING) };
    // SAFETY: CUDA asks the same of both functions' pointers.
    cuMemcpy2DUnaligned(rectangle: Option<&Rectangle>) = unsafe { cuMemcpy2D(rectangle) };

    cuTexObjectCreate(object: Out<usize>, resource: Option<&DriverResource>, sampler: Option<&DriverSampler>, view: *const c_void) =
        described(resource.zip(sampler), |(resource, sampler)| match context::with(|context| resource.format(context)) {
            Ok(format) => cudaCreateTextureObject(object, Some(&resource.resource()), Some(&sampler.sampler(format)), view),
            Err(error) => status(Err(error)),
        });
    cuTexObjectDestroy(object: usize) = cudaDestroyTextureObject(object);
    cuSurfObjectCreate(object: Out<usize>, resource: Option<&DriverResource>) =
        cudaCreateSurfaceObject(object, resource.map(DriverResource::resource).as_ref());
    cuSurfObjectDestroy(object: usize) = cudaDestroyTextureObject(object);
}
