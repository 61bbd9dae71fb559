//! The driver's functions that allocate, copy and fill.

use std::ptr;

use super::{Context, Handle, Out, Result, store, with_context};
use crate::machine::Fault;
use crate::memory::{Kind, Memory, TOTAL_BYTES};
use crate::{Code, misuse};

const MEMORYTYPE_HOST: u32 = 1;
const MEMORYTYPE_DEVICE: u32 = 2;
const MEMORYTYPE_UNIFIED: u32 = 4;
const CPU: i32 = -1;

/// One side of a `CUDA_MEMCPY2D`.
#[repr(C)]
struct Side {
    x_in_bytes: u64,
    y: u64,
    memory_type: u32,
    host: u64,
    device: u64,
    array: Handle,
    pitch: u64,
}

#[repr(C)]
struct Memcpy2D {
    source: Side,
    destination: Side,
    width_in_bytes: u64,
    height: u64,
}

impl Side {
    fn row(&self, row: u64) -> Result<u64> {
        let start = match self.memory_type {
            MEMORYTYPE_HOST => self.host,
            MEMORYTYPE_DEVICE | MEMORYTYPE_UNIFIED => self.device,
            _ => return Err(Code::InvalidValue),
        };
        Ok(start + (self.y + row) * self.pitch + self.x_in_bytes)
    }
}

fn locate(memory: &Memory, start: u64, size: u64) -> Option<*mut u8> {
    if memory.is_pageable(start) { Some(start as *mut u8) } else { memory.locate(start, size) }
}

impl Context {
    fn allocate(&mut self, start: Out<u64>, size: u64, kind: Kind) -> Result {
        Code::InvalidValue.unless(size > 0)?;
        store(start, self.memory.allocate(size, kind)?)
    }

    fn free(&mut self, start: u64, kinds: &[Kind]) -> Result {
        self.queue.finish_all(&self.memory)?;
        if self.memory.release(start, kinds) {
            Ok(())
        } else {
            misuse("memory is freed that is not of that kind")
        }
    }

    /// Pageable memory is read at once, or written before this returns. Any other waits its turn.
    ///
    /// # Safety
    /// A range in pageable memory is valid.
    unsafe fn copy(&mut self, to: u64, from: u64, size: u64, stream: Handle) -> Result {
        let source = locate(&self.memory, from, size).ok_or(Code::InvalidValue)?;
        locate(&self.memory, to, size).ok_or(Code::InvalidValue)?;
        let waits = self.memory.is_pageable(to);
        // SAFETY: the source is pageable, so the caller vouches for it.
        let staged = (self.memory.is_pageable(from) && !waits)
            .then(|| unsafe { std::slice::from_raw_parts(source, size as usize) }.to_vec());
        let ticket = self.submit(stream, move |memory| {
            let source = staged
                .as_ref()
                .map(|it| it.as_ptr())
                .or(locate(memory, from, size).map(|it| it.cast_const()));
            let (source, target) = source.zip(locate(memory, to, size)).ok_or_else(gone)?;
            // SAFETY: each range is staged or the driver's, or else pageable, and then the caller is still waiting.
            unsafe { ptr::copy(source, target, size as usize) };
            Ok(())
        })?;
        if waits { self.queue.finish([ticket].into(), &self.memory) } else { Ok(()) }
    }

    fn fill(&mut self, to: u64, byte: u8, size: u64, stream: Handle) -> Result {
        self.memory.locate(to, size).ok_or(Code::InvalidValue)?;
        let work = move |memory: &Memory| {
            // SAFETY: the range is the driver's.
            unsafe { memory.locate(to, size).ok_or_else(gone)?.write_bytes(byte, size as usize) };
            Ok(())
        };
        self.submit(stream, work).map(drop)
    }

    fn check_hint(&self, start: u64, size: u64, device: i32) -> Result {
        let managed = self.memory.region(start).filter(|region| region.kind == Kind::Managed);
        Code::InvalidValue
            .unless(size > 0 && managed.and_then(|region| region.locate(start, size)).is_some())?;
        Code::InvalidDevice.unless(matches!(device, CPU | 0))
    }
}

fn gone() -> Fault {
    Fault(Code::IllegalAddress, "queued work uses memory that is gone".into())
}

functions! {
    cuMemGetInfo_v2(free: Out<u64>, total: Out<u64>) in context {
        store(free, TOTAL_BYTES.saturating_sub(context.memory.bytes_used)).and(store(total, TOTAL_BYTES))
    }
    cuMemAlloc_v2(start: Out<u64>, size: u64) in context { context.allocate(start, size, Kind::Device) }
    cuMemAllocManaged(start: Out<u64>, size: u64, flags: u32) in context {
        Code::InvalidValue.unless(matches!(flags, 1 | 2))?;
        context.allocate(start, size, Kind::Managed)
    }
    cuMemHostAlloc(start: Out<u64>, size: u64, flags: u32) in context {
        Code::InvalidValue.unless(flags < 8)?;
        context.allocate(start, size, Kind::Pinned)
    }
    cuMemFree_v2(start: u64) in context { context.free(start, &[Kind::Device, Kind::Managed]) }
    cuMemFreeHost(start: u64) in context { context.free(start, &[Kind::Pinned]) }
    cuMemHostRegister_v2(start: u64, size: u64, flags: u32) in context {
        Code::InvalidValue.unless(flags < 16)?;
        context.memory.register(start, size)
    }
    cuMemHostUnregister(start: u64) in context {
        Code::NotRegistered.unless(context.memory.release(start, &[Kind::Registered]))
    }
    cuMemPrefetchAsync(start: u64, size: u64, device: i32, stream: Handle) in context {
        context.stream(stream);
        context.check_hint(start, size, device)
    }
    cuMemAdvise(start: u64, size: u64, advice: u32, device: i32) in context {
        Code::InvalidValue.unless(matches!(advice, 1..=6)).and(context.check_hint(start, size, device))
    }

    cuMemcpyAsync(to: u64, from: u64, size: u64, stream: Handle) in context {
        // SAFETY: the driver's API asks for `size` valid bytes at a pageable end.
        unsafe { context.copy(to, from, size, stream) }
    }
    cuMemcpy2DAsync_v2(copy: Option<&Memcpy2D>, stream: Handle) in context {
        let Memcpy2D { source, destination, width_in_bytes, height } = copy.ok_or(Code::InvalidValue)?;
        Code::InvalidValue.unless(*width_in_bytes <= source.pitch.min(destination.pitch))?;
        // SAFETY: the driver's API asks for valid rows at a pageable end.
        (0..*height).try_for_each(|row| unsafe { context.copy(destination.row(row)?, source.row(row)?, *width_in_bytes, stream) })
    }
    cuMemsetD8Async(to: u64, byte: u8, size: u64, stream: Handle) in context { context.fill(to, byte, size, stream) }
    cuMemsetD2D8Async(to: u64, pitch: u64, byte: u8, width: u64, height: u64, stream: Handle) in context {
        Code::InvalidValue.unless(width <= pitch)?;
        (0..height).try_for_each(|row| context.fill(to + row * pitch, byte, width, stream))
    }
}
