//! The built-in device: the host's cores run the blocks, and a launch returns when they are done.

mod grid;
mod pool;
mod recovery;
mod snapshot;
mod stall;

use std::collections::BTreeMap;
use std::num::NonZero;
use std::{ptr, thread};

use super::{Description, Device, Launch, MAX_BLOCK_THREADS, MAX_SHARED_BYTES, Memory};
use crate::error::{Error, Result};
use crate::libc;
use crate::module::Module;
use pool::Pool;
use snapshot::Snapshot;

pub const NAME: &str = "kernc CPU device";

/// Large pages spare most page faults, and most misses of the TLB when a kernel walks down a column.
const HUGE_PAGE_BYTES: usize = 2 << 20;

struct Cpu {
    description: Description,
    pool: Pool,
    /// By module. The variables live in the program's own data, so a reset has to put them back.
    first_values: BTreeMap<usize, Snapshot>,
    /// What has ended a kernel. As on a GPU, a wait reports it, and not the launch.
    fault: Option<Error>,
    /// The address that [`Device::watch_for_failure`] gave, or 0.
    failure_word: usize,
}

pub fn open() -> Box<dyn Device> {
    let processors = thread::available_parallelism().map_or(1, NonZero::get);
    let description = Description {
        name: NAME.into(),
        has_compiler: false,
        memory_bytes: (libc::sysconf(libc::SC_PHYS_PAGES) * libc::sysconf(libc::SC_PAGESIZE)) as usize,
        processors: processors as u32,
        // The clock counts nanoseconds.
        clock_khz: 1_000_000,
        max_block_threads: MAX_BLOCK_THREADS,
        max_shared_bytes: MAX_SHARED_BYTES,
        shares_host_memory: true,
        has_shared_memory: true,
        reaches_host_memory: true,
    };
    recovery::catch_faults();
    Box::new(Cpu {
        description,
        pool: Pool::new(processors),
        first_values: BTreeMap::new(),
        fault: None,
        failure_word: 0,
    })
}

impl Device for Cpu {
    fn description(&self) -> &Description {
        &self.description
    }

    /// Fresh memory on a GPU is nearly always zero, and programs come to rely on that.
    fn allocate(&mut self, size: usize, _: Memory) -> Result<*mut u8> {
        let start = libc::allocate(size)?;
        let skipped = start.align_offset(HUGE_PAGE_BYTES);
        let huge_pages = size.saturating_sub(skipped) / HUGE_PAGE_BYTES;
        if huge_pages > 0 {
            // SAFETY: the range is inside the allocation, and the advice changes no byte.
            unsafe { libc::madvise(start.add(skipped), huge_pages * HUGE_PAGE_BYTES, libc::MADV_HUGEPAGE) };
        }
        Ok(start)
    }

    unsafe fn free(&mut self, start: *mut u8, _: Memory) {
        // SAFETY: the caller gives up what `allocate` had from the C library.
        unsafe { libc::free(start) }
    }

    unsafe fn copy(&mut self, to: *mut u8, from: *const u8, size: usize) -> Result {
        // SAFETY: the caller vouches for both ranges, which may overlap.
        unsafe { ptr::copy(from, to, size) };
        Ok(())
    }

    unsafe fn fill(&mut self, to: *mut u8, byte: u8, size: usize) -> Result {
        // SAFETY: the caller vouches for the range.
        unsafe { ptr::write_bytes(to, byte, size) };
        Ok(())
    }

    fn load(&mut self, module: Module) -> Result<Vec<*mut u8>> {
        match self.first_values.get(&module.id()) {
            Some(snapshot) => snapshot.restore(module),
            None => _ = self.first_values.insert(module.id(), Snapshot::take(module)?),
        }
        Ok(module.variables().map(|variable| variable.on_cpu).collect())
    }

    unsafe fn watch_for_failure(&mut self, word: *const u32) {
        self.failure_word = word.expose_provenance();
    }

    fn unload(&mut self) -> Result {
        self.failure_word = 0;
        Ok(())
    }

    unsafe fn launch(&mut self, launch: &Launch, services: *mut u8) -> Result {
        if let Some(reason) = launch.kernel.cpu_refusal() {
            let name = launch.kernel.name();
            let reason = format_args!("cannot launch {name} on the CPU device: {reason}");
            return Err(Error::NoKernelImageForDevice.because(reason));
        }
        if self.fault.is_none() {
            // SAFETY: the caller vouches for the arguments and the services, and has for the watched word.
            self.fault = unsafe { self.pool.run(launch, services, self.failure_word as *mut u32) }?;
        }
        Ok(())
    }

    fn finish(&mut self) -> Result {
        self.fault.take().map_or(Ok(()), Err)
    }
}
