//! An NVIDIA GPU behind its driver, which compiles each PTX module at its first use.
//!
//! The driver has streams, events and answers of its own, which the context imitates for other devices.
//! [`Cuda`] offers those beside the trait, whose work goes to the stream that was last chosen.

mod ffi;
mod kernels;
mod memory;
mod streams;

use std::collections::BTreeMap;
use std::ptr;
use std::sync::Arc;

use super::{Description, Device, Launch, Memory};
use crate::error::{Error, Result};
use crate::libc;
use crate::module::{Module, Variable};
use ffi::{Functions, Handle, Ordinal, get};
pub use streams::{Point, Wait};

/// A GPU that the driver lists.
#[derive(Clone, Copy)]
pub struct Gpu {
    driver: &'static Functions,
    ordinal: Ordinal,
}

pub struct Cuda {
    driver: &'static Functions,
    pub gpu: Gpu,
    description: Description,
    /// The primary context, which NVIDIA's own runtime and libraries use too; or why a reset has left none.
    context: Result<Handle>,
    /// Where work goes.
    stream: Handle,
    objects: Objects,
}

/// What lives in the driver's context, and ends with it.
#[derive(Default)]
struct Objects {
    /// By the address of their PTX. A refusal is kept, since compiling again would be slow.
    modules: BTreeMap<usize, Result<Handle>>,
    /// By kernel.
    entries: BTreeMap<usize, kernels::Entry>,
    /// The driver's streams and events, by the handles that programs know.
    handles: BTreeMap<usize, Arc<streams::Owned>>,
    /// What was last asked for each thread's stack.
    stack_bytes: usize,
}

/// Every GPU, or why the driver offers none. This loads it.
pub fn gpus() -> std::result::Result<Vec<Gpu>, (Error, String)> {
    let driver = ffi::functions().ok_or_else(|| {
        (Error::InsufficientDriver, "cannot load NVIDIA's driver, libcuda.so.1, of CUDA 11 or later".into())
    })?;
    // SAFETY: the only flags are 0.
    let status = unsafe { (driver.init)(0) };
    status.check().map_err(|_| {
        (Error::NoDevice, format!("NVIDIA's driver does not start: {}", driver.name_of(status)))
    })?;
    // SAFETY: the driver has started, and each call stores an `int`.
    let ordinals = unsafe {
        let count = get(|count| (driver.device_count)(count)).unwrap_or(0);
        (0..count).map_while(|index| get(|ordinal| (driver.device)(ordinal, index)).ok())
    };
    Ok(ordinals.map(|ordinal| Gpu { driver, ordinal }).collect())
}

impl Gpu {
    pub fn name(self) -> String {
        let mut name = [0; 256];
        // SAFETY: the length is the buffer's. A failure leaves the name empty.
        let _ = unsafe { (self.driver.device_name)(name.as_mut_ptr(), name.len() as i32, self.ordinal) };
        libc::text(&name)
    }

    pub fn uuid(self) -> Result<[u8; 16]> {
        // SAFETY: a `CUuuid` is 16 bytes.
        get(|uuid| unsafe { (self.driver.device_uuid)(uuid, self.ordinal) })
    }

    /// By `cudaDeviceAttr`, whose numbers are the driver's.
    pub fn attribute(self, attribute: u32) -> Result<i32> {
        // SAFETY: it stores an `int`.
        get(|value| unsafe { (self.driver.device_attribute)(value, attribute, self.ordinal) })
    }

    fn description(self) -> Result<Description> {
        Ok(Description {
            name: self.name(),
            has_compiler: false,
            // SAFETY: it stores a `size_t`.
            memory_bytes: get(|bytes| unsafe { (self.driver.device_memory)(bytes, self.ordinal) })?,
            processors: self.attribute(ffi::MULTIPROCESSOR_COUNT)? as u32,
            clock_khz: self.attribute(ffi::CLOCK_RATE)? as u32,
            max_block_threads: self.attribute(ffi::MAX_THREADS_PER_BLOCK)? as u32,
            max_shared_bytes: self.attribute(ffi::MAX_SHARED_MEMORY_PER_BLOCK_OPTIN)? as usize,
            shares_host_memory: self.attribute(ffi::INTEGRATED)? != 0,
            has_shared_memory: self.attribute(ffi::MANAGED_MEMORY)? != 0,
            reaches_host_memory: self.attribute(ffi::CAN_USE_HOST_POINTER_FOR_REGISTERED_MEM)? != 0,
        })
    }

    fn retain_context(self) -> Result<Handle> {
        let mut context = 0;
        // SAFETY: it stores a handle.
        let status = unsafe { (self.driver.retain_context)(&mut context, self.ordinal) };
        status.check().map(|()| context).map_err(|error| {
            error.because(format_args!("cannot open {}: {}", self.name(), self.driver.name_of(status)))
        })
    }
}

pub fn open(gpu: Gpu) -> Result<Box<dyn Device>> {
    let (description, context) = (gpu.description()?, gpu.retain_context()?);
    let objects = Objects::default();
    Ok(Box::new(Cuda { driver: gpu.driver, gpu, description, context: Ok(context), stream: 0, objects }))
}

impl Cuda {
    /// Readies the calling thread for the driver, and chooses the default stream. Any library in the
    /// process may have made another context current since the last call.
    pub fn enter(&mut self) -> Result {
        self.stream = 0;
        let context = self.context?;
        // SAFETY: the context is retained.
        unsafe { (self.driver.set_context)(context) }.check()
    }
}

impl Device for Cuda {
    fn description(&self) -> &Description {
        &self.description
    }

    fn as_cuda(&mut self) -> Option<&mut Cuda> {
        Some(self)
    }

    fn allocate(&mut self, size: usize, memory: Memory) -> Result<*mut u8> {
        // SAFETY: each stores an address.
        get(|start| unsafe {
            match memory {
                Memory::Device => (self.driver.allocate)(start, size),
                Memory::Managed => (self.driver.allocate_managed)(start, size, ffi::MEM_ATTACH_GLOBAL),
                Memory::Mapped | Memory::Host => {
                    (self.driver.allocate_host)(start, size, ffi::HOST_MEMORY_MAPPED)
                }
            }
        })
    }

    unsafe fn free(&mut self, start: *mut u8, memory: Memory) {
        let free = match memory {
            Memory::Device | Memory::Managed => self.driver.free,
            Memory::Mapped | Memory::Host => self.driver.free_host,
        };
        // SAFETY: the caller gives up an allocation of that kind. This fails only after a fault, and the reset
        // frees everything then.
        let _ = unsafe { free(start) };
    }

    unsafe fn copy(&mut self, to: *mut u8, from: *const u8, size: usize) -> Result {
        // SAFETY: the caller keeps both ranges valid until the copy is done, and the chosen stream is alive.
        unsafe { (self.driver.copy)(to, from, size, self.stream) }.check()
    }

    unsafe fn fill(&mut self, to: *mut u8, byte: u8, size: usize) -> Result {
        // SAFETY: the caller keeps the range valid until the fill is done, and the chosen stream is alive.
        unsafe { (self.driver.fill)(to, byte, size, self.stream) }.check()
    }

    fn load(&mut self, module: Module) -> Result<Vec<*mut u8>> {
        let ptx = module.ptx();
        let address = |variable: Variable| {
            let (handle, name) = (self.compile(ptx)?, variable.ptx_name());
            self.variable(handle, name).map_err(|error| match error {
                Error::SymbolNotFound => {
                    Error::InvalidSymbol.because(format_args!("the device code has no variable {name:?}"))
                }
                _ => error,
            })
        };
        module.variables().map(address).collect()
    }

    /// Starts a new context, since a fault spoils one for good.
    fn unload(&mut self) -> Result {
        let _no_thread_waits = streams::end_waits();
        (self.objects, self.stream) = (Objects::default(), 0);
        if self.context.is_ok() {
            // SAFETY: the context is retained, and no handle of it is left, here or in a `Wait`.
            unsafe {
                let _ = (self.driver.release_context)(self.gpu.ordinal);
                let _ = (self.driver.reset_context)(self.gpu.ordinal);
            }
        }
        self.context = self.gpu.retain_context();
        self.enter()
    }

    unsafe fn launch(&mut self, launch: &Launch, services: *mut u8) -> Result {
        let function = self.prepare(launch.kernel, services)?;
        let Launch { grid: [gx, gy, gz], block: [x, y, z], args, .. } = *launch;
        let (driver, stream, shared) = (self.driver, self.stream, launch.dynamic_shared_bytes as u32);
        // SAFETY: there is an argument for each parameter, and the driver copies them at once.
        let status = unsafe {
            match launch.is_cooperative {
                true => (driver.launch_cooperatively)(function, gx, gy, gz, x, y, z, shared, stream, args),
                false => {
                    (driver.launch)(function, gx, gy, gz, x, y, z, shared, stream, args, ptr::null_mut())
                }
            }
        };
        status.check().map_err(|error| {
            error.because(format_args!("cannot launch {}: {}", launch.kernel.name(), driver.name_of(status)))
        })
    }

    fn finish(&mut self) -> Result {
        // SAFETY: it takes nothing, and fails if no context is current.
        unsafe { (self.driver.synchronize_context)() }.check()
    }
}
