//! Finds the OpenCL devices that can run kernc's code, and asks what they offer.

use std::ffi::CString;
use std::path::{Path, PathBuf};
use std::{env, fs};

use super::ffi::{self, Functions, Handle};
use crate::device::{Description, MAX_BLOCK_THREADS, MAX_SHARED_BYTES};
use crate::libc;

/// A GPU driver opens one of these.
const GPU_NODES: [&str; 5] = ["/dev/dri", "/dev/kfd", "/dev/dxg", "/dev/mali0", "/dev/kgsl-3d0"];

/// Slow to load, and with no GPU that takes SPIR-V in their usual builds.
const DRIVERS_WITHOUT_GPU: [&str; 3] = ["libpocl", "libintelocl", "libnvidia-opencl"];

/// A device that is not open yet.
#[derive(Clone, Copy)]
pub struct Adapter {
    pub cl: &'static Functions,
    pub device: Handle,
}

/// Whether to look for a GPU at all. It loads no library, since that can take seconds.
pub fn may_have_gpu() -> bool {
    let may_drive_gpu = |library: &String| !DRIVERS_WITHOUT_GPU.iter().any(|name| library.contains(name));
    GPU_NODES.iter().any(|node| Path::new(node).exists()) && driver_libraries().iter().any(may_drive_gpu)
}

/// The libraries that an ICD loader would open.
fn driver_libraries() -> Vec<String> {
    let vendors = env::var_os("OCL_ICD_VENDORS").or_else(|| env::var_os("OPENCL_VENDOR_PATH"));
    let mut libraries = Vec::new();
    match fs::read_dir(vendors.as_ref().map_or_else(|| "/etc/OpenCL/vendors".into(), PathBuf::from)) {
        Ok(files) => libraries.extend(files.filter_map(|file| fs::read_to_string(file.ok()?.path()).ok())),
        // The variable may also name one driver.
        Err(_) => libraries.extend(vendors.and_then(|driver| driver.into_string().ok())),
    }
    if let Ok(listed) = env::var("OCL_ICD_FILENAMES") {
        libraries.extend(listed.split(':').map(String::from));
    }
    libraries
}

/// The devices that take SPIR-V and have shared virtual memory, in the loader's order.
pub fn adapters() -> Vec<Adapter> {
    let Some(cl) = ffi::functions() else { return Vec::new() };
    // SAFETY: `list` passes a buffer of the size that it states.
    let platforms = ffi::list(|size, items, needed| unsafe { (cl.get_platforms)(size, items, needed) });
    let devices = platforms.into_iter().flat_map(|platform| {
        // SAFETY: the platform is the loader's own, and `list` passes a buffer of the size that it states.
        ffi::list(|size, items, needed| unsafe {
            (cl.get_devices)(platform, ffi::DEVICE_TYPE_ALL, size, items, needed)
        })
    });
    devices.map(|device| Adapter { cl, device }).filter(Adapter::is_usable).collect()
}

impl Adapter {
    fn info(&self, name: u32) -> Vec<u8> {
        // SAFETY: `list` passes a buffer of the size that it states.
        ffi::list(|size, bytes, needed| unsafe {
            (self.cl.get_device_info)(self.device, name, size, bytes, needed)
        })
    }

    /// An unsigned answer of any width, or 0 if the driver has none.
    fn number(&self, name: u32) -> u64 {
        self.info(name).iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte))
    }

    fn is_usable(&self) -> bool {
        libc::text(&self.info(ffi::DEVICE_IL_VERSION)).contains("SPIR-V")
            && self.number(ffi::DEVICE_SVM_CAPABILITIES) != 0
    }

    pub fn is_gpu(&self) -> bool {
        self.number(ffi::DEVICE_TYPE) & ffi::DEVICE_TYPE_GPU != 0
    }

    pub fn name(&self) -> String {
        libc::text(&self.info(ffi::DEVICE_NAME))
    }

    pub fn description(&self) -> Description {
        let svm = self.number(ffi::DEVICE_SVM_CAPABILITIES);
        Description {
            name: self.name(),
            has_compiler: true,
            memory_bytes: self.number(ffi::DEVICE_GLOBAL_MEM_SIZE) as usize,
            processors: self.number(ffi::DEVICE_MAX_COMPUTE_UNITS) as u32,
            clock_khz: (self.number(ffi::DEVICE_MAX_CLOCK_FREQUENCY) as u32).saturating_mul(1000),
            max_block_threads: MAX_BLOCK_THREADS.min(self.number(ffi::DEVICE_MAX_WORK_GROUP_SIZE) as u32),
            max_shared_bytes: MAX_SHARED_BYTES.min(self.number(ffi::DEVICE_LOCAL_MEM_SIZE) as usize),
            shares_host_memory: self.number(ffi::DEVICE_HOST_UNIFIED_MEMORY) != 0,
            has_shared_memory: svm & ffi::SVM_FINE_GRAIN_BUFFER != 0,
            reaches_host_memory: svm & ffi::SVM_FINE_GRAIN_SYSTEM != 0,
        }
    }

    /// PoCL 7 repeats a load after a barrier instead of keeping its value, by when another thread may have
    /// stored a new one. And its default method for barriers fails on some branches around them, and takes
    /// some counters to be the same in all threads. Intel's driver for CPUs vectorizes some loops wrongly.
    /// Only these variables change that.
    pub fn avoid_driver_faults(&self) {
        let settings: &[_] = if libc::text(&self.info(ffi::DEVICE_VERSION)).contains("PoCL") {
            &[(c"POCL_PREGION_VALUE_REMAT", c"0"), (c"POCL_WORK_GROUP_METHOD", c"cbs")]
        } else if !self.is_gpu() {
            &[(c"CL_CONFIG_USE_VECTORIZER", c"false")]
        } else {
            &[]
        };
        for (name, value) in settings {
            // SAFETY: both are C strings. Like loading a driver, it must not race with another
            // thread's use of the environment.
            unsafe { libc::setenv(name.as_ptr(), value.as_ptr(), 0) };
        }
    }

    /// Intel's driver needs the language version even for SPIR-V, to link atomics on generic pointers.
    pub fn build_options(&self) -> CString {
        let is_version_2 = self.info(ffi::DEVICE_VERSION).starts_with(b"OpenCL 2.");
        let mut options = String::from(if is_version_2 { "-cl-std=CL2.0" } else { "-cl-std=CL3.0" });
        // CUDA rounds both correctly.
        if self.number(ffi::DEVICE_SINGLE_FP_CONFIG) & ffi::FP_CORRECTLY_ROUNDED_DIVIDE_SQRT != 0 {
            options.push_str(" -cl-fp32-correctly-rounded-divide-sqrt");
        }
        CString::new(options).unwrap_or_default()
    }
}
