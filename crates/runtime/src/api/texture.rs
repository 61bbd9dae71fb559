//! Texture and surface objects, and the texture references that CUDA has removed.

use std::ffi::c_void;
use std::mem::offset_of;
use std::ptr;

use super::{Out, Status, answer, call, store};
use crate::context::{Context, Format, Handle, Resource, Sampler};
use crate::error::{Error, Result};

#[unsafe(no_mangle)]
pub extern "C" fn cudaCreateTextureObject(
    object: Out<usize>,
    resource: Option<&Resource>,
    sampler: Option<&Sampler>,
    view: *const c_void,
) -> Status {
    answer(object, |context| {
        if !view.is_null() {
            return Err(Error::NotSupported.because("a texture object cannot have a resource view"));
        }
        let (resource, sampler) = resource.zip(sampler).ok_or(Error::InvalidValue)?;
        context.new_image(*resource, Some(*sampler))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn cudaCreateSurfaceObject(object: Out<usize>, resource: Option<&Resource>) -> Status {
    let resource = resource.filter(|resource| resource.kind == Resource::ARRAY);
    answer(object, |context| context.new_image(*resource.ok_or(Error::InvalidValue)?, None))
}

#[unsafe(no_mangle)]
pub extern "C" fn cudaDestroyTextureObject(object: usize) -> Status {
    call(|context| context.destroy_image(object))
}

#[unsafe(no_mangle)]
extern "C" fn cudaDestroySurfaceObject(object: usize) -> Status {
    cudaDestroyTextureObject(object)
}

fn described(context: &Context, object: usize) -> Result<(Resource, Option<Sampler>)> {
    context.state.textures.objects.get(&object).copied().ok_or(Error::InvalidValue)
}

#[unsafe(no_mangle)]
extern "C" fn cudaGetTextureObjectResourceDesc(resource: Out<Resource>, object: usize) -> Status {
    answer(resource, |context| Ok(described(context, object)?.0))
}

#[unsafe(no_mangle)]
extern "C" fn cudaGetSurfaceObjectResourceDesc(resource: Out<Resource>, object: usize) -> Status {
    cudaGetTextureObjectResourceDesc(resource, object)
}

#[unsafe(no_mangle)]
extern "C" fn cudaGetTextureObjectTextureDesc(sampler: Out<Sampler>, object: usize) -> Status {
    answer(sampler, |context| described(context, object)?.1.ok_or(Error::InvalidValue))
}

/// A `textureReference`, which is a device variable. The program sets the host's copy, and binding
/// puts a texture object with those settings in the device's.
#[repr(C)]
struct Reference {
    has_normalized_coordinates: i32,
    filter: u32,
    address_modes: [u32; 3],
    format: Format,
    is_srgb: i32,
    max_anisotropy: u32,
    level_filter: u32,
    level_limits: [f32; 3],
    is_read_normalized: u32,
    object: usize,
}

impl Reference {
    fn sampler(&self) -> Sampler {
        Sampler {
            address_modes: self.address_modes,
            filter: self.filter,
            is_read_normalized: self.is_read_normalized,
            is_srgb: self.is_srgb,
            has_normalized_coordinates: self.has_normalized_coordinates,
            max_anisotropy: self.max_anisotropy,
            level_filter: self.level_filter,
            level_limits: self.level_limits,
            ..Sampler::default()
        }
    }
}

fn bind(reference: Option<&Reference>, resource: Option<Resource>) -> Status {
    call(|context| {
        let reference = reference.ok_or(Error::InvalidTexture)?;
        let object = resource.map_or(Ok(0), |it| context.new_image(it, Some(reference.sampler())))?;
        context.bind(ptr::from_ref(reference).expose_provenance(), offset_of!(Reference, object), object)
    })
}

/// Any address will do, so the offset that fetches must add is 0.
fn bind_memory(
    offset: Out<usize>,
    reference: Option<&Reference>,
    format: Option<&Format>,
    resource: impl FnOnce(Format) -> Resource,
) -> Status {
    let _ = store(offset, 0);
    bind(reference, format.or(reference.map(|reference| &reference.format)).copied().map(resource))
}

#[unsafe(no_mangle)]
extern "C" fn cudaBindTexture(
    offset: Out<usize>,
    reference: Option<&Reference>,
    source: usize,
    format: Option<&Format>,
    size: usize,
) -> Status {
    bind_memory(offset, reference, format, |format| Resource {
        kind: Resource::LINEAR,
        source,
        format,
        sizes: [size, 0, 0],
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaBindTexture2D(
    offset: Out<usize>,
    reference: Option<&Reference>,
    source: usize,
    format: Option<&Format>,
    width: usize,
    height: usize,
    pitch: usize,
) -> Status {
    let sizes = [width, height, pitch];
    bind_memory(offset, reference, format, |format| Resource {
        kind: Resource::PITCHED,
        source,
        format,
        sizes,
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaBindTextureToArray(
    reference: Option<&Reference>,
    array: Handle,
    _format: *const Format,
) -> Status {
    bind(reference, Some(Resource::of_array(Resource::ARRAY, array)))
}

#[unsafe(no_mangle)]
extern "C" fn cudaBindTextureToMipmappedArray(
    reference: Option<&Reference>,
    mipmap: Handle,
    _format: *const Format,
) -> Status {
    bind(reference, Some(Resource::of_array(Resource::MIPMAP, mipmap)))
}

#[unsafe(no_mangle)]
extern "C" fn cudaUnbindTexture(reference: Option<&Reference>) -> Status {
    bind(reference, None)
}
