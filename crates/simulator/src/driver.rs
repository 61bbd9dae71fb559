//! The driver's functions for the device and its one context, and what all its functions share.
//!
//! Only the versions that CUDA 12's `cuda.h` calls are here. Each trusts its pointers as the real one does.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex};
use std::time::Instant;

use crate::machine::{self, Fault};
use crate::memory::{Memory, TOTAL_BYTES};
use crate::ptx::Module;
use crate::queue::{Event, LEGACY_STREAM, Queue, Ticket};
use crate::{Code, misuse};

/// Defines each function as its body, which gives a [`Result`]. With `in NAME`, it needs the context.
macro_rules! functions {
    ($($name:ident($($arg:ident: $ty:ty),*) $(in $context:ident)? $body:block)*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name($($arg: $ty),*) -> u32 {
            let result: Result = functions!(@run $name $($context)? $body);
            result.map_or_else(|code| code as u32, |()| 0)
        }
    )*};
    (@run $name:ident $context:ident $body:block) => { with_context(stringify!($name), |$context| $body) };
    (@run $name:ident $body:block) => { with_driver(stringify!($name), || $body) };
}

mod kernels;
mod memory;
mod streams;

type Result<T = ()> = std::result::Result<T, Code>;
type Handle = usize;
type Out<'a, T> = Option<&'a mut MaybeUninit<T>>;

const NAME: &CStr = c"Simulated GPU";
const PRIMARY_CONTEXT: Handle = 0xc0de;
const PER_THREAD_STREAM: Handle = 2;
const COMPUTE_CAPABILITY: i32 = 90;
const MAX_THREADS: u64 = 1024;
const DEFAULT_SHARED_BYTES: u64 = 48 << 10;
const MAX_SHARED_BYTES: u64 = machine::SHARED_BYTES_PER_PROCESSOR - machine::RESERVED_SHARED_BYTES;

static IS_INITIALIZED: AtomicBool = AtomicBool::new(false);
/// How often the primary context is retained, and its state while it is active.
static PRIMARY: Mutex<(usize, Option<Context>)> = Mutex::new((0, None));
static EPOCH: LazyLock<Instant> = LazyLock::new(Instant::now);

thread_local! {
    static CURRENT: Cell<Handle> = const { Cell::new(0) };
}

#[derive(Default)]
struct Context {
    memory: Memory,
    queue: Queue,
    modules: BTreeMap<Handle, Arc<Module>>,
    functions: BTreeMap<Handle, kernels::Function>,
    events: BTreeMap<Handle, Event>,
    handles: usize,
    stack_limit: u64,
}

fn with_driver(name: &str, action: impl FnOnce() -> Result) -> Result {
    if name != "cuInit" && !IS_INITIALIZED.load(Ordering::Relaxed) {
        misuse(&format!("{name} comes before cuInit"));
    }
    action()
}

fn with_context(name: &str, action: impl FnOnce(&mut Context) -> Result) -> Result {
    match &mut PRIMARY.lock().expect("a panic aborts").1 {
        Some(context) if CURRENT.get() == PRIMARY_CONTEXT => {
            context.queue.fault.map_or_else(|| action(context), Err)
        }
        _ => misuse(&format!("{name} is called without a current context")),
    }
}

fn store<T>(out: Out<T>, value: T) -> Result {
    out.ok_or(Code::InvalidValue)?.write(value);
    Ok(())
}

/// A stale handle may crash the real driver.
fn object<T>(all: &mut BTreeMap<Handle, T>, handle: Handle) -> &mut T {
    all.get_mut(&handle).unwrap_or_else(|| misuse(&format!("{handle:#x} is no handle of the right kind")))
}

fn on_device(device: i32, action: impl FnOnce() -> Result) -> Result {
    Code::InvalidDevice.unless(device == 0).and_then(|()| action())
}

impl Context {
    fn new_handle(&mut self) -> Handle {
        self.handles += 1;
        0x10_0000 + 16 * self.handles
    }

    /// Its key in the queue.
    fn stream(&mut self, stream: Handle) -> Handle {
        match stream {
            0 | LEGACY_STREAM => LEGACY_STREAM,
            PER_THREAD_STREAM => CURRENT.with(|own| std::ptr::from_ref(own).addr()),
            _ if object(&mut self.queue.streams, stream).is_destroyed => {
                misuse("a stream is used after its end")
            }
            _ => stream,
        }
    }

    fn submit(
        &mut self,
        stream: Handle,
        work: impl FnOnce(&Memory) -> std::result::Result<(), Fault> + Send + 'static,
    ) -> Result<Ticket> {
        let stream = self.stream(stream);
        self.queue.submit(stream, &self.memory, Box::new(work))
    }
}

/// By `CUdevice_attribute`, much as an H100 with two processors answers.
fn attribute(attribute: u32) -> Option<u64> {
    Some(match attribute {
        1 => MAX_THREADS,
        12 | 82 => 64 << 10,
        13 | 36 => 1_000_000,
        16 => machine::PROCESSORS,
        37 => 5120,
        38 => 50 << 20,
        39 => machine::THREADS_PER_PROCESSOR,
        40 => 3,
        75 => COMPUTE_CAPABILITY as u64 / 10,
        81 => machine::SHARED_BYTES_PER_PROCESSOR,
        87 => 2,
        97 => MAX_SHARED_BYTES,
        106 => machine::BLOCKS_PER_PROCESSOR,
        108 => 30 << 20,
        109 => 128 << 20,
        111 => machine::RESERVED_SHARED_BYTES,
        31 | 32 | 78..=80 | 83 | 89..=91 | 95 => 1,
        17 | 18 | 20 | 33..=35 | 50 | 76 | 84..=86 | 88 | 100 | 101 => 0,
        _ => return None,
    })
}

functions! {
    cuInit(flags: u32) {
        Code::InvalidValue.unless(flags == 0).map(|()| IS_INITIALIZED.store(true, Ordering::Relaxed))
    }
    cuGetErrorName(code: u32, name: Out<*const c_char>) {
        Code::InvalidValue.unless(code == Code::InvalidPtx as u32)?;
        store(name, c"CUDA_ERROR_INVALID_PTX".as_ptr())
    }
    cuDeviceGetCount(count: Out<i32>) { store(count, 1) }
    cuDeviceGet(device: Out<i32>, ordinal: i32) { on_device(ordinal, || store(device, 0)) }
    cuDeviceGetName(name: *mut c_char, length: i32, device: i32) {
        on_device(device, || Code::InvalidValue.unless(length > NAME.count_bytes() as i32))?;
        // SAFETY: the buffer has that length.
        unsafe { name.copy_from(NAME.as_ptr(), NAME.count_bytes() + 1) };
        Ok(())
    }
    cuDeviceGetUuid(uuid: Out<[u8; 16]>, device: i32) { on_device(device, || store(uuid, *b"a simulated GPU.")) }
    cuDeviceTotalMem_v2(bytes: Out<u64>, device: i32) { on_device(device, || store(bytes, TOTAL_BYTES)) }
    cuDeviceGetAttribute(value: Out<i32>, which: u32, device: i32) {
        on_device(device, || store(value, attribute(which).ok_or(Code::InvalidValue)? as i32))
    }

    cuDevicePrimaryCtxRetain(context: Out<Handle>, device: i32) {
        on_device(device, || store(context, PRIMARY_CONTEXT))?;
        let (retained, state) = &mut *PRIMARY.lock().expect("a panic aborts");
        *retained += 1;
        state.get_or_insert_with(|| Context { stack_limit: 1024, ..Context::default() });
        Ok(())
    }
    cuDevicePrimaryCtxRelease_v2(device: i32) {
        on_device(device, || Ok(()))?;
        let (retained, state) = &mut *PRIMARY.lock().expect("a panic aborts");
        *retained = retained.checked_sub(1).unwrap_or_else(|| misuse("the context is released too often"));
        state.take_if(|_| *retained == 0);
        Ok(())
    }
    cuDevicePrimaryCtxReset_v2(device: i32) {
        on_device(device, || Ok(())).map(|()| PRIMARY.lock().expect("a panic aborts").1 = None)
    }
    cuCtxSetCurrent(context: Handle) {
        Code::InvalidHandle.unless(matches!(context, 0 | PRIMARY_CONTEXT)).map(|()| CURRENT.set(context))
    }
    cuCtxSynchronize() in context { context.queue.finish_all(&context.memory) }
    cuCtxSetLimit(limit: u32, value: u64) in context {
        Code::InvalidValue.unless(limit == 0 && value <= 512 << 10).map(|()| context.stack_limit = value)
    }
}
