//! Copying and setting memory. Each function without a stream is its twin on the default stream.

use std::ffi::c_void;

use super::stream::in_stream;
use super::{Status, check_device, status};
use crate::context::{Context, Direction, Handle, Region, Side};
use crate::error::{Error, Result};

const DEVICE_TO_DEVICE: u32 = 3;

/// A `cudaExtent` or a `cudaPos`: bytes, rows and slices.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Extent(pub [usize; 3]);

#[repr(C)]
#[derive(Clone, Copy)]
pub struct PitchedPtr {
    pub start: *mut u8,
    pub pitch: usize,
    pub width: usize,
    pub height: usize,
}

impl PitchedPtr {
    /// The region of `extent` at `position`.
    fn region(self, Extent([x, y, z]): Extent, Extent([width, height, depth]): Extent) -> Result<Region> {
        Error::InvalidPitchValue.unless(x.saturating_add(width) <= self.pitch)?;
        Error::InvalidValue.unless(depth <= 1 || y.saturating_add(height) <= self.height)?;
        let slice_pitch = self.pitch.checked_mul(self.height).ok_or(Error::InvalidValue)?;
        let offset = || z.checked_mul(slice_pitch)?.checked_add(y.checked_mul(self.pitch)?)?.checked_add(x);
        let start = self.start.wrapping_add(offset().ok_or(Error::InvalidValue)?);
        Ok(Region { start, row_pitch: self.pitch, slice_pitch })
    }
}

#[repr(C)]
struct Place {
    array: *const c_void,
    position: Extent,
    pitched: PitchedPtr,
}

#[repr(C)]
struct Memcpy3DParms {
    from: Place,
    to: Place,
    extent: Extent,
    kind: u32,
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaMemcpy(to: *mut u8, from: *mut u8, size: usize, kind: u32) -> Status {
    // SAFETY: the caller's promise.
    unsafe { cudaMemcpyAsync(to, from, size, kind, 0) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaMemcpyAsync(
    to: *mut u8,
    from: *mut u8,
    size: usize,
    kind: u32,
    stream: Handle,
) -> Status {
    // SAFETY: the caller's promise.
    unsafe { cudaMemcpy2DAsync(to, size, from, size, size, 1, kind, stream) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaMemcpy2D(
    to: *mut u8,
    to_pitch: usize,
    from: *mut u8,
    from_pitch: usize,
    width: usize,
    height: usize,
    kind: u32,
) -> Status {
    // SAFETY: the caller's promise.
    unsafe { cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, width, height, kind, 0) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaMemcpy2DAsync(
    to: *mut u8,
    to_pitch: usize,
    from: *mut u8,
    from_pitch: usize,
    width: usize,
    height: usize,
    kind: u32,
    stream: Handle,
) -> Status {
    let (to, from) = (Region::rows(to, to_pitch), Region::rows(from, from_pitch));
    // SAFETY: the caller's promise.
    in_stream(stream, |context| unsafe { context.copy(to, from, [width, height, 1], Direction::new(kind)?) })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaMemcpy3D(parms: Option<&Memcpy3DParms>) -> Status {
    // SAFETY: the caller's promise.
    unsafe { cudaMemcpy3DAsync(parms, 0) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaMemcpy3DAsync(parms: Option<&Memcpy3DParms>, stream: Handle) -> Status {
    in_stream(stream, |context| {
        let parms = parms.ok_or(Error::InvalidValue)?;
        let region = |place: &Place| {
            Error::InvalidValue.unless(place.array.is_null())?;
            place.pitched.region(place.position, parms.extent)
        };
        let (to, from) = (region(&parms.to)?, region(&parms.from)?);
        // SAFETY: the caller's promise.
        unsafe { context.copy(to, from, parms.extent.0, Direction::new(parms.kind)?) }
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaMemcpyPeer(
    to: *mut u8,
    to_device: i32,
    from: *mut u8,
    from_device: i32,
    size: usize,
) -> Status {
    // SAFETY: the caller's promise.
    unsafe { cudaMemcpyPeerAsync(to, to_device, from, from_device, size, 0) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaMemcpyPeerAsync(
    to: *mut u8,
    to_device: i32,
    from: *mut u8,
    from_device: i32,
    size: usize,
    stream: Handle,
) -> Status {
    match check_device(to_device).and(check_device(from_device)) {
        // SAFETY: the caller's promise.
        Ok(()) => unsafe { cudaMemcpyAsync(to, from, size, DEVICE_TO_DEVICE, stream) },
        failure => status(failure),
    }
}

/// The `size` bytes at `offset` in a variable, which a copy says is on `side`.
fn symbol_region(
    context: &mut Context,
    symbol: *const c_void,
    size: usize,
    offset: usize,
    side: Side,
) -> Result<Region> {
    Error::InvalidMemcpyDirection.unless(side != Side::Host)?;
    let (start, whole) = context.symbol(symbol)?;
    Error::InvalidValue.unless(offset.saturating_add(size) <= whole)?;
    Ok(Region::rows(start.wrapping_add(offset), size))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaMemcpyToSymbol(
    symbol: *const c_void,
    from: *mut u8,
    size: usize,
    offset: usize,
    kind: u32,
) -> Status {
    // SAFETY: the caller's promise.
    unsafe { cudaMemcpyToSymbolAsync(symbol, from, size, offset, kind, 0) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaMemcpyToSymbolAsync(
    symbol: *const c_void,
    from: *mut u8,
    size: usize,
    offset: usize,
    kind: u32,
    stream: Handle,
) -> Status {
    in_stream(stream, |context| {
        let direction = Direction::new(kind)?;
        let to = symbol_region(context, symbol, size, offset, direction.to)?;
        // SAFETY: the caller's promise.
        unsafe { context.copy(to, Region::rows(from, size), [size, 1, 1], direction) }
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaMemcpyFromSymbol(
    to: *mut u8,
    symbol: *const c_void,
    size: usize,
    offset: usize,
    kind: u32,
) -> Status {
    // SAFETY: the caller's promise.
    unsafe { cudaMemcpyFromSymbolAsync(to, symbol, size, offset, kind, 0) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaMemcpyFromSymbolAsync(
    to: *mut u8,
    symbol: *const c_void,
    size: usize,
    offset: usize,
    kind: u32,
    stream: Handle,
) -> Status {
    in_stream(stream, |context| {
        let direction = Direction::new(kind)?;
        let from = symbol_region(context, symbol, size, offset, direction.from)?;
        // SAFETY: the caller's promise.
        unsafe { context.copy(Region::rows(to, size), from, [size, 1, 1], direction) }
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaMemset(to: *mut u8, byte: i32, size: usize) -> Status {
    cudaMemsetAsync(to, byte, size, 0)
}

#[unsafe(no_mangle)]
extern "C" fn cudaMemsetAsync(to: *mut u8, byte: i32, size: usize, stream: Handle) -> Status {
    cudaMemset2DAsync(to, size, byte, size, 1, stream)
}

#[unsafe(no_mangle)]
extern "C" fn cudaMemset2D(to: *mut u8, pitch: usize, byte: i32, width: usize, height: usize) -> Status {
    cudaMemset2DAsync(to, pitch, byte, width, height, 0)
}

#[unsafe(no_mangle)]
extern "C" fn cudaMemset2DAsync(
    to: *mut u8,
    pitch: usize,
    byte: i32,
    width: usize,
    height: usize,
    stream: Handle,
) -> Status {
    in_stream(stream, |context| context.fill(Region::rows(to, pitch), byte as u8, [width, height, 1]))
}

#[unsafe(no_mangle)]
extern "C" fn cudaMemset3D(to: PitchedPtr, byte: i32, extent: Extent) -> Status {
    cudaMemset3DAsync(to, byte, extent, 0)
}

#[unsafe(no_mangle)]
extern "C" fn cudaMemset3DAsync(to: PitchedPtr, byte: i32, extent: Extent, stream: Handle) -> Status {
    in_stream(stream, |context| context.fill(to.region(Extent([0; 3]), extent)?, byte as u8, extent.0))
}
