//! Making, freeing and copying CUDA arrays. Offsets and widths in the copies count bytes.

use super::transfer::{Extent, copy};
use super::{Out, Status, answer, call, store};
use crate::context::{BLOCKING, Context, Format, Handle, Region};
use crate::error::{Error, Result};

#[unsafe(no_mangle)]
extern "C" fn cudaCreateChannelDesc(x: i32, y: i32, z: i32, w: i32, kind: u32) -> Format {
    Format { bits: [x, y, z, w], kind }
}

#[unsafe(no_mangle)]
extern "C" fn cudaMallocArray(
    array: Out<Handle>,
    format: Option<&Format>,
    width: usize,
    height: usize,
    flags: u32,
) -> Status {
    cudaMalloc3DArray(array, format, Extent([width, height, 0]), flags)
}

#[unsafe(no_mangle)]
pub extern "C" fn cudaMalloc3DArray(
    array: Out<Handle>,
    format: Option<&Format>,
    extent: Extent,
    flags: u32,
) -> Status {
    answer(array, |context| context.new_array(*format.ok_or(Error::InvalidValue)?, extent.0, flags))
}

#[unsafe(no_mangle)]
extern "C" fn cudaMallocMipmappedArray(
    mipmap: Out<Handle>,
    format: Option<&Format>,
    extent: Extent,
    levels: u32,
    flags: u32,
) -> Status {
    answer(mipmap, |context| context.new_mipmap(*format.ok_or(Error::InvalidValue)?, extent.0, levels, flags))
}

#[unsafe(no_mangle)]
extern "C" fn cudaGetMipmappedArrayLevel(array: Out<Handle>, mipmap: Handle, level: u32) -> Status {
    answer(array, |context| context.levels(mipmap)?.get(level as usize).copied().ok_or(Error::InvalidValue))
}

#[unsafe(no_mangle)]
pub extern "C" fn cudaFreeArray(array: Handle) -> Status {
    call(|context| if array == 0 { Ok(()) } else { context.free_array(array) })
}

#[unsafe(no_mangle)]
extern "C" fn cudaFreeMipmappedArray(mipmap: Handle) -> Status {
    call(|context| if mipmap == 0 { Ok(()) } else { context.free_mipmap(mipmap) })
}

#[unsafe(no_mangle)]
extern "C" fn cudaGetChannelDesc(format: Out<Format>, array: Handle) -> Status {
    answer(format, |context| Ok(context.array(array)?.format))
}

#[unsafe(no_mangle)]
extern "C" fn cudaArrayGetInfo(
    format: Out<Format>,
    extent: Out<Extent>,
    flags: Out<u32>,
    array: Handle,
) -> Status {
    call(|context| {
        let array = context.array(array)?;
        // CUDA lets a program leave out any of them.
        let _ = (store(format, array.format), store(extent, Extent(array.extent)), store(flags, array.flags));
        Ok(())
    })
}

fn rectangle(context: &Context, array: Handle, x: usize, y: usize, extent: [usize; 3]) -> Result<Region> {
    context.array(array)?.region([x, y, 0], extent)
}

/// `size` bytes from a place on, which run on into the following rows.
fn run_of_bytes(context: &Context, array: Handle, x: usize, y: usize, size: usize) -> Result<Region> {
    Ok(Region::rows(rectangle(context, array, x, y, [0, 1, 1])?.start, size))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaMemcpy2DToArrayAsync(
    to: Handle,
    x: usize,
    y: usize,
    from: *mut u8,
    pitch: usize,
    width: usize,
    height: usize,
    kind: u32,
    stream: Handle,
) -> Status {
    let (from, extent) = (Region::rows(from, pitch), [width, height, 1]);
    // SAFETY: the program vouches for `height` rows of `from`, and the array is the runtime's.
    unsafe { copy(stream, extent, kind, |context| Ok((rectangle(context, to, x, y, extent)?, from))) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaMemcpy2DFromArrayAsync(
    to: *mut u8,
    pitch: usize,
    from: Handle,
    x: usize,
    y: usize,
    width: usize,
    height: usize,
    kind: u32,
    stream: Handle,
) -> Status {
    let (to, extent) = (Region::rows(to, pitch), [width, height, 1]);
    // SAFETY: the program vouches for `height` rows of `to`, and the array is the runtime's.
    unsafe { copy(stream, extent, kind, |context| Ok((to, rectangle(context, from, x, y, extent)?))) }
}

#[unsafe(no_mangle)]
extern "C" fn cudaMemcpy2DArrayToArray(
    to: Handle,
    to_x: usize,
    to_y: usize,
    from: Handle,
    x: usize,
    y: usize,
    width: usize,
    height: usize,
    kind: u32,
) -> Status {
    let extent = [width, height, 1];
    let regions =
        |it: &mut Context| Ok((rectangle(it, to, to_x, to_y, extent)?, rectangle(it, from, x, y, extent)?));
    // SAFETY: both are the runtime's own memory.
    unsafe { copy(BLOCKING, extent, kind, regions) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaMemcpyToArrayAsync(
    to: Handle,
    x: usize,
    y: usize,
    from: *mut u8,
    size: usize,
    kind: u32,
    stream: Handle,
) -> Status {
    let from = Region::rows(from, size);
    // SAFETY: the program vouches for `size` bytes of `from`, and the array is the runtime's.
    unsafe { copy(stream, [size, 1, 1], kind, |context| Ok((run_of_bytes(context, to, x, y, size)?, from))) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaMemcpyFromArrayAsync(
    to: *mut u8,
    from: Handle,
    x: usize,
    y: usize,
    size: usize,
    kind: u32,
    stream: Handle,
) -> Status {
    let to = Region::rows(to, size);
    // SAFETY: the program vouches for `size` bytes of `to`, and the array is the runtime's.
    unsafe { copy(stream, [size, 1, 1], kind, |context| Ok((to, run_of_bytes(context, from, x, y, size)?))) }
}

#[unsafe(no_mangle)]
extern "C" fn cudaMemcpyArrayToArray(
    to: Handle,
    to_x: usize,
    to_y: usize,
    from: Handle,
    x: usize,
    y: usize,
    size: usize,
    kind: u32,
) -> Status {
    let regions =
        |it: &mut Context| Ok((run_of_bytes(it, to, to_x, to_y, size)?, run_of_bytes(it, from, x, y, size)?));
    // SAFETY: both are the runtime's own memory.
    unsafe { copy(BLOCKING, [size, 1, 1], kind, regions) }
}

blocking_copies! {
    cudaMemcpy2DToArray(to: Handle, x: usize, y: usize, from: *mut u8, pitch: usize, width: usize, height: usize, kind: u32) =
        cudaMemcpy2DToArrayAsync;
    cudaMemcpy2DFromArray(to: *mut u8, pitch: usize, from: Handle, x: usize, y: usize, width: usize, height: usize, kind: u32) =
        cudaMemcpy2DFromArrayAsync;
    cudaMemcpyToArray(to: Handle, x: usize, y: usize, from: *mut u8, size: usize, kind: u32) =
        cudaMemcpyToArrayAsync;
    cudaMemcpyFromArray(to: *mut u8, from: Handle, x: usize, y: usize, size: usize, kind: u32) =
        cudaMemcpyFromArrayAsync;
}
