//! The functions of NVIDIA's driver that the device uses, found in its library at run time.
//!
//! The runtime exports functions of the same names, so none of these may be linked by name. Each is the
//! version that CUDA 12's `cuda.h` calls, and CUDA 11's drivers have them all.

use std::ffi::{CStr, c_char, c_void};

use crate::error::{Error, Result};
use crate::libc;

/// A context, module, function, stream or event.
pub type Handle = usize;
/// A `CUdevice`.
pub type Ordinal = i32;

/// A `CUresult`. It has the number of the runtime's error of the same meaning.
#[repr(transparent)]
#[derive(Clone, Copy)]
#[must_use]
pub struct Status(u32);

impl Status {
    pub fn check(self) -> Result {
        if self.0 == 0 { Ok(()) } else { Err(Error::from_code(self.0)) }
    }
}

pub const MAX_THREADS_PER_BLOCK: u32 = 1;
pub const CLOCK_RATE: u32 = 13;
pub const MULTIPROCESSOR_COUNT: u32 = 16;
pub const INTEGRATED: u32 = 18;
pub const COMPUTE_CAPABILITY_MAJOR: u32 = 75;
pub const MANAGED_MEMORY: u32 = 83;
pub const CONCURRENT_MANAGED_ACCESS: u32 = 89;
pub const CAN_USE_HOST_POINTER_FOR_REGISTERED_MEM: u32 = 91;
pub const MAX_SHARED_MEMORY_PER_BLOCK_OPTIN: u32 = 97;

pub const JIT_ERROR_LOG_BUFFER: u32 = 5;
pub const JIT_ERROR_LOG_BUFFER_SIZE_BYTES: u32 = 6;
pub const LIMIT_STACK_SIZE: u32 = 0;
pub const MEM_ATTACH_GLOBAL: u32 = 1;
/// `PORTABLE | DEVICEMAP`, both to allocate and to register.
pub const HOST_MEMORY_MAPPED: u32 = 3;
const MEMORYTYPE_UNIFIED: u32 = 4;

/// One side of a `CUDA_MEMCPY2D`.
#[repr(C)]
pub struct Rows {
    x: usize,
    y: usize,
    memory_type: u32,
    host: usize,
    device: *const u8,
    array: Handle,
    pitch: usize,
}

impl Rows {
    pub fn at(device: *const u8, pitch: usize) -> Rows {
        Rows { x: 0, y: 0, memory_type: MEMORYTYPE_UNIFIED, host: 0, device, array: 0, pitch }
    }
}

/// A `CUDA_MEMCPY2D`.
#[repr(C)]
pub struct Rectangle {
    pub from: Rows,
    pub to: Rows,
    pub width: usize,
    pub height: usize,
}

libc::library! {
    c"libcuda.so.1":
    init = c"cuInit"(u32) -> Status;
    error_name = c"cuGetErrorName"(Status, *mut *const c_char) -> Status;
    device_count = c"cuDeviceGetCount"(*mut i32) -> Status;
    device = c"cuDeviceGet"(*mut Ordinal, i32) -> Status;
    device_name = c"cuDeviceGetName"(*mut u8, i32, Ordinal) -> Status;
    device_uuid = c"cuDeviceGetUuid"(*mut [u8; 16], Ordinal) -> Status;
    device_memory = c"cuDeviceTotalMem_v2"(*mut usize, Ordinal) -> Status;
    device_attribute = c"cuDeviceGetAttribute"(*mut i32, u32, Ordinal) -> Status;

    retain_context = c"cuDevicePrimaryCtxRetain"(*mut Handle, Ordinal) -> Status;
    release_context = c"cuDevicePrimaryCtxRelease_v2"(Ordinal) -> Status;
    reset_context = c"cuDevicePrimaryCtxReset_v2"(Ordinal) -> Status;
    set_context = c"cuCtxSetCurrent"(Handle) -> Status;
    synchronize_context = c"cuCtxSynchronize"() -> Status;
    set_limit = c"cuCtxSetLimit"(u32, usize) -> Status;

    memory_info = c"cuMemGetInfo_v2"(*mut usize, *mut usize) -> Status;
    allocate = c"cuMemAlloc_v2"(*mut *mut u8, usize) -> Status;
    allocate_managed = c"cuMemAllocManaged"(*mut *mut u8, usize, u32) -> Status;
    allocate_host = c"cuMemHostAlloc"(*mut *mut u8, usize, u32) -> Status;
    free = c"cuMemFree_v2"(*mut u8) -> Status;
    free_host = c"cuMemFreeHost"(*mut u8) -> Status;
    register_host = c"cuMemHostRegister_v2"(*mut u8, usize, u32) -> Status;
    unregister_host = c"cuMemHostUnregister"(*mut u8) -> Status;
    prefetch = c"cuMemPrefetchAsync"(*const u8, usize, Ordinal, Handle) -> Status;
    advise = c"cuMemAdvise"(*const u8, usize, u32, Ordinal) -> Status;
    copy = c"cuMemcpyAsync"(*mut u8, *const u8, usize, Handle) -> Status;
    copy_rows = c"cuMemcpy2DAsync_v2"(*const Rectangle, Handle) -> Status;
    fill = c"cuMemsetD8Async"(*mut u8, u8, usize, Handle) -> Status;
    fill_rows = c"cuMemsetD2D8Async"(*mut u8, usize, u8, usize, usize, Handle) -> Status;

    load_module = c"cuModuleLoadDataEx"(*mut Handle, *const c_char, u32, *mut u32, *mut usize) -> Status;
    function = c"cuModuleGetFunction"(*mut Handle, Handle, *const c_char) -> Status;
    variable = c"cuModuleGetGlobal_v2"(*mut *mut u8, *mut usize, Handle, *const c_char) -> Status;
    function_attribute = c"cuFuncGetAttribute"(*mut i32, u32, Handle) -> Status;
    set_function_attribute = c"cuFuncSetAttribute"(Handle, u32, i32) -> Status;
    set_cache_config = c"cuFuncSetCacheConfig"(Handle, u32) -> Status;
    occupancy = c"cuOccupancyMaxActiveBlocksPerMultiprocessor"(*mut i32, Handle, i32, usize) -> Status;
    launch = c"cuLaunchKernel"
        (Handle, u32, u32, u32, u32, u32, u32, u32, Handle, *const *const u8, *mut *mut c_void) -> Status;
    launch_cooperatively = c"cuLaunchCooperativeKernel"
        (Handle, u32, u32, u32, u32, u32, u32, u32, Handle, *const *const u8) -> Status;
    call_host = c"cuLaunchHostFunc"(Handle, unsafe extern "C" fn(*mut c_void), *mut c_void) -> Status;

    create_stream = c"cuStreamCreateWithPriority"(*mut Handle, u32, i32) -> Status;
    destroy_stream = c"cuStreamDestroy_v2"(Handle) -> Status;
    synchronize_stream = c"cuStreamSynchronize"(Handle) -> Status;
    query_stream = c"cuStreamQuery"(Handle) -> Status;
    wait_event = c"cuStreamWaitEvent"(Handle, Handle, u32) -> Status;
    create_event = c"cuEventCreate"(*mut Handle, u32) -> Status;
    destroy_event = c"cuEventDestroy_v2"(Handle) -> Status;
    record_event = c"cuEventRecord"(Handle, Handle) -> Status;
    synchronize_event = c"cuEventSynchronize"(Handle) -> Status;
    query_event = c"cuEventQuery"(Handle) -> Status;
    elapsed_time = c"cuEventElapsedTime"(*mut f32, Handle, Handle) -> Status;
}

impl Functions {
    pub fn name_of(&self, status: Status) -> String {
        // SAFETY: it stores a pointer.
        match get(|name| unsafe { (self.error_name)(status, name) }) {
            // SAFETY: the driver's names are C strings that live for ever.
            Ok(name) if !name.is_null() => unsafe { CStr::from_ptr(name) }.to_string_lossy().into(),
            _ => format!("error {}", status.0),
        }
    }
}

/// Calls a function that stores its result through a pointer.
pub fn get<T: Default>(call: impl FnOnce(*mut T) -> Status) -> Result<T> {
    let mut value = T::default();
    call(&mut value).check().map(|()| value)
}
