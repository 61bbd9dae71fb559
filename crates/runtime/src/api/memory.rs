//! Allocating and freeing memory, and asking about pointers.

use std::ffi::c_void;
use std::ptr;

use super::stream::in_stream;
use super::transfer::{Extent, PitchedPtr};
use super::{Out, Status, answer, call, check_device, status, store};
use crate::context::{self, ALIGNMENT, Context, Handle, Kind};
use crate::error::{Error, Result};

const HOST_ALLOC_FLAGS: u32 = 7;
const HOST_REGISTER_FLAGS: u32 = 15;
const ATTACH_GLOBAL: u32 = 1;
const ATTACH_HOST: u32 = 2;
const ATTACH_SINGLE: u32 = 4;
const CPU_DEVICE_ID: i32 = -1;
const INVALID_DEVICE_ID: i32 = -2;

/// Stores null on failure, so that a program that ignores the error does not use a stale pointer.
pub fn allocate(start: Out<*mut u8>, action: impl FnOnce(&mut Context) -> Result<*mut u8>) -> Status {
    let Some(start) = start else { return status(Err(Error::InvalidValue)) };
    let allocated = context::with(action);
    start.write(allocated.unwrap_or(ptr::null_mut()));
    status(allocated.map(drop))
}

#[unsafe(no_mangle)]
pub extern "C" fn cudaMalloc(start: Out<*mut u8>, size: usize) -> Status {
    allocate(start, |context| context.allocate(size, Kind::Device))
}

#[unsafe(no_mangle)]
pub extern "C" fn cudaMallocManaged(start: Out<*mut u8>, size: usize, flags: u32) -> Status {
    allocate(start, |context| {
        Error::InvalidValue.unless(matches!(flags, ATTACH_GLOBAL | ATTACH_HOST) && size > 0)?;
        context.allocate(size, Kind::Managed)
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaMallocHost(start: Out<*mut u8>, size: usize) -> Status {
    cudaHostAlloc(start, size, 0)
}

#[unsafe(no_mangle)]
pub extern "C" fn cudaHostAlloc(start: Out<*mut u8>, size: usize, flags: u32) -> Status {
    allocate(start, |context| {
        Error::InvalidValue.unless(flags <= HOST_ALLOC_FLAGS)?;
        context.allocate(size, Kind::Pinned)
    })
}

fn allocate_pitched(context: &mut Context, Extent([width, height, depth]): Extent) -> Result<PitchedPtr> {
    let pitch = width.checked_next_multiple_of(ALIGNMENT).ok_or(Error::MemoryAllocation)?;
    let start = context.allocate(pitch.saturating_mul(height).saturating_mul(depth), Kind::Device)?;
    Ok(PitchedPtr { start, pitch, width, height })
}

#[unsafe(no_mangle)]
pub extern "C" fn cudaMallocPitch(
    start: Out<*mut u8>,
    pitch: Out<usize>,
    width: usize,
    height: usize,
) -> Status {
    allocate(start, |context| {
        let pitch = pitch.ok_or(Error::InvalidValue)?;
        let pitched = allocate_pitched(context, Extent([width, height, 1]))?;
        pitch.write(pitched.pitch);
        Ok(pitched.start)
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaMalloc3D(pitched: Out<PitchedPtr>, extent: Extent) -> Status {
    answer(pitched, |context| allocate_pitched(context, extent))
}

#[unsafe(no_mangle)]
pub extern "C" fn cudaFree(start: *mut u8) -> Status {
    call(|context| context.free_device_memory(start))
}

#[unsafe(no_mangle)]
pub extern "C" fn cudaFreeHost(start: *mut u8) -> Status {
    call(|context| context.free(start, &[Kind::Pinned]))
}

#[unsafe(no_mangle)]
extern "C" fn cudaHostRegister(start: *mut u8, size: usize, flags: u32) -> Status {
    call(|context| {
        Error::InvalidValue.unless(flags <= HOST_REGISTER_FLAGS)?;
        context.register_host_memory(start, size)
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaHostUnregister(start: *mut u8) -> Status {
    call(|context| {
        Error::HostMemoryNotRegistered.unless(context.allocation(start).is_some())?;
        context.free(start, &[Kind::Registered])
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaHostGetDevicePointer(on_device: Out<*mut u8>, on_host: *mut u8, flags: u32) -> Status {
    answer(on_device, |context| match context.allocation(on_host).map(|allocation| allocation.kind) {
        Some(kind @ (Kind::Pinned | Kind::Registered)) if flags == 0 => {
            if context.kernels_reach(kind) {
                Ok(on_host)
            } else {
                Err(Error::NotSupported.because("this device cannot map that host memory"))
            }
        }
        _ => Err(Error::InvalidValue),
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn cudaMemGetInfo(free: Out<usize>, total: Out<usize>) -> Status {
    call(|context| {
        // CUDA lets a program leave out either.
        let _ =
            store(free, context.cuda().map(|cuda| cuda.free_bytes()).unwrap_or(Ok(context.free_bytes()))?);
        let _ = store(total, context.description().memory_bytes);
        Ok(())
    })
}

#[repr(C)]
enum MemoryType {
    Unregistered,
    Host,
    Device,
    Managed,
}

#[repr(C)]
struct PointerAttributes {
    memory_type: MemoryType,
    device: i32,
    device_pointer: *mut u8,
    host_pointer: *mut u8,
}

#[unsafe(no_mangle)]
extern "C" fn cudaPointerGetAttributes(attributes: Out<PointerAttributes>, pointer: *mut u8) -> Status {
    answer(attributes, |context| {
        let kind = context.allocation(pointer).map(|allocation| allocation.kind);
        let memory_type = match kind {
            None => MemoryType::Unregistered,
            Some(Kind::Pinned | Kind::Registered) => MemoryType::Host,
            Some(Kind::Device | Kind::Variable) => MemoryType::Device,
            Some(Kind::Managed) => MemoryType::Managed,
        };
        let pointer_if = |is_usable| if is_usable { pointer } else { ptr::null_mut() };
        Ok(PointerAttributes {
            device: if kind.is_some() { 0 } else { INVALID_DEVICE_ID },
            device_pointer: pointer_if(kind.is_some_and(|kind| context.kernels_reach(kind))),
            host_pointer: pointer_if(!matches!(memory_type, MemoryType::Device)),
            memory_type,
        })
    })
}

/// A `cudaMemLocation`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Location {
    kind: u32,
    id: i32,
}

impl Location {
    /// The host's NUMA nodes all count as the host.
    pub fn device(self) -> Result<i32> {
        match self.kind {
            1 => Ok(self.id),
            2..=4 => Ok(CPU_DEVICE_ID),
            _ => Err(Error::InvalidValue),
        }
    }
}

fn check_hint(context: &Context, start: *const u8, size: usize, device: i32) -> Result {
    if device != CPU_DEVICE_ID {
        check_device(device)?;
    }
    Error::InvalidValue.unless(context.allocation(start).is_some_and(|allocation| {
        allocation.kind == Kind::Managed && size <= allocation.start + allocation.size - start.addr()
    }))
}

#[unsafe(no_mangle)]
extern "C" fn cudaMemPrefetchAsync(start: *const u8, size: usize, device: i32, stream: Handle) -> Status {
    in_stream(stream, |context| {
        check_hint(context, start, size, device)?;
        context.hint(start.addr(), size, None, device == CPU_DEVICE_ID)
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaMemAdvise(start: *const u8, size: usize, advice: u32, device: i32) -> Status {
    call(|context| {
        Error::InvalidValue.unless(matches!(advice, 1..=6)).and(check_hint(context, start, size, device))?;
        context.hint(start.addr(), size, Some(advice), device == CPU_DEVICE_ID)
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaMemPrefetchAsync_v2(
    start: *const u8,
    size: usize,
    location: Location,
    flags: u32,
    stream: Handle,
) -> Status {
    match Error::InvalidValue.unless(flags == 0).and(location.device()) {
        Ok(device) => cudaMemPrefetchAsync(start, size, device, stream),
        Err(error) => status(Err(error)),
    }
}

#[unsafe(no_mangle)]
extern "C" fn cudaMemAdvise_v2(start: *const u8, size: usize, advice: u32, location: Location) -> Status {
    location
        .device()
        .map_or_else(|error| status(Err(error)), |device| cudaMemAdvise(start, size, advice, device))
}

#[unsafe(no_mangle)]
extern "C" fn cudaStreamAttachMemAsync(stream: Handle, start: *const u8, size: usize, flags: u32) -> Status {
    in_stream(stream, |context| {
        Error::InvalidValue.unless(matches!(flags, ATTACH_GLOBAL | ATTACH_HOST | ATTACH_SINGLE))?;
        check_hint(context, start, size, 0)
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaGetSymbolAddress(start: Out<*mut u8>, symbol: *const c_void) -> Status {
    answer(start, |context| Ok(context.symbol(symbol)?.0))
}

#[unsafe(no_mangle)]
extern "C" fn cudaGetSymbolSize(size: Out<usize>, symbol: *const c_void) -> Status {
    answer(size, |context| Ok(context.symbol(symbol)?.1))
}
