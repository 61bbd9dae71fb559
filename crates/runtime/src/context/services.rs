//! Keeps the [`abi::Services`] that kernels share, and the memory that it points to: the call stacks and
//! the device heap. Each is made when the first kernel needs it.

use std::mem::offset_of;
use std::ops::Range;
use std::ptr;

use super::{Context, Kind, limits};
use crate::abi::{self, HEAP_UNIT};
use crate::device::{Launch, MAX_BLOCK_THREADS};
use crate::error::{Error, Result};

/// Frames are laid out unlike on NVIDIA's GPUs, so a stack is this many times what a program asks for.
const STACK_MARGIN: usize = 4;
const GPU_STACK_MARGIN: usize = 2;
const MIN_STACK_BYTES: usize = 8 << 10;
const STACK_ALIGN: usize = 128;
/// The most threads that a GPU's processor holds at once.
const THREADS_PER_PROCESSOR: usize = 2 * MAX_BLOCK_THREADS as usize;

#[derive(Default)]
pub struct Services {
    /// Of the device's copy, or 0.
    start: usize,
    /// The host's copy. Kernels change some of the device's fields.
    fields: abi::Services,
    may_have_failed: bool,
}

impl Services {
    /// The addresses from which kernels allocate.
    pub fn heap(&self) -> Range<usize> {
        let start = self.fields.heap as usize;
        start..if start == 0 { 0 } else { start + self.fields.heap_units as usize * HEAP_UNIT }
    }
}

impl Context {
    /// Provides what the kernel needs, and gives the device's address of it all.
    pub(super) fn services_for(&mut self, launch: &Launch) -> Result<*mut u8> {
        if launch.kernel.needs & abi::NEEDS_SERVICES == 0 {
            return Ok(ptr::null_mut());
        }
        if launch.kernel.needs & abi::NEEDS_STACKS != 0 {
            self.provide_stacks(launch)?;
        }
        if self.state.services.fields.heap == 0 {
            self.provide_heap()?;
        }
        self.state.services.may_have_failed = true;
        Ok(self.state.services.start as *mut u8)
    }

    /// Changes fields, once no kernel runs.
    fn change_services(&mut self, change: impl FnOnce(&mut abi::Services)) -> Result {
        self.check_services()?;
        if self.state.services.start == 0 {
            self.state.services.start =
                self.allocate_own(size_of::<abi::Services>(), Kind::Device)?.expose_provenance();
        }
        change(&mut self.state.services.fields);
        let Services { start, fields, .. } = self.state.services;
        // SAFETY: the allocation has the struct's size.
        unsafe { self.copy_now(start as *mut u8, (&raw const fields).cast(), size_of::<abi::Services>()) }
    }

    /// Waits for the kernels that use the services, and gives the failure that one has reported.
    pub(super) fn check_services(&mut self) -> Result {
        if std::mem::take(&mut self.state.services.may_have_failed) {
            let (mut fields, start) = (abi::Services::default(), self.state.services.start);
            // SAFETY: a kernel has had the services, which stay allocated until a reset. Any bytes are such a struct.
            unsafe {
                self.copy_now((&raw mut fields).cast(), start as *const u8, size_of::<abi::Services>())
            }?;
            self.state.services.fields = fields;
        }
        let failures = [
            (Error::IllegalAddress, "a thread has overflowed its stack; raise cudaLimitStackSize"),
            (Error::LaunchOutOfResources, "the device runs more threads at once than there are call stacks"),
            (
                Error::LaunchTimeout,
                "a thread has spun for too long, perhaps for a block that cannot start before it ends",
            ),
            (
                Error::IllegalInstruction,
                "a kernel has called through a pointer that is no device function of that type",
            ),
            (Error::LaunchFailure, "a kernel has freed what is not allocated; --sanitize finds the place"),
        ];
        let code = self.state.services.fields.failure;
        let Some((error, reason)) = failures.into_iter().find(|(error, _)| *error as u32 == code) else {
            return Ok(());
        };
        self.state.sticky = Some(error);
        Err(error.because(reason))
    }

    /// `size` bytes, of which the first `zeroed` are zero.
    fn allocate_zeroed(&mut self, size: usize, zeroed: usize) -> Result<u64> {
        let start = self.allocate_own(size, Kind::Device)?;
        // SAFETY: the range starts the allocation, and freeing that waits for the device.
        unsafe { self.device.fill(start, 0, zeroed) }?;
        Ok(start.expose_provenance() as u64)
    }

    fn provide_stacks(&mut self, launch: &Launch) -> Result {
        if self.cuda().is_some() {
            return self.size_gpu_stacks(self.state.limits[limits::STACK]);
        }
        let threads = launch.block_threads().saturating_mul(launch.blocks() as usize);
        let count = threads.min(self.description().processors as usize * THREADS_PER_PROCESSOR);
        // The odd step keeps the stacks' tops out of each other's cache sets.
        let bytes = (STACK_MARGIN * self.state.limits[limits::STACK])
            .max(MIN_STACK_BYTES)
            .next_multiple_of(STACK_ALIGN)
            | STACK_ALIGN;
        let old = self.state.services.fields;
        if old.stack_bytes == bytes as u64 && old.stack_count as usize >= count {
            return Ok(());
        }
        self.free_own(old.stacks_taken as usize)?;
        self.change_services(|fields| (fields.stacks_taken, fields.stack_count) = (0, 0))?;
        let flags = (4 * count).next_multiple_of(STACK_ALIGN);
        let start = self.allocate_zeroed(flags + count * bytes, flags).map_err(|error| {
            error.because(format_args!(
                "no memory for {count} call stacks of {bytes} bytes; lower cudaLimitStackSize"
            ))
        })?;
        self.change_services(|fields| {
            (fields.stacks_taken, fields.stacks) = (start, start + flags as u64);
            (fields.stack_count, fields.stack_bytes) = (count as u32, bytes as u64);
        })
    }

    /// An NVIDIA GPU has stacks of its own, for so many threads that a wide margin would fill its memory.
    pub(super) fn size_gpu_stacks(&mut self, limit: usize) -> Result {
        self.on_cuda(|cuda| {
            cuda.set_stack_bytes((GPU_STACK_MARGIN * limit).min(limits::MAX_STACK_BYTES))
                .or_else(|_| cuda.set_stack_bytes(limit))
        })
    }

    fn provide_heap(&mut self) -> Result {
        let words = self.state.limits[limits::HEAP].div_ceil(64 * HEAP_UNIT).max(1);
        let bitmap = (8 * words).next_multiple_of(HEAP_UNIT);
        let size = words.saturating_mul(64 * HEAP_UNIT).saturating_add(bitmap);
        let start = self.allocate_zeroed(size, bitmap)?;
        self.change_services(|fields| {
            (fields.heap_taken, fields.heap, fields.heap_units) =
                (start, start + bitmap as u64, 64 * words as u64);
        })
    }

    /// The next kernel that needs a heap gets a new one.
    pub(super) fn drop_heap(&mut self) -> Result {
        self.check_services()?;
        let abi::Services { heap_taken, heap_used, .. } = self.state.services.fields;
        if heap_used != 0 {
            return Err(Error::InvalidValue
                .because("cannot resize the device heap while kernels hold memory from it"));
        }
        self.free_own(heap_taken as usize)?;
        self.change_services(|fields| (fields.heap_taken, fields.heap) = (0, 0))
    }

    /// Runs `launch`, telling its kernel that the blocks may wait for each other.
    pub(super) fn cooperatively(&mut self, launch: impl FnOnce(&mut Context) -> Result) -> Result {
        self.change_services(|fields| (fields.is_cooperative, fields.arrived) = (1, 0))?;
        let launched = launch(self);
        let flag = (self.state.services.start + offset_of!(abi::Services, is_cooperative)) as *mut u8;
        self.state.services.fields.is_cooperative = 0;
        // SAFETY: the flag is a field of the services, which stay allocated until a reset.
        launched.and(unsafe { self.device.fill(flag, 0, size_of::<u32>()) })
    }
}
