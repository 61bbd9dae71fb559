//! A device behind an OpenCL driver. Its memory is shared virtual memory, so that programs can
//! store and offset pointers, and the driver builds each SPIR-V module at its first use.

mod adapter;
mod ffi;

use std::collections::BTreeMap;
use std::ffi::{CStr, CString};
use std::fmt::Display;
use std::ptr;

use super::{Description, Device, Launch, Memory};
use crate::error::{Error, Result};
use crate::module::{Kernel, Module};
use crate::{abi, libc};
pub use adapter::{Adapter, adapters, may_have_gpu};
use ffi::{Functions, Handle, Status};

/// OpenCL refuses a `local` argument of no size.
const MIN_DYNAMIC_SHARED_BYTES: usize = 16;

/// A fill that the driver cannot do copies this much at a time.
const FILL_BYTES: usize = 256 << 10;

struct OpenCl {
    cl: &'static Functions,
    adapter: Adapter,
    description: Description,
    context: Handle,
    queue: Handle,
    /// By the address of their SPIR-V.
    programs: BTreeMap<usize, Handle>,
    /// By kernel.
    entries: BTreeMap<usize, Entry>,
    /// The size of each allocation, by address.
    allocations: BTreeMap<usize, usize>,
    /// Counts the changes to `allocations`.
    revision: u64,
}

#[derive(Clone, Copy)]
struct Entry {
    handle: Handle,
    /// The revision of the allocations that the driver knows this kernel may reach.
    revision: u64,
}

fn check(status: Status, error: Error, doing: impl Display) -> Result {
    let error = match status {
        0 => return Ok(()),
        ffi::MEM_OBJECT_ALLOCATION_FAILURE | ffi::OUT_OF_HOST_MEMORY => Error::MemoryAllocation,
        _ => error,
    };
    Err(error.because(format_args!("cannot {doing}: the OpenCL driver gave error {status}")))
}

/// Calls a function that returns its status through a pointer.
fn create(error: Error, doing: impl Display, call: impl FnOnce(*mut Status) -> Handle) -> Result<Handle> {
    let mut status = 0;
    let handle = call(&mut status);
    check(status, error, doing).map(|()| handle)
}

pub fn open(adapter: Adapter) -> Result<Box<dyn Device>> {
    let Adapter { cl, device } = adapter;
    adapter.avoid_driver_faults();
    let error = Error::InitializationError;
    // SAFETY: the device is the driver's own.
    let context = create(error, "open the device", |status| unsafe {
        (cl.create_context)(0, 1, &device, 0, 0, status)
    })?;
    // SAFETY: the context holds the device.
    let queue =
        create(error, "create a queue", |status| unsafe { (cl.create_queue)(context, device, 0, status) })?;
    Ok(Box::new(OpenCl {
        cl,
        adapter,
        description: adapter.description(),
        context,
        queue,
        programs: BTreeMap::new(),
        entries: BTreeMap::new(),
        allocations: BTreeMap::new(),
        revision: 0,
    }))
}

impl OpenCl {
    /// The first use builds it.
    fn program(&mut self, spirv: &[u32]) -> Result<Handle> {
        if let Some(&program) = self.programs.get(&spirv.as_ptr().addr()) {
            return Ok(program);
        }
        let (cl, device) = (self.cl, self.adapter.device);
        // SAFETY: the length is that of the words.
        let program = create(Error::InvalidKernelImage, "load the device code", |status| unsafe {
            (cl.create_program)(self.context, spirv.as_ptr(), size_of_val(spirv), status)
        })?;
        let options = self.adapter.build_options();
        // SAFETY: the program is of this device's context.
        let status = unsafe { (cl.build_program)(program, 1, &device, options.as_ptr(), 0, 0) };
        if status == 0 {
            self.programs.insert(spirv.as_ptr().addr(), program);
            return Ok(program);
        }
        // SAFETY: `list` passes a buffer of the size that it states.
        let log = libc::text(&ffi::list(|size, bytes, needed| unsafe {
            (cl.get_build_info)(program, device, ffi::PROGRAM_BUILD_LOG, size, bytes, needed)
        }));
        // SAFETY: this was its only reference.
        unsafe { (cl.release_program)(program) };
        let reason = format_args!("the OpenCL driver cannot build the device code (error {status}):\n{log}");
        Err(Error::NoKernelImageForDevice.because(reason))
    }

    fn create_kernel(&self, program: Handle, name: &CStr, doing: impl Display) -> Result<Handle> {
        // SAFETY: the program is built, and the name is a C string.
        create(Error::InvalidDeviceFunction, doing, |status| unsafe {
            (self.cl.create_kernel)(program, name.as_ptr(), status)
        })
    }

    /// OpenCL has no call for this, so the module has a kernel that stores them.
    fn variable_addresses(&mut self, program: Handle, count: usize) -> Result<Vec<*mut u8>> {
        let (error, doing) = (Error::InvalidSymbol, "find the device's variables");
        let mut addresses = vec![ptr::null_mut::<u8>(); count];
        let size = size_of_val(&*addresses);
        let name = CString::new(abi::ADDRESS_KERNEL).unwrap_or_default();
        let buffer = self.allocate(size, Memory::Device)?;
        // SAFETY: the kernel fills the buffer, which is freed, like the kernel, once the queue is empty.
        unsafe {
            let stored = self.create_kernel(program, &name, doing).and_then(|kernel| {
                let queued = check((self.cl.set_pointer_arg)(kernel, 0, buffer), error, doing)
                    .and_then(|()| check(self.enqueue(kernel, [1; 3], [1; 3]), error, doing))
                    .and_then(|()| self.copy(addresses.as_mut_ptr().cast(), buffer, size));
                let finished = self.finish();
                (self.cl.release_kernel)(kernel);
                queued.and(finished)
            });
            self.free(buffer, Memory::Device);
            stored.map(|()| addresses)
        }
    }

    /// The driver's kernel, told of every allocation, since a pointer can hide in any argument or buffer.
    fn prepare(&mut self, kernel: Kernel, doing: impl Display) -> Result<Handle> {
        let Entry { handle, revision } = match self.entries.get(&kernel.id()) {
            Some(&entry) => entry,
            None => {
                let program = self.program(kernel.spirv())?;
                let handle = self.create_kernel(program, kernel.c_name(), &doing)?;
                *self.entries.entry(kernel.id()).or_insert(Entry { handle, revision: 0 })
            }
        };
        if revision != self.revision && !self.allocations.is_empty() {
            let starts: Vec<usize> = self.allocations.keys().copied().collect();
            let (name, size) = (ffi::KERNEL_EXEC_INFO_SVM_PTRS, size_of_val(&*starts));
            // SAFETY: each is a live allocation.
            let status = unsafe { (self.cl.set_exec_info)(handle, name, size, starts.as_ptr()) };
            check(status, Error::LaunchOutOfResources, doing)?;
            self.entries.insert(kernel.id(), Entry { handle, revision: self.revision });
        }
        Ok(handle)
    }

    /// # Safety
    /// The kernel's arguments are set.
    unsafe fn enqueue(&self, kernel: Handle, global: [usize; 3], local: [usize; 3]) -> Status {
        // SAFETY: the caller has set the arguments, and each size has three dimensions.
        unsafe { (self.cl.launch)(self.queue, kernel, 3, 0, global.as_ptr(), local.as_ptr(), 0, 0, 0) }
    }

    fn is_allocated(&self, address: usize) -> bool {
        self.allocations.range(..=address).next_back().is_some_and(|(start, size)| address - start < *size)
    }
}

impl Device for OpenCl {
    fn description(&self) -> &Description {
        &self.description
    }

    fn allocate(&mut self, size: usize, memory: Memory) -> Result<*mut u8> {
        let flags = match memory {
            Memory::Host => return libc::allocate(size),
            Memory::Device => ffi::MEM_READ_WRITE,
            Memory::Mapped | Memory::Managed => ffi::MEM_READ_WRITE | ffi::MEM_SVM_FINE_GRAIN_BUFFER,
        };
        // SAFETY: the context is open.
        let start = unsafe { (self.cl.allocate)(self.context, flags, size, 0) };
        Error::MemoryAllocation.unless(!start.is_null())?;
        self.allocations.insert(start.expose_provenance(), size);
        self.revision += 1;
        Ok(start)
    }

    unsafe fn free(&mut self, start: *mut u8, memory: Memory) {
        if memory == Memory::Host {
            // SAFETY: the caller gives up what `allocate` had from the C library.
            return unsafe { libc::free(start) };
        }
        self.allocations.remove(&start.addr());
        self.revision += 1;
        // SAFETY: the caller gives up an allocation of this context, which no queued work uses.
        unsafe { (self.cl.free)(self.context, start) }
    }

    unsafe fn copy(&mut self, to: *mut u8, from: *const u8, size: usize) -> Result {
        // SAFETY: the caller keeps both ranges valid until the queue is finished.
        let status = unsafe { (self.cl.copy)(self.queue, 0, to, from, size, 0, 0, 0) };
        check(status, Error::InvalidValue, "copy memory")
    }

    unsafe fn fill(&mut self, to: *mut u8, byte: u8, size: usize) -> Result {
        if !self.is_allocated(to.addr()) {
            // Drivers fill only what they allocated as shared virtual memory, unlike a variable or the host's.
            let bytes = vec![byte; size.min(FILL_BYTES)];
            // SAFETY: each piece is in the caller's range, and `bytes` outlives the wait below.
            let queued = (0..size).step_by(FILL_BYTES).try_for_each(|offset| unsafe {
                self.copy(to.wrapping_add(offset), bytes.as_ptr(), FILL_BYTES.min(size - offset))
            });
            return queued.and(self.finish());
        }
        // SAFETY: the caller keeps the range valid, and the driver copies the pattern before it returns.
        let status = unsafe { (self.cl.fill)(self.queue, to, &byte, 1, size, 0, 0, 0) };
        check(status, Error::InvalidValue, "fill memory")
    }

    fn load(&mut self, module: Module) -> Result<Vec<*mut u8>> {
        match module.variables().len() {
            0 => Ok(Vec::new()),
            count => self.program(module.spirv()).and_then(|program| self.variable_addresses(program, count)),
        }
    }

    fn unload(&mut self) -> Result {
        while let Some((_, entry)) = self.entries.pop_first() {
            // SAFETY: this was its only reference.
            unsafe { (self.cl.release_kernel)(entry.handle) };
        }
        while let Some((_, program)) = self.programs.pop_first() {
            // SAFETY: it has left the table, and its kernels are released.
            unsafe { (self.cl.release_program)(program) };
        }
        Ok(())
    }

    unsafe fn launch(&mut self, launch: &Launch, services: *mut u8) -> Result {
        let (cl, name) = (self.cl, launch.kernel.name());
        let doing = format_args!("launch {name}");
        if let Some(reason) = launch.kernel.spirv_refusal() {
            return Err(
                Error::NoKernelImageForDevice.because(format_args!("cannot {doing} on OpenCL: {reason}"))
            );
        }
        let kernel = self.prepare(launch.kernel, doing)?;
        let checked = |status, index: usize| {
            check(status, Error::InvalidValue, format_args!("pass argument {} to {name}", index + 1))
        };
        let params = launch.kernel.params();
        let threads = launch.block_threads();
        let [x, y, z] = launch.grid.map(|size| size as usize);
        // SAFETY: there is an argument of each parameter's size, and the driver copies them at once.
        unsafe {
            let set =
                |index: usize, size, value| checked((cl.set_arg)(kernel, index as u32, size, value), index);
            for (index, param) in params.iter().enumerate() {
                let value = *launch.args.add(index);
                if param.is_pointer == 0 {
                    set(index, param.size as usize, value)?;
                } else {
                    let pointer = value.cast::<*const u8>().read_unaligned();
                    checked((cl.set_pointer_arg)(kernel, index as u32, pointer), index)?;
                }
            }
            set(params.len(), launch.dynamic_shared_bytes.max(MIN_DYNAMIC_SHARED_BYTES), ptr::null())?;
            for (axis, size) in launch.block.iter().enumerate() {
                set(params.len() + 1 + axis, size_of::<u32>(), ptr::from_ref(size).cast())?;
            }
            let last = params.len() + 1 + launch.block.len();
            checked((cl.set_pointer_arg)(kernel, last as u32, services), last)?;
            let status = self.enqueue(kernel, [x * threads, y, z], [threads, 1, 1]);
            check(status, Error::LaunchOutOfResources, doing)?;
            check((cl.flush)(self.queue), Error::LaunchFailure, doing)
        }
    }

    fn finish(&mut self) -> Result {
        // SAFETY: the queue is open.
        check(unsafe { (self.cl.finish)(self.queue) }, Error::LaunchFailure, "finish the device's work")
    }
}
