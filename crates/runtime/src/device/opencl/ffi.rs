//! The OpenCL functions that the device uses, found in the ICD loader at run time.

use std::ffi::c_char;

use crate::libc;

/// A platform, device, context, queue, program or kernel.
pub type Handle = usize;
pub type Status = i32;
/// A callback, a list of events or of properties: the device passes none.
pub type Unused = usize;

pub const MEM_OBJECT_ALLOCATION_FAILURE: Status = -4;
pub const OUT_OF_HOST_MEMORY: Status = -6;

pub const DEVICE_TYPE_GPU: u64 = 1 << 2;
pub const DEVICE_TYPE_ALL: u64 = 0xFFFF_FFFF;

pub const DEVICE_TYPE: u32 = 0x1000;
pub const DEVICE_MAX_COMPUTE_UNITS: u32 = 0x1002;
pub const DEVICE_MAX_WORK_GROUP_SIZE: u32 = 0x1004;
pub const DEVICE_MAX_CLOCK_FREQUENCY: u32 = 0x100C;
pub const DEVICE_SINGLE_FP_CONFIG: u32 = 0x101B;
pub const DEVICE_GLOBAL_MEM_SIZE: u32 = 0x101F;
pub const DEVICE_LOCAL_MEM_SIZE: u32 = 0x1023;
pub const DEVICE_NAME: u32 = 0x102B;
pub const DEVICE_VERSION: u32 = 0x102F;
pub const DEVICE_HOST_UNIFIED_MEMORY: u32 = 0x1035;
pub const DEVICE_SVM_CAPABILITIES: u32 = 0x1053;
pub const DEVICE_IL_VERSION: u32 = 0x105B;
pub const PROGRAM_BUILD_LOG: u32 = 0x1183;
pub const KERNEL_EXEC_INFO_SVM_PTRS: u32 = 0x11B6;

pub const FP_CORRECTLY_ROUNDED_DIVIDE_SQRT: u64 = 1 << 7;
pub const SVM_FINE_GRAIN_BUFFER: u64 = 1 << 1;
pub const SVM_FINE_GRAIN_SYSTEM: u64 = 1 << 2;
pub const MEM_READ_WRITE: u64 = 1;
pub const MEM_SVM_FINE_GRAIN_BUFFER: u64 = 1 << 10;

libc::library! {
    c"libOpenCL.so.1":
    get_platforms = c"clGetPlatformIDs"(u32, *mut Handle, *mut u32) -> Status;
    get_devices = c"clGetDeviceIDs"(Handle, u64, u32, *mut Handle, *mut u32) -> Status;
    get_device_info = c"clGetDeviceInfo"(Handle, u32, usize, *mut u8, *mut usize) -> Status;
    create_context = c"clCreateContext"(Unused, u32, *const Handle, Unused, Unused, *mut Status) -> Handle;
    create_queue = c"clCreateCommandQueueWithProperties"(Handle, Handle, Unused, *mut Status) -> Handle;
    create_program = c"clCreateProgramWithIL"(Handle, *const u32, usize, *mut Status) -> Handle;
    build_program = c"clBuildProgram"(Handle, u32, *const Handle, *const c_char, Unused, Unused) -> Status;
    get_build_info = c"clGetProgramBuildInfo"(Handle, Handle, u32, usize, *mut u8, *mut usize) -> Status;
    release_program = c"clReleaseProgram"(Handle) -> Status;
    create_kernel = c"clCreateKernel"(Handle, *const c_char, *mut Status) -> Handle;
    release_kernel = c"clReleaseKernel"(Handle) -> Status;
    set_arg = c"clSetKernelArg"(Handle, u32, usize, *const u8) -> Status;
    set_pointer_arg = c"clSetKernelArgSVMPointer"(Handle, u32, *const u8) -> Status;
    set_exec_info = c"clSetKernelExecInfo"(Handle, u32, usize, *const usize) -> Status;
    allocate = c"clSVMAlloc"(Handle, u64, usize, u32) -> *mut u8;
    free = c"clSVMFree"(Handle, *mut u8);
    copy = c"clEnqueueSVMMemcpy"(Handle, u32, *mut u8, *const u8, usize, u32, Unused, Unused) -> Status;
    fill = c"clEnqueueSVMMemFill"(Handle, *mut u8, *const u8, usize, usize, u32, Unused, Unused) -> Status;
    launch = c"clEnqueueNDRangeKernel"
        (Handle, Handle, u32, Unused, *const usize, *const usize, u32, Unused, Unused) -> Status;
    flush = c"clFlush"(Handle) -> Status;
    finish = c"clFinish"(Handle) -> Status;
}

/// Calls `query` for the size of its answer, then for the answer. Empty if it fails.
pub fn list<T: Clone + Default, Size: Copy + Default + TryInto<usize>>(
    query: impl Fn(Size, *mut T, *mut Size) -> Status,
) -> Vec<T> {
    let mut size = Size::default();
    if query(size, std::ptr::null_mut(), &mut size) != 0 {
        return Vec::new();
    }
    let mut items = vec![T::default(); size.try_into().unwrap_or(0)];
    if !items.is_empty() && query(size, items.as_mut_ptr(), std::ptr::null_mut()) != 0 {
        items.clear();
    }
    items
}
