//! Texture and surface objects. An object is the address of an [`Image`] and its [`Level`]s in device
//! memory, which `kernc/cuda_textures.h` reads: all sampling is ordinary device code.

use std::collections::BTreeMap;

use super::{Context, Format, Handle, Kind, MAX_ARRAY_SIDE, Region, Side};
use crate::error::{Error, Result};

/// The most texels of a texture over linear memory.
pub const MAX_LINEAR_TEXELS: usize = 1 << 30;

const LINEAR_FILTER: u32 = 1;
const LAST_ADDRESS_MODE: u32 = 3;

/// A `cudaResourceDesc`, whose union is as its largest member has it.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Resource {
    pub kind: u32,
    /// An array, or an address.
    pub source: usize,
    pub format: Format,
    /// The bytes of linear memory; or the width, height and pitch of pitched memory.
    pub sizes: [usize; 3],
}

impl Resource {
    pub const ARRAY: u32 = 0;
    pub const MIPMAP: u32 = 1;
    pub const LINEAR: u32 = 2;
    pub const PITCHED: u32 = 3;

    pub fn of_array(kind: u32, source: Handle) -> Resource {
        Resource { kind, source, format: Format { bits: [0; 4], kind: 0 }, sizes: [0; 3] }
    }
}

/// A `cudaTextureDesc`.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Sampler {
    pub address_modes: [u32; 3],
    pub filter: u32,
    pub is_read_normalized: u32,
    pub is_srgb: i32,
    pub border: [f32; 4],
    pub has_normalized_coordinates: i32,
    pub max_anisotropy: u32,
    pub level_filter: u32,
    /// The bias, the least level and the greatest.
    pub level_limits: [f32; 3],
    pub hints: [i32; 2],
}

#[repr(C)]
struct Image {
    /// Bytes of a channel; 4 is added for a signed integer narrower than a word, and 6 for a half.
    encoding: u32,
    channels: u32,
    texel_bytes: u32,
    level_count: u32,
    /// The integer that is read as 1.0, or 0 if integers stay integers.
    unit: f32,
    /// Whether reading a texel gives its bytes unchanged.
    is_plain: u32,
    sampler: Sampler,
}

#[repr(C)]
struct Level {
    region: Region,
    sides: [i32; 4],
}

impl Level {
    fn new(region: Region, [width, height, depth]: [usize; 3]) -> Level {
        Level { region, sides: [width, height, depth, 0].map(|side| side as i32) }
    }
}

#[derive(Default)]
pub struct Textures {
    /// By address. A surface has no sampler.
    pub objects: BTreeMap<usize, (Resource, Option<Sampler>)>,
    /// The object behind each bound texture reference.
    pub bindings: BTreeMap<usize, usize>,
}

impl Image {
    fn new(format: Format, level_count: usize, mut sampler: Sampler, can_filter: bool) -> Result<Image> {
        let (bits, is_float) = (format.bits[0] as u32, format.kind == Format::FLOAT);
        let is_scaled = sampler.is_read_normalized != 0 && !is_float;
        let settings = [sampler.filter, sampler.level_filter, sampler.is_read_normalized];
        Error::InvalidValue.unless(settings.iter().all(|&setting| setting <= 1))?;
        Error::InvalidValue.unless(sampler.address_modes.iter().all(|&mode| mode <= LAST_ADDRESS_MODE))?;
        Error::InvalidNormSetting.unless(!is_scaled || bits < 32)?;
        if !is_float && !is_scaled {
            Error::InvalidFilterSetting.unless(!can_filter || sampler.filter != LINEAR_FILTER)?;
            (sampler.filter, sampler.level_filter) = (0, 0);
        }
        sampler.is_srgb =
            (sampler.is_srgb != 0 && is_scaled && format.kind == Format::UNSIGNED && bits == 8).into();
        let encoding = match (format.kind, bits) {
            (Format::SIGNED, ..32) => bits / 8 + 4,
            (Format::FLOAT, 16) => bits / 8 + 6,
            _ => bits / 8,
        };
        let digits = bits - u32::from(format.kind == Format::SIGNED);
        Ok(Image {
            encoding,
            channels: format.channels() as u32,
            texel_bytes: format.texel_bytes()? as u32,
            level_count: level_count as u32,
            unit: if is_scaled { ((1 << digits) - 1) as f32 } else { 0.0 },
            is_plain: (!is_scaled && (!is_float || bits == 32)).into(),
            sampler,
        })
    }
}

impl Context {
    fn resource_levels(&self, resource: Resource) -> Result<(Format, Vec<Level>)> {
        let Resource { kind, source, format, sizes: [size, height, pitch] } = resource;
        let of_arrays = |handles: &[Handle]| {
            let level = |&handle: &Handle| self.array(handle).map(|it| Level::new(it.whole, it.sides()));
            Ok((self.array(handles[0])?.format, handles.iter().map(level).collect::<Result<_>>()?))
        };
        let of_memory = |width: usize, height: usize, pitch: usize, most: usize| {
            let region = Region::rows(source as *mut u8, pitch);
            Error::InvalidValue.unless(width <= most && (1..=MAX_ARRAY_SIDE).contains(&height))?;
            if width > 0 {
                self.check_region(region, [width * format.texel_bytes()?, height, 1], Side::Device)?;
            }
            Ok((format, vec![Level::new(region, [width, height, 1])]))
        };
        match kind {
            Resource::ARRAY => of_arrays(&[source]),
            Resource::MIPMAP => of_arrays(self.levels(source)?),
            Resource::LINEAR => {
                // Programs may name more than they have, and then read only what they have.
                let held = self.allocation(source as *const u8).map(|it| it.start + it.size - source);
                let size = size.min(held.unwrap_or(size));
                of_memory(size / format.texel_bytes()?, 1, size, MAX_LINEAR_TEXELS)
            }
            Resource::PITCHED if size > 0 => of_memory(size, height, pitch, MAX_ARRAY_SIDE),
            _ => Err(Error::InvalidValue),
        }
    }

    /// A texture object, or a surface object if there is no sampler.
    pub fn new_image(&mut self, resource: Resource, sampler: Option<Sampler>) -> Result<usize> {
        let (format, levels) = self.resource_levels(resource)?;
        let can_filter = resource.kind != Resource::LINEAR;
        let image = Image::new(format, levels.len(), sampler.unwrap_or_default(), can_filter)?;
        let start = self.allocate_own(size_of::<Image>() + size_of_val(&*levels), Kind::Device)?;
        // SAFETY: the allocation has room for both, and neither has padding.
        unsafe {
            self.copy_now(start, (&raw const image).cast(), size_of::<Image>())?;
            self.copy_now(
                start.wrapping_add(size_of::<Image>()),
                levels.as_ptr().cast(),
                size_of_val(&*levels),
            )?;
        }
        self.state.textures.objects.insert(start.expose_provenance(), (resource, sampler));
        Ok(start.addr())
    }

    /// Destroying no object, 0, does nothing.
    pub fn destroy_image(&mut self, object: usize) -> Result {
        Error::InvalidValue.unless(object == 0 || self.state.textures.objects.remove(&object).is_some())?;
        self.free_own(object)
    }

    /// Stores `object` in the device's copy of a texture reference, `offset` bytes into it.
    pub fn bind(&mut self, reference: usize, offset: usize, object: usize) -> Result {
        let (start, size) = self.symbol(reference as *const _).map_err(|_| Error::InvalidTexture)?;
        Error::InvalidTexture.unless(offset + size_of::<usize>() <= size)?;
        self.store_address(start.wrapping_add(offset), object)?;
        let old = self.state.textures.bindings.insert(reference, object);
        self.destroy_image(old.unwrap_or(0))
    }
}
