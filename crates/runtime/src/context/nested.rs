//! Launches from a kernel, which `kernc/cuda_nested.h` appends to a queue. CUDA promises only that they
//! end before their parent counts as ended, so the host runs them after it.
//!
//! The queue is a [`Header`], then entries. Each is a [`Shape`] and 8-byte words: their count, the
//! kernel's name as a C string, and the arguments, each of which starts a word.

use std::collections::BTreeMap;
use std::ffi::CStr;

use super::{Context, Kind, Work, limits};
use crate::buffer;
use crate::device::Launch;
use crate::error::{Error, Result};
use crate::module::Module;

/// The pointer to the queue, in each module that launches.
pub const VARIABLE: &CStr = c"__kernc_device_queue";

/// As many bytes as a kernel's parameters may have.
const BYTES_PER_LAUNCH: usize = 4096;
/// The limit counts as no less than CUDA's default, and no more than this.
const MAX_LAUNCHES: usize = 1 << 16;
const WORD: usize = 8;
const TAIL_STREAM: usize = 3;

#[derive(Default)]
pub struct Queue {
    start: usize,
    capacity: usize,
    /// The address of each module's [`VARIABLE`], by module.
    variables: BTreeMap<usize, usize>,
}

/// Both count bytes after it. More may be claimed than there are.
#[repr(C)]
#[derive(Default)]
struct Header {
    used: usize,
    capacity: usize,
}

#[repr(C)]
struct Shape {
    grid: [u32; 3],
    block: [u32; 3],
    shared_bytes: usize,
    stream: usize,
}

impl Context {
    pub(super) fn connect_queue(&mut self, module: Module, variable: *mut u8) -> Result {
        if self.state.queue.start == 0 {
            self.new_queue(self.state.limits[limits::PENDING_LAUNCHES])?;
        }
        self.state.queue.variables.insert(module.id(), variable.expose_provenance());
        self.store_address(variable, self.state.queue.start)
    }

    fn new_queue(&mut self, launches: usize) -> Result {
        let least = limits::DEFAULTS[limits::PENDING_LAUNCHES];
        let capacity = launches.clamp(least, MAX_LAUNCHES) * BYTES_PER_LAUNCH;
        let start = self.allocate_own(size_of::<Header>() + capacity, Kind::Device)?.expose_provenance();
        (self.state.queue.start, self.state.queue.capacity) = (start, capacity);
        self.clear_queue()
    }

    /// Puts another queue in its place, if there is one yet. Every launch leaves it empty.
    pub(super) fn resize_queue(&mut self, launches: usize) -> Result {
        let old = self.state.queue.start;
        if old == 0 {
            return Ok(());
        }
        self.new_queue(launches)?;
        for variable in self.state.queue.variables.clone().into_values() {
            self.store_address(variable as *mut u8, self.state.queue.start)?;
        }
        self.free_own(old)
    }

    /// Runs what the last kernel of `module` has launched. Each child's own children come before its
    /// successor, which may be in its stream.
    pub(super) fn run_children(&mut self, module: Module) -> Result {
        if !self.state.queue.variables.contains_key(&module.id()) {
            return Ok(());
        }
        let mut pending = self.take_children(module)?;
        while let Some(child) = pending.pop() {
            if let Work::Launch(saved) = child {
                // SAFETY: the compiler packed the arguments for this kernel.
                unsafe { self.launch_alone(&saved.launch) }?;
                pending.extend(self.take_children(module)?);
            }
        }
        Ok(())
    }

    /// Empties the queue, and gives its launches with the first to run last.
    fn take_children(&mut self, module: Module) -> Result<Vec<Work>> {
        let (Queue { start, capacity, .. }, mut header) = (&self.state.queue, Header::default());
        let (start, capacity) = (*start as *const u8, *capacity);
        // SAFETY: the queue starts with a header.
        unsafe { self.copy_now((&raw mut header).cast(), start, size_of::<Header>()) }?;
        if header.used == 0 {
            return Ok(Vec::new());
        }
        self.clear_queue()?;
        if header.used > capacity {
            let reason = "a kernel has launched too many others; raise cudaLimitDevRuntimePendingLaunchCount";
            self.state.sticky = Some(Error::LaunchPendingCountExceeded);
            return Err(Error::LaunchPendingCountExceeded.because(reason));
        }
        let mut bytes = buffer::zeroed(header.used)?;
        // SAFETY: the queue holds that many after its header.
        unsafe { self.copy_now(bytes.as_mut_ptr(), start.wrapping_add(size_of::<Header>()), bytes.len()) }?;
        let (mut rest, mut children) = (&bytes[..], Vec::new());
        while !rest.is_empty() {
            let (stream, launch, _addresses) = next_entry(module, &mut rest).ok_or_else(|| {
                Error::InvalidDeviceFunction
                    .because("a kernel has launched one from another file; compile with -dc")
            })?;
            // A refused launch is no error of its parent's, and the reason is printed.
            // SAFETY: each argument has its parameter's size.
            children.extend(unsafe { self.save_launch(&launch) }.map(|work| (stream, work)));
        }
        children.sort_by_key(|&(stream, _)| stream == TAIL_STREAM);
        Ok(children.into_iter().rev().map(|(_, work)| work).collect())
    }

    fn clear_queue(&mut self) -> Result {
        let header = Header { used: 0, capacity: self.state.queue.capacity };
        // SAFETY: the queue starts with a header.
        unsafe {
            self.copy_now(self.state.queue.start as *mut u8, (&raw const header).cast(), size_of::<Header>())
        }
    }
}

/// An entry's stream and launch, and the addresses of its arguments, which the launch points to.
fn next_entry(module: Module, rest: &mut &[u8]) -> Option<(usize, Launch, Vec<*const u8>)> {
    // SAFETY: the bytes are enough, and any bytes are a shape.
    let shape = unsafe { rest.split_off(..size_of::<Shape>())?.as_ptr().cast::<Shape>().read_unaligned() };
    let size = usize::from_le_bytes(*rest.first_chunk()?).checked_mul(WORD)?;
    let mut words = rest.split_off(..size)?.get(WORD..)?;
    let name = CStr::from_bytes_until_nul(words).ok()?.to_string_lossy();
    let kernel = module.kernels().find(|kernel| kernel.name() == name)?;
    let mut next = |size: usize| Some(words.split_off(..size.next_multiple_of(WORD))?.as_ptr());
    next(name.len() + 1)?;
    let addresses: Vec<_> =
        kernel.params().iter().map(|param| next(param.size as usize)).collect::<Option<_>>()?;
    let Shape { grid, block, shared_bytes, stream } = shape;
    let launch = Launch {
        kernel,
        grid,
        block,
        dynamic_shared_bytes: shared_bytes,
        args: addresses.as_ptr(),
        is_cooperative: false,
    };
    Some((stream, launch, addresses))
}
