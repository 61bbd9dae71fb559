//! The driver API, as `cuda.h` declares it. Each function is the runtime's twin, whose codes and
//! attributes have the same numbers. There is one context, which is always current.

use std::ffi::{CStr, c_char};

use super::device::{
    cudaDeviceCanAccessPeer, cudaDeviceSynchronize, cudaDriverGetVersion, cudaGetDeviceCount,
};
use super::event::{
    cudaEventCreateWithFlags, cudaEventDestroy, cudaEventElapsedTime, cudaEventRecord, cudaEventSynchronize,
};
use super::memory::{
    cudaFree, cudaFreeHost, cudaHostAlloc, cudaMalloc, cudaMallocManaged, cudaMallocPitch, cudaMemGetInfo,
};
use super::properties::cudaDeviceGetAttribute;
use super::stream::{cudaStreamCreateWithFlags, cudaStreamDestroy, cudaStreamSynchronize};
use super::transfer::cudaMemcpyAsync;
use super::{LAST_ERROR, Out, Status, answer, call, check_device, status, store};
use crate::context::{BLOCKING, Fill, Handle, Region};
use crate::error::{self, Error};

const CONTEXT: Handle = 1;
const COMPUTE_MAJOR: u32 = 75;

const NAMES: &[(Status, &CStr)] = &[
    (0, c"CUDA_SUCCESS"),
    (1, c"CUDA_ERROR_INVALID_VALUE"),
    (2, c"CUDA_ERROR_OUT_OF_MEMORY"),
    (3, c"CUDA_ERROR_NOT_INITIALIZED"),
    (4, c"CUDA_ERROR_DEINITIALIZED"),
    (46, c"CUDA_ERROR_DEVICE_UNAVAILABLE"),
    (100, c"CUDA_ERROR_NO_DEVICE"),
    (101, c"CUDA_ERROR_INVALID_DEVICE"),
    (200, c"CUDA_ERROR_INVALID_IMAGE"),
    (201, c"CUDA_ERROR_INVALID_CONTEXT"),
    (209, c"CUDA_ERROR_NO_BINARY_FOR_GPU"),
    (214, c"CUDA_ERROR_ECC_UNCORRECTABLE"),
    (218, c"CUDA_ERROR_INVALID_PTX"),
    (221, c"CUDA_ERROR_JIT_COMPILER_NOT_FOUND"),
    (222, c"CUDA_ERROR_UNSUPPORTED_PTX_VERSION"),
    (223, c"CUDA_ERROR_JIT_COMPILATION_DISABLED"),
    (301, c"CUDA_ERROR_FILE_NOT_FOUND"),
    (304, c"CUDA_ERROR_OPERATING_SYSTEM"),
    (400, c"CUDA_ERROR_INVALID_HANDLE"),
    (500, c"CUDA_ERROR_NOT_FOUND"),
    (600, c"CUDA_ERROR_NOT_READY"),
    (700, c"CUDA_ERROR_ILLEGAL_ADDRESS"),
    (701, c"CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES"),
    (702, c"CUDA_ERROR_LAUNCH_TIMEOUT"),
    (710, c"CUDA_ERROR_ASSERT"),
    (714, c"CUDA_ERROR_HARDWARE_STACK_ERROR"),
    (715, c"CUDA_ERROR_ILLEGAL_INSTRUCTION"),
    (716, c"CUDA_ERROR_MISALIGNED_ADDRESS"),
    (717, c"CUDA_ERROR_INVALID_ADDRESS_SPACE"),
    (718, c"CUDA_ERROR_INVALID_PC"),
    (719, c"CUDA_ERROR_LAUNCH_FAILED"),
    (720, c"CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE"),
    (800, c"CUDA_ERROR_NOT_PERMITTED"),
    (801, c"CUDA_ERROR_NOT_SUPPORTED"),
    (900, c"CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED"),
    (901, c"CUDA_ERROR_STREAM_CAPTURE_INVALIDATED"),
    (906, c"CUDA_ERROR_STREAM_CAPTURE_IMPLICIT"),
    (907, c"CUDA_ERROR_CAPTURED_EVENT"),
    (999, c"CUDA_ERROR_UNKNOWN"),
];

/// Gives what the runtime's `action` does in the driver's terms, with `cudaGetLastError` left as it was.
fn as_driver(action: impl FnOnce() -> Status) -> Status {
    let last = LAST_ERROR.get();
    let status = action();
    LAST_ERROR.set(last);
    // The driver has no codes of its own for a bad configuration, pitch, format, filter or function.
    if (Error::InvalidConfiguration as Status..=Error::InvalidNormSetting as Status).contains(&status) {
        Error::InvalidValue as Status
    } else if status == Error::InvalidDeviceFunction as Status {
        Error::InvalidResourceHandle as Status
    } else {
        status
    }
}

/// Defines each function as its expression.
macro_rules! driver {
    ($($name:ident($($arg:ident: $ty:ty),*) = $status:expr;)*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name($($arg: $ty),*) -> Status {
            crate::api::driver::as_driver(|| $status)
        }
    )*};
}

/// Defines the copy of each `cudaMemcpyKind`, without a stream and with one.
macro_rules! copies {
    ($($kind:literal $blocking:ident $in_stream:ident;)*) => {$(driver! {
        $in_stream(to: *mut u8, from: *mut u8, size: usize, stream: Handle) =
            // SAFETY: the program vouches for `size` bytes at both ends.
            unsafe { cudaMemcpyAsync(to, from, size, $kind, stream) };
        // SAFETY: CUDA asks the same of both functions' pointers.
        $blocking(to: *mut u8, from: *mut u8, size: usize) = unsafe { $in_stream(to, from, size, BLOCKING) };
    })*};
}

mod image;
mod module;

driver! {
    cuInit(flags: u32) = call(|_| Error::InvalidValue.unless(flags == 0));
    cuDriverGetVersion(version: Out<i32>) = cudaDriverGetVersion(version);
    cuGetErrorName(code: Status, name: Out<*const c_char>) =
        text(name, NAMES.iter().find(|known| known.0 == code).map(|known| known.1));
    cuGetErrorString(code: Status, string: Out<*const c_char>) = text(string, error::describe(code).map(|it| it.1));

    cuDeviceGet(device: Out<i32>, ordinal: i32) = answer(device, |_| check_device(ordinal).map(|()| ordinal));
    cuDeviceGetCount(count: Out<i32>) = cudaGetDeviceCount(count);
    // SAFETY: the program passes a buffer of `size` bytes.
    cuDeviceGetName(name: *mut u8, size: i32, device: i32) = unsafe { write_name(name, size, device) };
    cuDeviceTotalMem(bytes: Out<usize>, device: i32) =
        answer(bytes, |context| check_device(device).map(|()| context.description().memory_bytes));
    cuDeviceGetAttribute(value: Out<i32>, attribute: u32, device: i32) = cudaDeviceGetAttribute(value, attribute, device);
    cuDeviceComputeCapability(major: Out<i32>, minor: Out<i32>, device: i32) =
        cudaDeviceGetAttribute(major, COMPUTE_MAJOR, device).max(cudaDeviceGetAttribute(minor, COMPUTE_MAJOR + 1, device));
    cuDeviceCanAccessPeer(can: Out<i32>, device: i32, peer: i32) = cudaDeviceCanAccessPeer(can, device, peer);

    cuDevicePrimaryCtxRetain(context: Out<Handle>, device: i32) = answer(context, |_| check_device(device).map(|()| CONTEXT));
    cuDevicePrimaryCtxRelease(device: i32) = call(|_| check_device(device));
    cuCtxCreate(context: Out<Handle>, _flags: u32, device: i32) = answer(context, |_| check_device(device).map(|()| CONTEXT));
    cuCtxDestroy(context: Handle) = call(|open| check_context(context).and_then(|()| open.synchronize()));
    cuCtxPushCurrent(context: Handle) = call(|_| check_context(context));
    cuCtxPopCurrent(context: Out<Handle>) = call(|_| store(context, CONTEXT).or(Ok(())));
    cuCtxSetCurrent(context: Handle) = call(|_| if context == 0 { Ok(()) } else { check_context(context) });
    cuCtxGetCurrent(context: Out<Handle>) = answer(context, |_| Ok(CONTEXT));
    cuCtxGetDevice(device: Out<i32>) = answer(device, |_| Ok(0));
    cuCtxSynchronize() = cudaDeviceSynchronize();

    cuMemGetInfo(free: Out<usize>, total: Out<usize>) = cudaMemGetInfo(free, total);
    cuMemAlloc(start: Out<*mut u8>, size: usize) =
        if size == 0 { Error::InvalidValue as Status } else { cudaMalloc(start, size) };
    cuMemAllocManaged(start: Out<*mut u8>, size: usize, flags: u32) = cudaMallocManaged(start, size, flags);
    cuMemAllocPitch(start: Out<*mut u8>, pitch: Out<usize>, width: usize, height: usize, _element_bytes: u32) =
        cudaMallocPitch(start, pitch, width, height);
    cuMemAllocHost(start: Out<*mut u8>, size: usize) = cudaHostAlloc(start, size, 0);
    cuMemHostAlloc(start: Out<*mut u8>, size: usize, flags: u32) = cudaHostAlloc(start, size, flags);
    cuMemFree(start: *mut u8) = cudaFree(start);
    cuMemFreeHost(start: *mut u8) = cudaFreeHost(start);
    cuMemsetD8(to: *mut u8, value: u8, count: usize) = fill(to, value, count);
    cuMemsetD16(to: *mut u8, value: u16, count: usize) = fill(to, value, count);
    cuMemsetD32(to: *mut u8, value: u32, count: usize) = fill(to, value, count);

    cuStreamCreate(stream: Out<Handle>, flags: u32) = cudaStreamCreateWithFlags(stream, flags);
    cuStreamDestroy(stream: Handle) = cudaStreamDestroy(stream);
    cuStreamSynchronize(stream: Handle) = cudaStreamSynchronize(stream);
    cuEventCreate(event: Out<Handle>, flags: u32) = cudaEventCreateWithFlags(event, flags);
    cuEventDestroy(event: Handle) = cudaEventDestroy(event);
    cuEventRecord(event: Handle, stream: Handle) = cudaEventRecord(event, stream);
    cuEventSynchronize(event: Handle) = cudaEventSynchronize(event);
    cuEventElapsedTime(time: Out<f32>, start: Handle, end: Handle) = cudaEventElapsedTime(time, start, end);
}

copies! {
    1 cuMemcpyHtoD cuMemcpyHtoDAsync;
    2 cuMemcpyDtoH cuMemcpyDtoHAsync;
    3 cuMemcpyDtoD cuMemcpyDtoDAsync;
    4 cuMemcpy cuMemcpyAsync;
}

fn text(out: Out<*const c_char>, text: Option<&CStr>) -> Status {
    status(
        store(out, text.map_or(std::ptr::null(), CStr::as_ptr))
            .and(Error::InvalidValue.unless(text.is_some())),
    )
}

/// # Safety
/// `to` has room for `size` bytes.
unsafe fn write_name(to: *mut u8, size: i32, device: i32) -> Status {
    call(|context| {
        check_device(device).and(Error::InvalidValue.unless(!to.is_null() && size > 0))?;
        let name = &context.description().name;
        let length = name.len().min(size as usize - 1);
        // SAFETY: the name and its terminator take at most the caller's `size` bytes.
        unsafe {
            to.copy_from(name.as_ptr(), length);
            to.add(length).write(0);
        }
        Ok(())
    })
}

fn check_context(context: Handle) -> error::Result {
    Error::DeviceUninitialized.unless(context == CONTEXT)
}

fn fill<T: Into<u32>>(to: *mut u8, value: T, count: usize) -> Status {
    let size = count.saturating_mul(size_of::<T>());
    let fill = Fill {
        to: Region::rows(to, size),
        value: value.into(),
        element_bytes: size_of::<T>(),
        extent: [size, 1, 1],
    };
    call(|context| context.submit_fill(0, fill))
}
