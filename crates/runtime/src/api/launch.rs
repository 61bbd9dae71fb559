//! Registering and launching kernels.

use std::cell::Cell;
use std::ffi::c_void;

use super::{Status, call, items, status};
use crate::abi;
use crate::context::{self, Handle};
use crate::device::Launch;
use crate::error::Error;
use crate::module::Module;

const COOPERATIVE: u32 = 2;
const CLUSTER_DIMENSION: u32 = 4;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Dim3(pub [u32; 3]);

/// What stands between `<<<` and `>>>`.
#[repr(C)]
#[derive(Clone, Copy)]
struct Configuration {
    grid: Dim3,
    block: Dim3,
    shared_bytes: usize,
    stream: Handle,
}

struct Pushed {
    configuration: Configuration,
    /// That of the launch whose arguments are being evaluated, if this launch is in one of them.
    outer: *mut Pushed,
}

thread_local! {
    /// A stack of boxes. It has no destructor, so a static object's destructor can still launch.
    static CONFIGURATION: Cell<*mut Pushed> = const { Cell::new(std::ptr::null_mut()) };
}

#[unsafe(no_mangle)]
unsafe extern "C" fn __kernc_register_module(module: &'static abi::Module) {
    crate::single_copy::keep_loaded(module);
    // SAFETY: only a compiled object's constructor calls this, with its tables, which now stay loaded.
    context::register(unsafe { Module::new(module) });
}

#[unsafe(no_mangle)]
extern "C" fn __kernc_register_managed(start: *mut u8, end: *mut u8) {
    context::register_managed(start, end.addr() - start.addr());
}

#[unsafe(no_mangle)]
extern "C" fn __cudaPushCallConfiguration(
    grid: Dim3,
    block: Dim3,
    shared_bytes: usize,
    stream: Handle,
) -> u32 {
    let outer = CONFIGURATION.get();
    let configuration = Configuration { grid, block, shared_bytes, stream };
    CONFIGURATION.set(Box::into_raw(Box::new(Pushed { configuration, outer })));
    0
}

#[unsafe(no_mangle)]
unsafe extern "C" fn __kernc_launch(stub: *const c_void, args: *const *const u8) {
    let pushed = CONFIGURATION.get();
    if pushed.is_null() {
        status(Err(Error::MissingConfiguration.because("a kernel was called without <<<...>>>")));
        return;
    }
    // SAFETY: it was boxed by the push, and leaves the stack here.
    let Pushed { configuration, outer } = *unsafe { Box::from_raw(pushed) };
    CONFIGURATION.set(outer);
    // SAFETY: the stub passes its own arguments.
    unsafe { launch(stub, configuration, args, false) };
}

/// Defines each function that launches, given whether it does so cooperatively.
macro_rules! launches {
    ($($name:ident = $is_cooperative:literal;)*) => {$(
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $name(
            stub: *const c_void,
            grid: Dim3,
            block: Dim3,
            args: *const *const u8,
            shared_bytes: usize,
            stream: Handle,
        ) -> Status {
            // SAFETY: the program passes a value for each parameter.
            unsafe { launch(stub, Configuration { grid, block, shared_bytes, stream }, args, $is_cooperative) }
        }
    )*};
}

launches! {
    cudaLaunchKernel = false;
    cudaLaunchCooperativeKernel = true;
}

/// # Safety
/// As for [`Context::launch`](context::Context::launch).
unsafe fn launch(
    stub: *const c_void,
    configuration: Configuration,
    args: *const *const u8,
    is_cooperative: bool,
) -> Status {
    let Configuration { grid: Dim3(grid), block: Dim3(block), shared_bytes, stream } = configuration;
    call(|context| {
        let kernel = context::kernel(stub)
            .map_err(|error| error.because("cannot launch a function that is no kernel"))?;
        let is_captured = context.is_capturing(stream).map_err(|error| {
            error.because(format_args!("cannot launch {}: its stream takes no work", kernel.name()))
        })?;
        let launch = Launch { kernel, grid, block, dynamic_shared_bytes: shared_bytes, args, is_cooperative };
        // SAFETY: the caller vouches for the arguments.
        unsafe {
            match is_captured {
                true => context.capture(stream, context.save_launch(&launch)?),
                false => context.choose_stream(stream).and_then(|()| context.launch(&launch)),
            }
        }
    })
}

#[repr(C)]
struct LaunchConfiguration {
    shape: Configuration,
    attributes: *const LaunchAttribute,
    attribute_count: u32,
}

#[repr(C)]
struct LaunchAttribute {
    id: u32,
    padding: u32,
    value: [u32; 16],
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaLaunchKernelExC(
    configuration: Option<&LaunchConfiguration>,
    stub: *const c_void,
    args: *const *const u8,
) -> Status {
    // SAFETY: the program passes `attribute_count` attributes.
    let attributes =
        configuration.and_then(|it| unsafe { items(it.attributes, it.attribute_count as usize) }.ok());
    let Some((configuration, attributes)) = configuration.zip(attributes) else {
        return status(Err(Error::InvalidValue));
    };
    let is_cooperative = attributes.iter().any(|it| it.id == COOPERATIVE && it.value[0] != 0);
    // The other attributes are hints, or allow an overlap that need not happen.
    if attributes.iter().any(|it| it.id == CLUSTER_DIMENSION && it.value[..3] != [1; 3]) {
        return status(Err(Error::InvalidClusterSize.because("thread block clusters are not supported")));
    }
    // SAFETY: the program passes a value for each parameter.
    unsafe { launch(stub, configuration.shape, args, is_cooperative) }
}
