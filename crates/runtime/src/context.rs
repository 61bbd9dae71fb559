//! The state of a process's runtime, and CUDA's rules over whichever device is open.
//!
//! One lock guards it all, which [`with`] takes.

mod array;
mod capture;
mod executable;
mod exit;
mod graph;
mod launch;
mod library;
mod limits;
mod lock;
mod log;
mod managed;
mod memory;
mod nested;
mod occupancy;
mod pool;
mod quarantine;
mod registry;
mod sanitizer;
mod services;
mod stream;
mod texture;
mod transfer;
mod work;

use std::collections::BTreeMap;
use std::ffi::c_void;
use std::{env, mem};

use crate::device::{self, Cuda, Description, Device};
use crate::error::{Error, Result};
use crate::module::Module;
use crate::spare_memory;
pub use array::{Format, MAX_ARRAY_SIDE};
pub use launch::{DEFAULT_SHARED_BYTES, MAX_BLOCK_DIM, MAX_DYNAMIC_SHARED_MEMORY_SIZE, MAX_GRID_DIM};
pub use library::image_bytes;
pub use lock::{sticky_error, with, with_any};
pub use managed::register_managed;
pub use memory::{ALIGNMENT, Kind};
pub use occupancy::{BLOCKS_PER_PROCESSOR, WARP_SIZE};
pub use pool::{DEFAULT_POOL, Pool};
pub use registry::{kernel, register};
use stream::PER_THREAD_STREAM;
pub use stream::{BLOCKING, call_host, wait};
pub use texture::{MAX_LINEAR_TEXELS, Resource, Sampler};
pub use transfer::{Direction, Fill, Region, Side, Transfer};
pub use work::{Choice, HostCall, Work};

/// A stream, an event, or another object that programs know only by a pointer.
pub type Handle = usize;

pub struct Context {
    device: Box<dyn Device>,
    /// Never reused, so that a destroyed stream or event stays invalid.
    last_handle: Handle,
    pub state: State,
}

/// All that `cudaDeviceReset` discards.
pub struct State {
    /// The error that every call gives from now on.
    sticky: Option<Error>,
    allocations: memory::Allocations,
    /// The addresses of a module's variables, or why it did not load.
    modules: BTreeMap<usize, Result<Vec<usize>>>,
    libraries: library::Libraries,
    log: Option<log::Log>,
    queue: nested::Queue,
    services: services::Services,
    /// The flags of each stream.
    pub streams: BTreeMap<Handle, u32>,
    /// Hints that programs set and read back, by stream and `cudaStreamAttrID`.
    pub stream_attributes: BTreeMap<(Handle, u32), [i32; 16]>,
    pub events: BTreeMap<Handle, stream::Event>,
    pub captures: capture::Captures,
    pub graphs: graph::Graphs,
    pub pools: pool::Pools,
    arrays: array::Arrays,
    pub textures: texture::Textures,
    /// By kernel, where a program has set it.
    dynamic_shared_limits: BTreeMap<usize, usize>,
    pub limits: [usize; limits::DEFAULTS.len()],
    /// Hints that programs set and read back.
    pub device_flags: u32,
    pub cache_config: u32,
    pub bank_config: u32,
}

impl State {
    fn new() -> State {
        State {
            sticky: None,
            allocations: memory::Allocations::default(),
            modules: BTreeMap::new(),
            libraries: BTreeMap::new(),
            log: None,
            queue: nested::Queue::default(),
            services: services::Services::default(),
            streams: BTreeMap::new(),
            stream_attributes: BTreeMap::new(),
            events: BTreeMap::new(),
            captures: capture::Captures::default(),
            graphs: graph::Graphs::default(),
            pools: pool::Pools::default(),
            arrays: array::Arrays::default(),
            textures: texture::Textures::default(),
            dynamic_shared_limits: BTreeMap::new(),
            limits: limits::DEFAULTS,
            device_flags: 0,
            cache_config: 0,
            bank_config: 1,
        }
    }
}

impl Context {
    fn open() -> Result<Context> {
        spare_memory::hold()?;
        let device = device::open(sanitizer::is_on())?;
        let mut context = Context { device, last_handle: PER_THREAD_STREAM, state: State::new() };
        context.start()?;
        exit::arrange(&context);
        Ok(context)
    }

    pub fn description(&self) -> &Description {
        self.device.description()
    }

    pub fn new_handle(&mut self) -> Result<Handle> {
        spare_memory::hold()?;
        self.last_handle += 1;
        Ok(self.last_handle)
    }

    pub fn cuda(&mut self) -> Option<&mut Cuda> {
        self.device.as_cuda()
    }

    /// Does what no other device needs.
    pub fn on_cuda(&mut self, action: impl FnOnce(&mut Cuda) -> Result) -> Result {
        self.cuda().map_or(Ok(()), action)
    }

    /// Readies a new or a reset device.
    fn start(&mut self) -> Result {
        self.on_cuda(|cuda| {
            cuda.enter()?;
            managed::pin_all(cuda);
            if env::var_os("CUDA_MODULE_LOADING").is_some_and(|mode| mode == "EAGER") {
                for kernel in registry::kernels() {
                    // Only a launch of it has to fail.
                    let _ = cuda.preload(kernel);
                }
            }
            Ok(())
        })
    }

    /// Makes an error of the device's stick, and gives the one that has stuck.
    fn fail(&mut self, error: Error) -> Error {
        if self.state.sticky.is_none() {
            // There the log outlives a fault, and says whether that was an assertion.
            let logged = if self.cuda().is_some() { self.print_log().err() } else { None };
            self.state.sticky = logged;
        }
        *self.state.sticky.get_or_insert(error)
    }

    /// Waits for the device.
    pub fn finish(&mut self) -> Result {
        self.device.finish().map_err(|error| self.fail(error))
    }

    /// Waits for the device, and prints what its kernels have logged.
    pub fn synchronize(&mut self) -> Result {
        self.finish()?;
        self.print_log()
            .and_then(|()| self.check_services())
            .inspect_err(|&error| self.state.sticky = Some(error))
    }

    pub fn reset(&mut self) -> Result {
        // A reset is how a program recovers from an error.
        let _ = self.synchronize();
        mem::replace(&mut self.state, State::new()).allocations.release(&mut *self.device);
        self.device.unload().and_then(|()| self.start())
    }

    /// The addresses of a module's variables. The first use loads it.
    fn load(&mut self, module: Module) -> Result<&[usize]> {
        self.check_compiler()?;
        if !self.state.modules.contains_key(&module.id()) {
            let loaded = self.device.load(module).and_then(|starts| {
                for (variable, &start) in module.variables().zip(&starts) {
                    self.state.allocations.adopt(start, variable.size as usize, Kind::Variable);
                    if variable.name() == log::VARIABLE {
                        self.connect_log(start)?;
                    } else if variable.name() == nested::VARIABLE {
                        self.connect_queue(module, start)?;
                    } else if let Some(object) = managed::find(variable.shadow.addr()) {
                        self.connect_managed(start, object)?;
                    }
                }
                Ok(starts.into_iter().map(|start| start.expose_provenance()).collect())
            });
            // The program may free some and try again.
            Error::MemoryAllocation.unless(loaded != Err(Error::MemoryAllocation))?;
            self.state.modules.insert(module.id(), loaded);
        }
        self.state.modules[&module.id()].as_deref().map_err(|error| *error)
    }

    /// The device's address and the size of the variable whose shadow is `shadow`.
    pub fn symbol(&mut self, shadow: *const c_void) -> Result<(*mut u8, usize)> {
        let (module, index) = registry::variable(shadow)?;
        if let Some((start, size)) = managed::find(shadow.addr()) {
            return Ok((start as *mut u8, size));
        }
        let variable = module.variables().nth(index).ok_or(Error::InvalidSymbol)?;
        Ok((self.load(module)?[index] as *mut u8, variable.size as usize))
    }
}
