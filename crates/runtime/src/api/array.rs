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

/// One end of a copy.
#[derive(Clone, Copy)]
enum End {
    /// A start and a pitch.
    Memory(*mut u8, usize),
    /// A rectangle of an array, by its corner.
    Rectangle(Handle, usize, usize),
    /// An array's bytes from a place on, which run on into the following rows.
    Run(Handle, usize, usize),
}

impl End {
    fn region(self, context: &Context, extent: [usize; 3]) -> Result<Region> {
        Ok(match self {
            End::Memory(start, pitch) => Region::rows(start, pitch),
            End::Rectangle(array, x, y) => context.array(array)?.region([x, y, 0], extent)?,
            End::Run(array, x, y) => {
                Region::rows(context.array(array)?.region([x, y, 0], [0, 1, 1])?.start, extent[0])
            }
        })
    }
}

/// Defines each copy by its destination, its source, its width and height, its kind and its stream.
macro_rules! array_copies {
    ($($name:ident($($arg:ident: $ty:ty),*) = $to:expr, $from:expr, [$width:expr, $height:expr], $kind:expr, $stream:expr;)*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name($($arg: $ty),*) -> Status {
            let extent = [$width, $height, 1];
            let regions = |context: &mut Context| Ok(($to.region(context, extent)?, $from.region(context, extent)?));
            // SAFETY: the program vouches for the rows of an end in memory, and an array is the runtime's.
            unsafe { copy($stream, extent, $kind, regions) }
        }
    )*};
}

array_copies! {
    cudaMemcpy2DToArrayAsync(to: Handle, x: usize, y: usize, from: *mut u8, pitch: usize, width: usize, height: usize, kind: u32, stream: Handle) =
        End::Rectangle(to, x, y), End::Memory(from, pitch), [width, height], kind, stream;
    cudaMemcpy2DFromArrayAsync(to: *mut u8, pitch: usize, from: Handle, x: usize, y: usize, width: usize, height: usize, kind: u32, stream: Handle) =
        End::Memory(to, pitch), End::Rectangle(from, x, y), [width, height], kind, stream;
    cudaMemcpy2DArrayToArray(to: Handle, to_x: usize, to_y: usize, from: Handle, x: usize, y: usize, width: usize, height: usize, kind: u32) =
        End::Rectangle(to, to_x, to_y), End::Rectangle(from, x, y), [width, height], kind, BLOCKING;
    cudaMemcpyToArrayAsync(to: Handle, x: usize, y: usize, from: *mut u8, size: usize, kind: u32, stream: Handle) =
        End::Run(to, x, y), End::Memory(from, size), [size, 1], kind, stream;
    cudaMemcpyFromArrayAsync(to: *mut u8, from: Handle, x: usize, y: usize, size: usize, kind: u32, stream: Handle) =
        End::Memory(to, size), End::Run(from, x, y), [size, 1], kind, stream;
    cudaMemcpyArrayToArray(to: Handle, to_x: usize, to_y: usize, from: Handle, x: usize, y: usize, size: usize, kind: u32) =
        End::Run(to, to_x, to_y), End::Run(from, x, y), [size, 1], kind, BLOCKING;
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
