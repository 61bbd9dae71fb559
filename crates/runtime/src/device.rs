//! What the runtime needs of a device, and which device a program gets.
//!
//! A device has one queue and runs it in order, unless it is [`Cuda`]. It checks no argument: the context
//! has done that.

mod cpu;
mod cuda;
mod opencl;

use std::env;

use crate::error::{Error, Result};
use crate::module::{Kernel, Module};
pub use cuda::{Cuda, Gpu, Point, Wait};

pub const MAX_BLOCK_THREADS: u32 = 1024;

/// The most shared memory that a block gets on any NVIDIA GPU.
const MAX_SHARED_BYTES: usize = 227 << 10;

pub struct Description {
    pub name: String,
    /// Whether a launch may run a compiler in this process, whose static objects `exit` destroys.
    pub has_compiler: bool,
    pub memory_bytes: usize,
    pub processors: u32,
    pub clock_khz: u32,
    pub max_block_threads: u32,
    pub max_shared_bytes: usize,
    pub shares_host_memory: bool,
    /// Whether [`Memory::Mapped`] and [`Memory::Managed`] exist.
    pub has_shared_memory: bool,
    /// Whether a kernel can use the program's own memory, once that is registered.
    pub reaches_host_memory: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Memory {
    /// Kernels use it.
    Device,
    /// Kernels and the host use it, at the same address.
    Mapped,
    /// The same, and the driver may move it to whichever uses it.
    Managed,
    /// The host uses it.
    Host,
}

pub struct Launch {
    pub kernel: Kernel,
    pub grid: [u32; 3],
    pub block: [u32; 3],
    pub dynamic_shared_bytes: usize,
    /// The address of each argument.
    pub args: *const *const u8,
    /// Whether its blocks may wait for each other.
    pub is_cooperative: bool,
}

impl Launch {
    /// A grid within CUDA's limits has under 2⁶³.
    pub fn blocks(&self) -> u64 {
        self.grid.iter().map(|&size| u64::from(size)).product()
    }

    pub fn block_threads(&self) -> usize {
        self.block.iter().map(|&size| size as usize).product()
    }
}

pub trait Device: Send {
    fn description(&self) -> &Description;

    /// For what only NVIDIA's driver does.
    fn as_cuda(&mut self) -> Option<&mut Cuda> {
        None
    }

    fn allocate(&mut self, size: usize, memory: Memory) -> Result<*mut u8>;

    /// # Safety
    /// `start` came from [`Device::allocate`] with `memory`, and no queued work uses it.
    unsafe fn free(&mut self, start: *mut u8, memory: Memory);

    /// # Safety
    /// Both ranges, on the host or the device, stay valid until [`Device::finish`].
    unsafe fn copy(&mut self, to: *mut u8, from: *const u8, size: usize) -> Result;

    /// # Safety
    /// The range is allocated, registered or a variable's, and stays valid until [`Device::finish`].
    unsafe fn fill(&mut self, to: *mut u8, byte: u8, size: usize) -> Result;

    /// Readies a module, with its variables at their first values, and gives their addresses.
    fn load(&mut self, module: Module) -> Result<Vec<*mut u8>>;

    /// Names the word that a thread sets when it fails an assertion, for a device on which that ends no others.
    ///
    /// # Safety
    /// It stays allocated until the next call of this, or of [`Device::unload`].
    unsafe fn watch_for_failure(&mut self, _word: *const u32) {}

    /// Forgets every loaded module.
    fn unload(&mut self) -> Result;

    /// # Safety
    /// The kernel's module is loaded, the shape is valid and the arguments suit the kernel, as do the
    /// [`Services`](crate::abi::Services) at `services`.
    unsafe fn launch(&mut self, launch: &Launch, services: *mut u8) -> Result;

    /// Waits for all queued work. After a failure the context gives it no more, until [`Device::unload`].
    fn finish(&mut self) -> Result;
}

/// A device that a compiled program can use on this machine.
pub struct DeviceInfo {
    pub name: String,
    /// The value of `KERNC_DEVICE` that picks it.
    pub selector: String,
    /// Whether a program takes it when `KERNC_DEVICE` is unset.
    pub is_default: bool,
}

/// Every device here. This loads the drivers.
pub fn devices() -> Vec<DeviceInfo> {
    let adapters = opencl::adapters();
    let gpu = if opencl::may_have_gpu() { first_gpu(&adapters) } else { None };
    let cpu = DeviceInfo { name: cpu::NAME.into(), selector: "cpu".into(), is_default: gpu.is_none() };
    let others = adapters.iter().enumerate().map(|(index, adapter)| DeviceInfo {
        name: adapter.name(),
        selector: format!("opencl:{index}"),
        is_default: gpu == Some(index),
    });
    // Never the default, until this device has run on hardware.
    let gpus = cuda::gpus().unwrap_or_default().into_iter().enumerate().map(|(index, gpu)| DeviceInfo {
        name: gpu.name(),
        selector: format!("cuda:{index}"),
        is_default: false,
    });
    [cpu].into_iter().chain(others).chain(gpus).collect()
}

fn first_gpu(adapters: &[opencl::Adapter]) -> Option<usize> {
    adapters.iter().position(opencl::Adapter::is_gpu)
}

/// Opens the device that `KERNC_DEVICE` names, or the default one.
pub fn open(prefers_cpu: bool) -> Result<Box<dyn Device>> {
    let selector = env::var_os("KERNC_DEVICE").unwrap_or_default();
    let selector = selector.to_string_lossy();
    let refuse = |error: Error, why: &str| error.because(format_args!("KERNC_DEVICE={selector}: {why}"));
    let missing = |why: &str| refuse(Error::NoDevice, why);
    let unknown = || missing("expected cpu, opencl[:N] or cuda[:N]");
    let (family, index) = match selector.split_once(':') {
        Some((family, index)) => (family, Some(index.parse::<usize>().map_err(|_| unknown())?)),
        None => (&*selector, None),
    };
    match (family, index) {
        ("", None) if prefers_cpu => Ok(cpu::open()),
        ("", None) => {
            let adapters = if opencl::may_have_gpu() { opencl::adapters() } else { Vec::new() };
            first_gpu(&adapters).map_or_else(|| Ok(cpu::open()), |gpu| opencl::open(adapters[gpu]))
        }
        ("cpu", None) => Ok(cpu::open()),
        ("opencl", _) => {
            let adapters = opencl::adapters();
            let adapter = adapters.get(index.or_else(|| first_gpu(&adapters)).unwrap_or(0));
            let found = adapters.len();
            opencl::open(*adapter.ok_or_else(|| {
                let advice = if found == 0 { "; install ocl-icd-libopencl1 and a driver" } else { "" };
                missing(&format!(
                    "no such device: found {found} with SPIR-V and shared virtual memory{advice}"
                ))
            })?)
        }
        ("cuda", _) => {
            let gpus = cuda::gpus().map_err(|(error, why)| refuse(error, &why))?;
            let gpu = gpus.get(index.unwrap_or(0));
            cuda::open(*gpu.ok_or_else(|| missing(&format!("no such device: found {}", gpus.len())))?)
        }
        _ => Err(unknown()),
    }
}
