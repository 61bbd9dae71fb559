//! The driver's functions that load modules, describe their kernels and launch them.

use std::ffi::{CStr, c_char};
use std::slice;
use std::sync::Arc;

use super::{
    COMPUTE_CAPABILITY, Context, DEFAULT_SHARED_BYTES, EPOCH, Handle, MAX_SHARED_BYTES, MAX_THREADS, Out,
    Result, object, store, with_context,
};
use crate::machine::{Grid, Kernel, volume};
use crate::ptx::{self, Slot};
use crate::{Code, misuse};

const JIT_ERROR_LOG_BUFFER: u32 = 5;
const JIT_ERROR_LOG_BUFFER_SIZE_BYTES: u32 = 6;
const MAX_DYNAMIC_SHARED_SIZE_BYTES: u32 = 8;
const PREFERRED_SHARED_MEMORY_CARVEOUT: u32 = 9;
const MAX_GRID: [u32; 3] = [i32::MAX as u32, 65535, 65535];
const MAX_BLOCK: [u32; 3] = [1024, 1024, 64];

pub struct Function {
    kernel: Arc<Kernel>,
    max_dynamic_shared_bytes: u64,
    carveout: i32,
}

impl Function {
    fn max_threads(&self) -> u64 {
        self.kernel.function().max_threads.map_or(MAX_THREADS, |bound| bound.min(MAX_THREADS))
    }

    /// By `CUfunction_attribute`.
    fn attribute(&self, attribute: u32) -> Option<i32> {
        Some(match attribute {
            0 => self.max_threads() as i32,
            1 => self.kernel.static_shared_bytes as i32,
            2 => self.kernel.module.bank_bytes as i32,
            3 => self.kernel.function().local_bytes as i32,
            4 => 32,
            5 => self.kernel.module.target,
            6 => COMPUTE_CAPABILITY,
            7 => 0,
            MAX_DYNAMIC_SHARED_SIZE_BYTES => self.max_dynamic_shared_bytes as i32,
            PREFERRED_SHARED_MEMORY_CARVEOUT => self.carveout,
            _ => return None,
        })
    }
}

struct Launch {
    function: Handle,
    blocks: [u32; 3],
    threads: [u32; 3],
    shared_bytes: u32,
    stream: Handle,
    args: *const *const u8,
}

impl Context {
    /// # Safety
    /// There is an argument for each of the kernel's parameters.
    unsafe fn launch(&mut self, launch: Launch, is_cooperative: bool) -> Result {
        let Launch { blocks, threads, args, .. } = launch;
        let (function, dynamic_shared_bytes) =
            (object(&mut self.functions, launch.function), launch.shared_bytes.into());
        let fits = |sides: [u32; 3], limits: [u32; 3]| {
            sides.iter().zip(limits).all(|(side, limit)| (1..=limit).contains(side))
        };
        Code::InvalidValue.unless(fits(blocks, MAX_GRID) && fits(threads, MAX_BLOCK))?;
        Code::InvalidValue.unless(volume(threads) <= function.max_threads())?;
        Code::InvalidValue.unless(dynamic_shared_bytes <= function.max_dynamic_shared_bytes)?;
        let mut params = Vec::new();
        for (index, &slot) in function.kernel.function().params.iter().enumerate() {
            let Slot::Bytes { offset, size } = slot else {
                unreachable!("a kernel's parameters are in memory")
            };
            Code::InvalidValue.unless(!args.is_null())?;
            params.resize(offset as usize, 0);
            // SAFETY: the caller has an argument for this parameter, and so of its size.
            params.extend(unsafe { slice::from_raw_parts(*args.add(index), size as usize) });
        }
        let (kernel, stack_limit) = (Arc::clone(&function.kernel), self.stack_limit);
        let grid = Grid { kernel, blocks, threads, dynamic_shared_bytes, params, stack_limit };
        Code::CooperativeLaunchTooLarge
            .unless(!is_cooperative || volume(blocks) <= grid.most_resident_blocks())?;
        self.submit(launch.stream, move |memory| grid.run(memory, *EPOCH)).map(drop)
    }

    /// # Safety
    /// `image` is a C string.
    unsafe fn load(&mut self, image: *const c_char) -> std::result::Result<Handle, String> {
        // SAFETY: the caller vouches for the string.
        let module = ptx::parse(&unsafe { CStr::from_ptr(image) }.to_string_lossy(), &mut self.memory)?;
        if module.target > COMPUTE_CAPABILITY {
            return Err(format!("sm_{} is newer than this GPU", module.target));
        }
        let handle = self.new_handle();
        self.modules.insert(handle, Arc::new(module));
        Ok(handle)
    }
}

functions! {
    cuModuleLoadDataEx(module: Out<Handle>, image: *const c_char, count: u32, options: *const u32, values: *const usize) in context {
        // SAFETY: there are `count` of each.
        let option = |wanted| (0..count as usize).find_map(|at| unsafe { (*options.add(at) == wanted).then(|| *values.add(at)) });
        // SAFETY: PTX is a C string.
        let loaded = unsafe { context.load(image) }.map_err(|problem| {
            if let (Some(log), Some(room @ 1..)) = (option(JIT_ERROR_LOG_BUFFER), option(JIT_ERROR_LOG_BUFFER_SIZE_BYTES)) {
                let text = [&problem.as_bytes()[..problem.len().min(room - 1)], &[0]].concat();
                // SAFETY: the log has that much room.
                unsafe { (log as *mut u8).copy_from(text.as_ptr(), text.len()) };
            }
            Code::InvalidPtx
        });
        store(module, loaded?)
    }
    cuModuleGetGlobal_v2(start: Out<u64>, size: Out<u64>, module: Handle, name: *const c_char) in context {
        // SAFETY: the name is a C string.
        let name = unsafe { CStr::from_ptr(name) }.to_string_lossy();
        let variable = *object(&mut context.modules, module).variables.get(&*name).ok_or(Code::NotFound)?;
        store(start, variable.0).or(store(size, variable.1))
    }
    cuModuleGetFunction(function: Out<Handle>, module: Handle, name: *const c_char) in context {
        // SAFETY: the name is a C string.
        let (module, name) = (object(&mut context.modules, module), unsafe { CStr::from_ptr(name) }.to_string_lossy());
        let index = module.functions.iter().position(|it| it.is_kernel && it.name == name).ok_or(Code::NotFound)?;
        let kernel = Arc::new(Kernel::new(Arc::clone(module), index));
        let max_dynamic_shared_bytes = DEFAULT_SHARED_BYTES.checked_sub(kernel.static_shared_bytes).ok_or(Code::InvalidPtx)?;
        let handle = context.new_handle();
        context.functions.insert(handle, Function { kernel, max_dynamic_shared_bytes, carveout: -1 });
        store(function, handle)
    }

    cuFuncGetAttribute(value: Out<i32>, attribute: u32, function: Handle) in context {
        store(value, object(&mut context.functions, function).attribute(attribute).ok_or(Code::InvalidValue)?)
    }
    cuFuncSetAttribute(function: Handle, attribute: u32, value: i32) in context {
        let function = object(&mut context.functions, function);
        match (attribute, value) {
            (MAX_DYNAMIC_SHARED_SIZE_BYTES, 0..) if function.kernel.static_shared_bytes + value as u64 <= MAX_SHARED_BYTES => {
                function.max_dynamic_shared_bytes = value as u64;
            }
            (PREFERRED_SHARED_MEMORY_CARVEOUT, -1..=100) => function.carveout = value,
            _ => return Err(Code::InvalidValue),
        }
        Ok(())
    }
    cuFuncSetCacheConfig(function: Handle, config: u32) in context {
        object(&mut context.functions, function);
        Code::InvalidValue.unless(config < 4)
    }
    cuOccupancyMaxActiveBlocksPerMultiprocessor(blocks: Out<i32>, function: Handle, threads: i32, shared_bytes: u64) in context {
        Code::InvalidValue.unless(threads > 0)?;
        store(blocks, object(&mut context.functions, function).kernel.blocks_per_processor(threads as u64, shared_bytes) as i32)
    }

    cuLaunchKernel(
        function: Handle, gx: u32, gy: u32, gz: u32, x: u32, y: u32, z: u32, shared_bytes: u32, stream: Handle,
        args: *const *const u8, extra: usize
    ) in context {
        if extra != 0 {
            misuse("packed arguments are not simulated");
        }
        // SAFETY: the driver's API asks for an argument for each parameter.
        unsafe { context.launch(Launch { function, blocks: [gx, gy, gz], threads: [x, y, z], shared_bytes, stream, args }, false) }
    }
    cuLaunchCooperativeKernel(
        function: Handle, gx: u32, gy: u32, gz: u32, x: u32, y: u32, z: u32, shared_bytes: u32, stream: Handle,
        args: *const *const u8
    ) in context {
        // SAFETY: the driver's API asks for an argument for each parameter.
        unsafe { context.launch(Launch { function, blocks: [gx, gy, gz], threads: [x, y, z], shared_bytes, stream, args }, true) }
    }
}
