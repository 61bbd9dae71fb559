//! Copying and setting memory. Each function without a stream is its twin on the default stream.

use std::ffi::c_void;

use super::{Status, call, check_device, status};
use crate::context::{Context, Direction, Fill, Handle, Region, Side, Transfer};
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
    pub fn region(self, Extent([x, y, z]): Extent, Extent([width, height, depth]): Extent) -> Result<Region> {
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
    array: Handle,
    position: Extent,
    pitched: PitchedPtr,
}

#[repr(C)]
pub struct Memcpy3DParms {
    from: Place,
    to: Place,
    extent: Extent,
    kind: u32,
}

impl Memcpy3DParms {
    /// Where an array takes part, its position and the extent count its texels instead of bytes.
    pub fn transfer(&self, context: &Context) -> Result<Transfer> {
        let array = |place: &Place| (place.array != 0).then(|| context.array(place.array)).transpose();
        let (to, from) = (array(&self.to)?, array(&self.from)?);
        let texel_bytes = to.or(from).map_or(1, |array| array.texel_bytes);
        let in_bytes = |Extent([x, y, z]): Extent| [x.saturating_mul(texel_bytes), y, z];
        let extent = in_bytes(self.extent);
        let region = |place: &Place| match array(place)? {
            None => place.pitched.region(place.position, Extent(extent)),
            Some(array) => {
                Error::InvalidValue
                    .unless(place.pitched.start.is_null() && array.texel_bytes == texel_bytes)?;
                array.region(in_bytes(place.position), extent)
            }
        };
        Ok(Transfer {
            to: region(&self.to)?,
            from: region(&self.from)?,
            extent,
            direction: Direction::new(self.kind)?,
        })
    }
}

pub fn linear(to: *mut u8, from: *mut u8, size: usize, kind: u32) -> Result<Transfer> {
    let (to, from) = (Region::rows(to, size), Region::rows(from, size));
    Ok(Transfer { to, from, extent: [size, 1, 1], direction: Direction::new(kind)? })
}

/// # Safety
/// The program's own memory that the copy names is valid.
unsafe fn submit(stream: Handle, transfer: impl FnOnce(&mut Context) -> Result<Transfer>) -> Status {
    // SAFETY: the caller vouches for that memory.
    call(|context| transfer(context).and_then(|it| unsafe { context.submit_copy(stream, it) }))
}

/// Copies to the first region from the second.
///
/// # Safety
/// A region in the program's own memory is valid.
pub unsafe fn copy(
    stream: Handle,
    extent: [usize; 3],
    kind: u32,
    regions: impl FnOnce(&mut Context) -> Result<(Region, Region)>,
) -> Status {
    let transfer = |context: &mut Context| {
        let (to, from) = regions(context)?;
        Ok(Transfer { to, from, extent, direction: Direction::new(kind)? })
    };
    // SAFETY: the caller vouches for both regions.
    unsafe { submit(stream, transfer) }
}

fn fill(stream: Handle, to: Result<Region>, byte: i32, extent: [usize; 3]) -> Status {
    call(|context| {
        context.submit_fill(stream, Fill { to: to?, value: u32::from(byte as u8), element_bytes: 1, extent })
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cudaMemcpyAsync(
    to: *mut u8,
    from: *mut u8,
    size: usize,
    kind: u32,
    stream: Handle,
) -> Status {
    // SAFETY: the program vouches for `size` bytes at both ends, which are one row.
    unsafe { cudaMemcpy2DAsync(to, size, from, size, size, 1, kind, stream) }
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
    // SAFETY: the program vouches for `height` rows at both ends.
    unsafe { copy(stream, [width, height, 1], kind, |_| Ok((to, from))) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaMemcpy3DAsync(parms: Option<&Memcpy3DParms>, stream: Handle) -> Status {
    // SAFETY: the program vouches for the extent at each pitched pointer.
    unsafe { submit(stream, |context| parms.ok_or(Error::InvalidValue)?.transfer(context)) }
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
        // SAFETY: a copy between devices names none of the program's own memory.
        Ok(()) => unsafe { cudaMemcpyAsync(to, from, size, DEVICE_TO_DEVICE, stream) },
        failure => status(failure),
    }
}

/// A copy between `other` and a place in a variable, given as its symbol and an offset.
pub fn symbol_copy(
    context: &mut Context,
    (symbol, offset): (*const c_void, usize),
    other: *mut u8,
    size: usize,
    kind: u32,
    is_to_symbol: bool,
) -> Result<Transfer> {
    let Direction { from, to } = Direction::new(kind)?;
    Error::InvalidMemcpyDirection.unless(if is_to_symbol { to } else { from } != Side::Host)?;
    let (start, whole) = context.symbol(symbol)?;
    Error::InvalidValue.unless(offset.saturating_add(size) <= whole)?;
    let place = start.wrapping_add(offset);
    let (to, from) = if is_to_symbol { (place, other) } else { (other, place) };
    linear(to, from, size, kind)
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
    // SAFETY: the program vouches for `size` bytes of `from`, and the variable is the runtime's.
    unsafe { submit(stream, |context| symbol_copy(context, (symbol, offset), from, size, kind, true)) }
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
    // SAFETY: the program vouches for `size` bytes of `to`, and the variable is the runtime's.
    unsafe { submit(stream, |context| symbol_copy(context, (symbol, offset), to, size, kind, false)) }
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
    fill(stream, Ok(Region::rows(to, pitch)), byte, [width, height, 1])
}

#[unsafe(no_mangle)]
extern "C" fn cudaMemset3D(to: PitchedPtr, byte: i32, extent: Extent) -> Status {
    cudaMemset3DAsync(to, byte, extent, 0)
}

#[unsafe(no_mangle)]
extern "C" fn cudaMemset3DAsync(to: PitchedPtr, byte: i32, extent: Extent, stream: Handle) -> Status {
    fill(stream, to.region(Extent([0; 3]), extent), byte, extent.0)
}

blocking_copies! {
    cudaMemcpy(to: *mut u8, from: *mut u8, size: usize, kind: u32) = cudaMemcpyAsync;
    cudaMemcpy2D(to: *mut u8, to_pitch: usize, from: *mut u8, from_pitch: usize, width: usize, height: usize, kind: u32) =
        cudaMemcpy2DAsync;
    cudaMemcpy3D(parms: Option<&Memcpy3DParms>) = cudaMemcpy3DAsync;
    cudaMemcpyPeer(to: *mut u8, to_device: i32, from: *mut u8, from_device: i32, size: usize) =
        cudaMemcpyPeerAsync;
    cudaMemcpyToSymbol(symbol: *const c_void, from: *mut u8, size: usize, offset: usize, kind: u32) =
        cudaMemcpyToSymbolAsync;
    cudaMemcpyFromSymbol(to: *mut u8, symbol: *const c_void, size: usize, offset: usize, kind: u32) =
        cudaMemcpyFromSymbolAsync;
}
