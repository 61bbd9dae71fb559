//! CUDA arrays: texels in device memory, in dense rows and slices.

use std::collections::BTreeMap;

use super::{Context, Handle, Kind, Region};
use crate::error::{Error, Result};

const LAYERED: u32 = 1;
const SURFACE: u32 = 2;
const CUBEMAP: u32 = 4;
const GATHER: u32 = 8;

/// The most texels along a side, and the most layers.
pub const MAX_ARRAY_SIDE: usize = 1 << 17;

/// A `cudaChannelFormatDesc`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Format {
    pub bits: [i32; 4],
    pub kind: u32,
}

impl Format {
    pub const SIGNED: u32 = 0;
    pub const UNSIGNED: u32 = 1;
    pub const FLOAT: u32 = 2;

    pub fn channels(self) -> usize {
        self.bits.iter().take_while(|&&bits| bits == self.bits[0]).count()
    }

    /// A texel has one, two or four channels, all of one size.
    pub fn texel_bytes(self) -> Result<usize> {
        let is_valid = self.channels() != 3
            && self.bits[self.channels()..].iter().all(|&bits| bits == 0)
            && matches!((self.kind, self.bits[0]), (..Format::FLOAT, 8) | (..=Format::FLOAT, 16 | 32));
        Error::InvalidChannelDescriptor.unless(is_valid).map(|()| self.channels() * self.bits[0] as usize / 8)
    }
}

#[derive(Clone, Copy)]
pub struct Array {
    pub format: Format,
    /// As the program gave it: a dimension that it lacks is 0, and layers count as depth.
    pub extent: [usize; 3],
    pub flags: u32,
    pub texel_bytes: usize,
    pub whole: Region,
    is_level: bool,
}

#[derive(Default)]
pub struct Arrays {
    all: BTreeMap<Handle, Array>,
    /// The levels of each mipmapped array.
    mipmaps: BTreeMap<Handle, Vec<Handle>>,
}

impl Array {
    pub fn sides(&self) -> [usize; 3] {
        self.extent.map(|side| side.max(1))
    }

    /// The region of `extent` at `position`. Both count bytes, rows and slices.
    pub fn region(&self, position: [usize; 3], extent: [usize; 3]) -> Result<Region> {
        let ([_, height, depth], Region { start, row_pitch, slice_pitch }) = (self.sides(), self.whole);
        let fits =
            |axis: usize| position[axis].saturating_add(extent[axis]) <= [row_pitch, height, depth][axis];
        Error::InvalidValue.unless((0..3).all(fits))?;
        let [x, y, z] = position;
        Ok(Region { start: start.wrapping_add(z * slice_pitch + y * row_pitch + x), ..self.whole })
    }
}

impl Context {
    pub fn array(&self, array: Handle) -> Result<Array> {
        self.state.arrays.all.get(&array).copied().ok_or(Error::InvalidResourceHandle)
    }

    pub fn levels(&self, mipmap: Handle) -> Result<&[Handle]> {
        self.state.arrays.mipmaps.get(&mipmap).map(Vec::as_slice).ok_or(Error::InvalidResourceHandle)
    }

    pub fn new_array(&mut self, format: Format, extent: [usize; 3], flags: u32) -> Result<Handle> {
        let (texel_bytes, [width, height, depth]) = (format.texel_bytes()?, extent);
        let has_shape = match (flags & CUBEMAP != 0, flags & LAYERED != 0) {
            (false, false) => height > 0 || depth == 0,
            (false, true) => depth > 0,
            (true, false) => width == height && depth == 6,
            (true, true) => width == height && depth > 0 && depth.is_multiple_of(6),
        };
        let is_known = flags <= LAYERED | SURFACE | CUBEMAP | GATHER;
        let fits = width > 0 && extent.iter().all(|&side| side <= MAX_ARRAY_SIDE);
        Error::InvalidValue.unless(has_shape && is_known && fits)?;
        let (row_pitch, slice_pitch) = (width * texel_bytes, width * texel_bytes * height.max(1));
        let handle = self.new_handle()?;
        let start = self.allocate_own(slice_pitch * depth.max(1), Kind::Device)?;
        let whole = Region { start, row_pitch, slice_pitch };
        self.state
            .arrays
            .all
            .insert(handle, Array { format, extent, flags, texel_bytes, whole, is_level: false });
        Ok(handle)
    }

    /// Each level has half the sides of the one before, but as many layers.
    pub fn new_mipmap(
        &mut self,
        format: Format,
        extent: [usize; 3],
        count: u32,
        flags: u32,
    ) -> Result<Handle> {
        let axes = if flags & (LAYERED | CUBEMAP) == 0 { 3 } else { 2 };
        let longest = extent[..axes].iter().copied().fold(1, usize::max);
        let (handle, mut levels) = (self.new_handle()?, Vec::new());
        for level in 0..count.clamp(1, longest.ilog2() + 1) {
            let mut sides = extent;
            sides[..axes].iter_mut().for_each(|side| *side = (*side >> level).max((*side).min(1)));
            match self.new_array(format, sides, flags) {
                Ok(array) => levels.push(array),
                Err(error) => return self.release_arrays(levels).and(Err(error)),
            }
        }
        for &level in &levels {
            self.state.arrays.all.entry(level).and_modify(|array| array.is_level = true);
        }
        self.state.arrays.mipmaps.insert(handle, levels);
        Ok(handle)
    }

    pub fn free_array(&mut self, array: Handle) -> Result {
        Error::InvalidValue.unless(!self.array(array)?.is_level)?;
        self.release_arrays(vec![array])
    }

    pub fn free_mipmap(&mut self, mipmap: Handle) -> Result {
        let levels = self.state.arrays.mipmaps.remove(&mipmap).ok_or(Error::InvalidResourceHandle)?;
        self.release_arrays(levels)
    }

    fn release_arrays(&mut self, arrays: Vec<Handle>) -> Result {
        arrays.into_iter().try_for_each(|handle| {
            let array = self.state.arrays.all.remove(&handle).ok_or(Error::InvalidResourceHandle)?;
            self.free_own(array.whole.start.addr())
        })
    }
}
