//! The driver API's modules, and launching their kernels.

use std::ffi::{CStr, OsStr, c_char, c_void};
use std::fs;
use std::os::unix::ffi::OsStrExt;

use crate::api::function::{
    __kernc_best_block_size, cudaFuncSetAttribute, cudaFuncSetCacheConfig,
    cudaOccupancyMaxActiveBlocksPerMultiprocessor, kernel_attribute,
};
use crate::api::launch::{Dim3, cudaLaunchCooperativeKernel, cudaLaunchKernel};
use crate::api::{Out, Status, answer, call, status, store};
use crate::context::{self, Handle, image_bytes};
use crate::error::{Error, Result};

type Function = *const c_void;

/// The keys in `cuLaunchKernel`'s `extra`.
const END: usize = 0;
const BUFFER_POINTER: usize = 1;
const BUFFER_SIZE: usize = 2;

driver! {
    // SAFETY: the program passes null or a C string.
    cuModuleLoad(module: Out<Handle>, path: *const c_char) = answer(module, |context| context.load_library(&read(unsafe { name(path) }?)?));
    // SAFETY: the program passes null, a whole file or PTX's text.
    cuModuleLoadData(module: Out<Handle>, image: *const u8) = answer(module, |context| context.load_library(unsafe { image_bytes(image) }?));
    // SAFETY: CUDA asks the same of both functions' images.
    cuModuleLoadFatBinary(module: Out<Handle>, image: *const u8) = unsafe { cuModuleLoadData(module, image) };
    cuModuleUnload(module: Handle) = call(|context| context.unload_library(module));
    cuModuleGetFunction(function: Out<usize>, module: Handle, text: *const c_char) =
        // SAFETY: the program passes null or a C string.
        answer(function, |context| Ok(context.library_kernel(module, unsafe { name(text) }?)?.id()));
    cuModuleGetGlobal(start: Out<usize>, size: Out<usize>, module: Handle, text: *const c_char) = call(|context| {
        // SAFETY: the program passes null or a C string.
        let variable = context.library_variable(module, unsafe { name(text) }?)?;
        store(start, variable.0).or(store(size, variable.1))
    });

    cuFuncGetAttribute(value: Out<i32>, attribute: u32, function: Function) =
        answer(value, |context| kernel_attribute(context, function, attribute));
    cuFuncSetAttribute(function: Function, attribute: u32, value: i32) = cudaFuncSetAttribute(function, attribute, value);
    cuFuncSetCacheConfig(function: Function, config: u32) = cudaFuncSetCacheConfig(function, config);
    cuOccupancyMaxActiveBlocksPerMultiprocessor(blocks: Out<i32>, function: Function, threads: i32, shared_bytes: usize) =
        cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, function, threads, shared_bytes);
    cuOccupancyMaxPotentialBlockSize(
        blocks: Out<i32>, threads: Out<i32>, function: Function, shared_for: Option<extern "C" fn(i32) -> usize>,
        shared_bytes: usize, limit: i32
    ) = match shared_for {
        None => __kernc_best_block_size(blocks, threads, function, shared_bytes, limit),
        Some(shared_for) => match fitting_block(function, shared_for, limit) {
            Ok(size) => __kernc_best_block_size(blocks, threads, function, shared_for(size), size),
            Err(error) => status(Err(error)),
        },
    };

    cuLaunchKernel(
        function: Function, gx: u32, gy: u32, gz: u32, x: u32, y: u32, z: u32, shared_bytes: u32, stream: Handle,
        args: *const *const u8, extra: *const [usize; 2]
    ) =
        // SAFETY: the program passes null or a closed list.
        match unsafe { packed_arguments(function, extra) } {
            Err(error) => status(Err(error)),
            Ok(Some(_)) if !args.is_null() => status(Err(Error::InvalidValue)),
            Ok(packed) => {
                let args = packed.as_ref().map_or(args, Vec::as_ptr);
                // SAFETY: the program vouches for `args`, or for a buffer that has been found long enough.
                unsafe { cudaLaunchKernel(function, Dim3([gx, gy, gz]), Dim3([x, y, z]), args, shared_bytes as usize, stream) }
            }
        };
    cuLaunchCooperativeKernel(
        function: Function, gx: u32, gy: u32, gz: u32, x: u32, y: u32, z: u32, shared_bytes: u32, stream: Handle,
        args: *const *const u8
    ) =
        // SAFETY: the program passes a value for each parameter.
        unsafe { cudaLaunchCooperativeKernel(function, Dim3([gx, gy, gz]), Dim3([x, y, z]), args, shared_bytes as usize, stream) };
}

/// # Safety
/// `text` is null, or a C string that outlives the call.
unsafe fn name<'a>(text: *const c_char) -> Result<&'a [u8]> {
    Error::InvalidValue.unless(!text.is_null())?;
    // SAFETY: `text` is not null, so the caller vouches for the string.
    Ok(unsafe { CStr::from_ptr(text) }.to_bytes())
}

fn read(path: &[u8]) -> Result<Vec<u8>> {
    fs::read(OsStr::from_bytes(path)).map_err(|_| Error::FileNotFound)
}

/// The largest block, within `limit`, whose shared memory fits; else the smallest.
fn fitting_block(function: Function, shared_for: extern "C" fn(i32) -> usize, limit: i32) -> Result<i32> {
    let (sizes, room) = context::with(|context| {
        let kernel = context::kernel(function)?;
        Ok((context.block_sizes(kernel, limit), context.max_dynamic_shared_bytes(kernel)))
    })?;
    // The program's function runs without the lock.
    sizes
        .reduce(|larger, size| if shared_for(larger) <= room { larger } else { size })
        .ok_or(Error::InvalidValue)
}

/// The address of each argument in the buffer that `extra` names, if it names one.
///
/// # Safety
/// `extra` is null, or a list of keys and values that [`END`] closes.
unsafe fn packed_arguments(
    function: Function,
    mut extra: *const [usize; 2],
) -> Result<Option<Vec<*const u8>>> {
    let kernel = context::kernel(function).map_err(|_| Error::InvalidResourceHandle)?;
    let (mut buffer, mut size) = (None, 0);
    // SAFETY: each pair is read only after its key has been seen not to be `END`, and a size's value is its address.
    unsafe {
        while !extra.is_null() && *extra.cast::<usize>() != END {
            match *extra {
                [BUFFER_POINTER, start @ (1..)] => buffer = Some(start),
                // It should be a `size_t`, but programs pass an `int` too.
                [BUFFER_SIZE, address @ (1..)] => size = (address as *const u32).read_unaligned(),
                _ => return Err(Error::InvalidValue),
            }
            extra = extra.add(1);
        }
    }
    let Some(buffer) = buffer else { return Ok(None) };
    let mut end = 0u32;
    let addresses = kernel.params().iter().map(|param| {
        let start = end.next_multiple_of(param.align);
        end = start + param.size;
        (buffer + start as usize) as *const u8
    });
    let addresses = addresses.collect();
    Error::InvalidValue.unless(end <= size).map(|()| Some(addresses))
}
