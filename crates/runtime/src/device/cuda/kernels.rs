//! Has the driver compile PTX, and asks it about the kernels that come out.

use std::ffi::CStr;
use std::ptr;

use super::Cuda;
use super::ffi::{self, Handle, get};
use crate::device::Device;
use crate::error::{Error, Result};
use crate::module::Kernel;
use crate::{abi, buffer, libc};

const LOG_BYTES: usize = 16 << 10;

#[derive(Clone, Copy)]
pub(super) struct Entry {
    module: Handle,
    function: Handle,
    /// Whether its module has been told where the services are.
    has_services: bool,
}

/// Raises an older target to `sm_70`. For an older one the driver keeps a warp's threads from being scheduled
/// apart, and one that spins for another of its warp would hang.
fn target_volta(ptx: &mut [u8]) {
    let target = ptx.split_mut(|&byte| byte == b'\n').find(|line| line.starts_with(b".target sm_"));
    if let Some([.., b'_', major @ (b'5' | b'6'), minor]) = target {
        (*major, *minor) = (b'7', b'0');
    }
}

/// Gives variables the pointers that lead back to themselves, which no initializer in PTX can.
fn close_cycles(driver: &ffi::Functions, module: Handle) -> Result {
    // SAFETY: the module is loaded, and the name is a C string.
    let kernel = get(|kernel| unsafe { (driver.function)(kernel, module, abi::CYCLES_KERNEL.as_ptr()) });
    let Ok(kernel) = kernel else { return Ok(()) };
    // SAFETY: the kernel has no parameters.
    unsafe { (driver.launch)(kernel, 1, 1, 1, 1, 1, 1, 0, 0, ptr::null_mut(), ptr::null_mut()) }.check()?;
    // SAFETY: it takes nothing, and fails if no context is current.
    unsafe { (driver.synchronize_context)() }.check()
}

impl Cuda {
    pub(super) fn compile(&mut self, ptx: &'static CStr) -> Result<Handle> {
        let (driver, major) = (self.driver, self.gpu.attribute(ffi::COMPUTE_CAPABILITY_MAJOR)?);
        let compiled = *self.objects.modules.entry(ptx.as_ptr().addr()).or_insert_with(|| {
            let mut text = buffer::zeroed(ptx.count_bytes() + 1)?;
            text.copy_from_slice(ptx.to_bytes_with_nul());
            if major >= 7 {
                target_volta(&mut text);
            }
            let (mut module, mut log) = (0, vec![0u8; LOG_BYTES]);
            let mut options = [ffi::JIT_ERROR_LOG_BUFFER, ffi::JIT_ERROR_LOG_BUFFER_SIZE_BYTES];
            let mut values = [log.as_mut_ptr().expose_provenance(), log.len()];
            // SAFETY: each of the two options has its value, and the log has that size.
            let status = unsafe {
                (driver.load_module)(
                    &mut module,
                    text.as_ptr().cast(),
                    2,
                    options.as_mut_ptr(),
                    values.as_mut_ptr(),
                )
            };
            status.check().map_err(|error| {
                let (name, log) = (driver.name_of(status), libc::text(&log));
                error.because(
                    format!("NVIDIA's driver cannot build the device code: {name}\n{log}").trim_end(),
                )
            })?;
            close_cycles(driver, module).map(|()| module)
        });
        if compiled == Err(Error::MemoryAllocation) {
            self.objects.modules.remove(&ptx.as_ptr().addr());
        }
        compiled
    }

    pub(super) fn variable(&self, module: Handle, name: &CStr) -> Result<*mut u8> {
        // SAFETY: the module is loaded, and the size is optional.
        get(|start| unsafe { (self.driver.variable)(start, ptr::null_mut(), module, name.as_ptr()) })
    }

    fn entry(&mut self, kernel: Kernel) -> Result<Entry> {
        if let Some(&entry) = self.objects.entries.get(&kernel.id()) {
            return Ok(entry);
        }
        let name = kernel.name();
        if let Some(reason) = kernel.ptx_refusal() {
            let reason = format_args!("cannot run {name} on an NVIDIA GPU: {reason}");
            return Err(Error::NoKernelImageForDevice.because(reason));
        }
        let module = self.compile(kernel.ptx())?;
        let ptx_name = kernel.ptx_name().as_ptr();
        // SAFETY: the module is loaded, and the name is a C string.
        let function = get(|function| unsafe { (self.driver.function)(function, module, ptx_name) })
            .map_err(|error| error.because(format_args!("NVIDIA's driver cannot load {name}")))?;
        let entry = Entry { module, function, has_services: false };
        self.objects.entries.insert(kernel.id(), entry);
        Ok(entry)
    }

    /// The driver's function, ready to launch. The services never move once a kernel has had them.
    pub(super) fn prepare(&mut self, kernel: Kernel, services: *mut u8) -> Result<Handle> {
        let entry = self.entry(kernel)?;
        if !services.is_null() && !entry.has_services {
            // A kernel may need them only on other devices.
            if let Ok(pointer) = self.variable(entry.module, abi::SERVICES_POINTER) {
                // SAFETY: the variable is a pointer, and `services` outlives the wait.
                unsafe { self.copy(pointer, (&raw const services).cast(), size_of::<usize>()) }?;
                self.finish()?;
            }
            self.objects.entries.insert(kernel.id(), Entry { has_services: true, ..entry });
        }
        Ok(entry.function)
    }

    /// Compiles a kernel before its first launch would.
    pub fn preload(&mut self, kernel: Kernel) -> Result {
        self.entry(kernel).map(drop)
    }

    /// By `CUfunction_attribute`, whose numbers are those of `cudaFuncAttribute` too.
    pub fn kernel_attribute(&mut self, kernel: Kernel, attribute: u32) -> Result<i32> {
        let function = self.entry(kernel)?.function;
        // SAFETY: `entry` gives a function of a loaded module, and this stores an `int`.
        get(|value| unsafe { (self.driver.function_attribute)(value, attribute, function) })
    }

    pub fn set_kernel_attribute(&mut self, kernel: Kernel, attribute: u32, value: i32) -> Result {
        let function = self.entry(kernel)?.function;
        // SAFETY: `entry` gives a function of a loaded module, and the driver checks the numbers.
        unsafe { (self.driver.set_function_attribute)(function, attribute, value) }.check()
    }

    pub fn set_cache_config(&mut self, kernel: Kernel, config: u32) -> Result {
        let function = self.entry(kernel)?.function;
        // SAFETY: `entry` gives a function of a loaded module, and the driver checks the numbers.
        unsafe { (self.driver.set_cache_config)(function, config) }.check()
    }

    pub fn blocks_per_processor(&mut self, kernel: Kernel, threads: i32, shared_bytes: usize) -> Result<i32> {
        let function = self.entry(kernel)?.function;
        // SAFETY: `entry` gives a function of a loaded module, and this stores an `int`.
        get(|blocks| unsafe { (self.driver.occupancy)(blocks, function, threads, shared_bytes) })
    }

    /// The driver sets this much aside for every thread that the GPU can hold, and waits to do so.
    pub fn set_stack_bytes(&mut self, bytes: usize) -> Result {
        if bytes != self.objects.stack_bytes {
            // SAFETY: it takes only numbers.
            unsafe { (self.driver.set_limit)(ffi::LIMIT_STACK_SIZE, bytes) }.check()?;
            self.objects.stack_bytes = bytes;
        }
        Ok(())
    }
}
