//! The device as `cudaDeviceProp` and `cudaDeviceGetAttribute` describe it.
//!
//! What has no meaning away from NVIDIA's hardware gets a plausible value, since programs size their
//! work by it, divide by it or refuse to run without it. On that hardware, the driver answers.

use std::ffi::c_void;

use super::{Out, Status, answer, check_device};
use crate::context::{
    ALIGNMENT, BLOCKS_PER_PROCESSOR, DEFAULT_SHARED_BYTES, MAX_ARRAY_SIDE, MAX_BLOCK_DIM, MAX_GRID_DIM,
    MAX_LINEAR_TEXELS, WARP_SIZE,
};
use crate::device::{Description, Gpu};
use crate::error::Error;

pub const COMPUTE_CAPABILITY: (i32, i32) = (7, 0);

const REGISTERS: i32 = 64 << 10;
const CACHE_BYTES: i32 = 1 << 20;
const SIDE: i32 = MAX_ARRAY_SIDE as i32;

/// The attributes that only the driver API names: virtual memory, its handles, and compression.
const LACKED_FEATURES: [u32; 5] = [102, 103, 104, 105, 107];

/// A property as attributes: one for a number, and consecutive ones for an array.
trait Attributes {
    fn nth(&self, index: u32) -> Option<i32>;
}

impl Attributes for i32 {
    fn nth(&self, index: u32) -> Option<i32> {
        (index == 0).then_some(*self)
    }
}

impl Attributes for usize {
    fn nth(&self, index: u32) -> Option<i32> {
        i32::try_from(*self).ok()?.nth(index)
    }
}

impl<const N: usize> Attributes for [i32; N] {
    fn nth(&self, index: u32) -> Option<i32> {
        self.get(index as usize).copied()
    }
}

/// The fields of `cudaDeviceProp` in order, each with its value and its `cudaDeviceAttr`. One that is marked
/// `hardware` instead describes the GPU and not this runtime, so NVIDIA's driver knows better.
macro_rules! properties {
    (|$device:ident| $($field:ident: $ty:ty = $value:expr $(, attribute $first:literal)? $(, hardware $own:literal)?;)*) => {
        #[repr(C)]
        struct Properties {
            $($field: $ty,)*
        }

        impl Properties {
            fn new($device: &Description) -> Properties {
                Properties { $($field: $value,)* }
            }

            fn attribute(&self, attribute: u32) -> Option<i32> {
                None$(
                    $(.or_else(|| self.$field.nth(attribute.checked_sub($first)?)))?
                    $(.or_else(|| self.$field.nth(attribute.checked_sub($own)?)))?
                )*
            }

            /// Takes the `wanted` attributes from the driver, which is slow to give some and may be too old for others.
            fn ask(&mut self, gpu: Gpu, wanted: impl Fn(u32) -> bool) {
                $($(if wanted($own) && let Ok(value) = gpu.attribute($own) {
                    self.$field = value as $ty;
                })?)*
            }
        }
    };
}

properties! { |device|
    name: [u8; 256] = c_name(&device.name);
    uuid: [u8; 16] = [0; 16];
    total_global_mem: usize = device.memory_bytes;
    shared_mem_per_block: usize = DEFAULT_SHARED_BYTES.min(device.max_shared_bytes), attribute 8;
    regs_per_block: i32 = REGISTERS, hardware 12;
    warp_size: i32 = WARP_SIZE, attribute 10;
    mem_pitch: usize = i32::MAX as usize, attribute 11;
    max_threads_per_block: i32 = device.max_block_threads as i32, attribute 1;
    max_threads_dim: [i32; 3] = MAX_BLOCK_DIM.map(|size| size.min(device.max_block_threads) as i32), attribute 2;
    max_grid_size: [i32; 3] = MAX_GRID_DIM.map(|size| size as i32), attribute 5;
    clock_rate: i32 = device.clock_khz as i32, attribute 13;
    total_const_mem: usize = 64 << 10, attribute 9;
    major: i32 = COMPUTE_CAPABILITY.0, hardware 75;
    minor: i32 = COMPUTE_CAPABILITY.1, hardware 76;
    texture_alignment: usize = ALIGNMENT, attribute 14;
    texture_pitch_alignment: usize = 32, attribute 51;
    device_overlap: i32 = 1, attribute 15;
    multi_processor_count: i32 = device.processors as i32, attribute 16;
    kernel_exec_timeout_enabled: i32 = 0, hardware 17;
    integrated: i32 = device.shares_host_memory.into(), attribute 18;
    can_map_host_memory: i32 = device.has_shared_memory.into(), attribute 19;
    compute_mode: i32 = 0, hardware 20;
    max_texture_1d: i32 = SIDE, attribute 21;
    max_texture_1d_mipmap: i32 = SIDE, attribute 77;
    max_texture_1d_linear: i32 = MAX_LINEAR_TEXELS as i32, attribute 69;
    max_texture_2d: [i32; 2] = [SIDE; 2], attribute 22;
    max_texture_2d_mipmap: [i32; 2] = [SIDE; 2], attribute 73;
    max_texture_2d_linear: [i32; 3] = [SIDE, SIDE, i32::MAX], attribute 70;
    max_texture_2d_gather: [i32; 2] = [SIDE; 2], attribute 45;
    max_texture_3d: [i32; 3] = [SIDE; 3], attribute 24;
    max_texture_3d_alt: [i32; 3] = [SIDE; 3], attribute 47;
    max_texture_cubemap: i32 = SIDE, attribute 52;
    max_texture_1d_layered: [i32; 2] = [SIDE; 2], attribute 42;
    max_texture_2d_layered: [i32; 3] = [SIDE; 3], attribute 27;
    max_texture_cubemap_layered: [i32; 2] = [SIDE; 2], attribute 53;
    max_surface_1d: i32 = SIDE, attribute 55;
    max_surface_2d: [i32; 2] = [SIDE; 2], attribute 56;
    max_surface_3d: [i32; 3] = [SIDE; 3], attribute 58;
    max_surface_1d_layered: [i32; 2] = [SIDE; 2], attribute 61;
    max_surface_2d_layered: [i32; 3] = [SIDE; 3], attribute 63;
    max_surface_cubemap: i32 = SIDE, attribute 66;
    max_surface_cubemap_layered: [i32; 2] = [SIDE; 2], attribute 67;
    surface_alignment: usize = ALIGNMENT, attribute 30;
    concurrent_kernels: i32 = 0, hardware 31;
    ecc_enabled: i32 = 0, hardware 32;
    pci_bus_id: i32 = 0, hardware 33;
    pci_device_id: i32 = 0, hardware 34;
    pci_domain_id: i32 = 0, hardware 50;
    tcc_driver: i32 = 0, hardware 35;
    async_engine_count: i32 = 1, hardware 40;
    unified_addressing: i32 = 1, attribute 41;
    memory_clock_rate: i32 = 1_000_000, hardware 36;
    memory_bus_width: i32 = 128, hardware 37;
    l2_cache_size: i32 = CACHE_BYTES, hardware 38;
    persisting_l2_cache_max_size: i32 = CACHE_BYTES / 2, hardware 108;
    max_threads_per_multi_processor: i32 = device.max_block_threads as i32 * BLOCKS_PER_PROCESSOR, hardware 39;
    stream_priorities_supported: i32 = 1, hardware 78;
    global_l1_cache_supported: i32 = 1, hardware 79;
    local_l1_cache_supported: i32 = 1, hardware 80;
    shared_mem_per_multiprocessor: usize = device.max_shared_bytes, hardware 81;
    regs_per_multiprocessor: i32 = REGISTERS, hardware 82;
    managed_memory: i32 = device.has_shared_memory.into(), attribute 83;
    is_multi_gpu_board: i32 = 0, hardware 84;
    multi_gpu_board_group_id: i32 = 0, hardware 85;
    host_native_atomic_supported: i32 = 0, hardware 86;
    single_to_double_precision_perf_ratio: i32 = 2, hardware 87;
    pageable_memory_access: i32 = device.reaches_host_memory.into(), hardware 88;
    concurrent_managed_access: i32 = device.has_shared_memory.into(), hardware 89;
    compute_preemption_supported: i32 = 0, hardware 90;
    can_use_host_pointer_for_registered_mem: i32 = device.reaches_host_memory.into(), attribute 91;
    cooperative_launch: i32 = 1, hardware 95;
    cooperative_multi_device_launch: i32 = 0, attribute 96;
    shared_mem_per_block_optin: usize = device.max_shared_bytes, attribute 97;
    max_blocks_per_multi_processor: i32 = BLOCKS_PER_PROCESSOR, hardware 106;
    reserved_shared_mem_per_block: usize = 0, hardware 111;
    host_register_supported: i32 = 1, attribute 99;
    memory_pools_supported: i32 = 1, attribute 115;
    cluster_launch: i32 = 0, attribute 120;
    pageable_memory_access_uses_host_page_tables: i32 = device.reaches_host_memory.into(), hardware 100;
    direct_managed_mem_access_from_host: i32 = device.has_shared_memory.into(), hardware 101;
    access_policy_max_window_size: i32 = 128 << 20, hardware 109;
    sparse_cuda_array_supported: i32 = 0, attribute 112;
    host_register_read_only_supported: i32 = 1, attribute 113;
    gpu_direct_rdma_supported: i32 = 0, attribute 116;
    memory_pool_supported_handle_types: i32 = 0, attribute 119;
    ipc_event_supported: i32 = 0, attribute 125;
}

fn c_name(name: &str) -> [u8; 256] {
    let mut bytes = [0; 256];
    let length = name.len().min(bytes.len() - 1);
    bytes[..length].copy_from_slice(&name.as_bytes()[..length]);
    bytes
}

#[unsafe(no_mangle)]
extern "C" fn cudaGetDeviceProperties(properties: Out<Properties>, device: i32) -> Status {
    answer(properties, |context| {
        check_device(device)?;
        let mut properties = Properties::new(context.description());
        if let Some(cuda) = context.cuda() {
            properties.ask(cuda.gpu, |_| true);
            properties.uuid = cuda.gpu.uuid()?;
        }
        Ok(properties)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn cudaDeviceGetAttribute(value: Out<i32>, attribute: u32, device: i32) -> Status {
    answer(value, |context| {
        check_device(device)?;
        let lacked = LACKED_FEATURES.contains(&attribute).then_some(0);
        let mut properties = Properties::new(context.description());
        if let Some(cuda) = context.cuda() {
            properties.ask(cuda.gpu, |each| each == attribute);
        }
        properties.attribute(attribute).or(lacked).ok_or(Error::InvalidValue)
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaChooseDevice(device: Out<i32>, wanted: *const c_void) -> Status {
    answer(device, |_| Error::InvalidValue.unless(!wanted.is_null()).map(|()| 0))
}
