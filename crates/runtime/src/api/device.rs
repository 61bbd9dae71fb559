//! Choosing, configuring, waiting for and resetting the device.

use super::{Out, Status, answer, call, check_device, status, store};
use crate::context;
use crate::device::Point;
use crate::error::Error;

/// The CUDA version whose interface this follows, as `CUDART_VERSION` has it.
const VERSION: i32 = 12090;

const DEVICE_FLAGS: u32 = 0xff;
pub const LAST_CACHE_CONFIG: u32 = 3;
pub const LAST_BANK_CONFIG: u32 = 2;

#[unsafe(no_mangle)]
extern "C" fn cudaRuntimeGetVersion(version: Out<i32>) -> Status {
    status(store(version, VERSION))
}

#[unsafe(no_mangle)]
pub extern "C" fn cudaDriverGetVersion(version: Out<i32>) -> Status {
    cudaRuntimeGetVersion(version)
}

#[unsafe(no_mangle)]
pub extern "C" fn cudaGetDeviceCount(count: Out<i32>) -> Status {
    let opened = context::with_any(|_| Ok(()));
    status(store(count, opened.is_ok().into()).and(opened))
}

#[unsafe(no_mangle)]
extern "C" fn cudaGetDevice(device: Out<i32>) -> Status {
    status(context::with_any(|_| store(device, 0)))
}

#[unsafe(no_mangle)]
extern "C" fn cudaSetDevice(device: i32) -> Status {
    status(context::with_any(|_| check_device(device)))
}

#[unsafe(no_mangle)]
extern "C" fn cudaSetDeviceFlags(flags: u32) -> Status {
    call(|context| {
        Error::InvalidValue.unless(flags <= DEVICE_FLAGS).map(|()| context.state.device_flags = flags)
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaGetDeviceFlags(flags: Out<u32>) -> Status {
    answer(flags, |context| Ok(context.state.device_flags))
}

#[unsafe(no_mangle)]
pub extern "C" fn cudaDeviceSynchronize() -> Status {
    status(context::wait(Point::Device, false))
}

#[unsafe(no_mangle)]
extern "C" fn cudaDeviceReset() -> Status {
    status(context::with_any(|context| {
        super::LAST_ERROR.set(None);
        context.reset()
    }))
}

#[unsafe(no_mangle)]
extern "C" fn cudaDeviceSetLimit(which: u32, value: usize) -> Status {
    call(|context| context.set_limit(which as usize, value))
}

#[unsafe(no_mangle)]
extern "C" fn cudaDeviceGetLimit(value: Out<usize>, which: u32) -> Status {
    answer(value, |context| context.state.limits.get(which as usize).copied().ok_or(Error::UnsupportedLimit))
}

#[unsafe(no_mangle)]
extern "C" fn cudaDeviceSetCacheConfig(config: u32) -> Status {
    call(|context| {
        Error::InvalidValue.unless(config <= LAST_CACHE_CONFIG).map(|()| context.state.cache_config = config)
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaDeviceGetCacheConfig(config: Out<u32>) -> Status {
    answer(config, |context| Ok(context.state.cache_config))
}

#[unsafe(no_mangle)]
extern "C" fn cudaDeviceSetSharedMemConfig(config: u32) -> Status {
    call(|context| {
        Error::InvalidValue.unless(config <= LAST_BANK_CONFIG).map(|()| context.state.bank_config = config)
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaDeviceGetSharedMemConfig(config: Out<u32>) -> Status {
    answer(config, |context| Ok(context.state.bank_config))
}

#[unsafe(no_mangle)]
pub extern "C" fn cudaDeviceCanAccessPeer(can_access: Out<i32>, device: i32, peer: i32) -> Status {
    answer(can_access, |_| check_device(device).and(check_device(peer)).map(|()| 0))
}

/// The only device is not its own peer.
#[unsafe(no_mangle)]
extern "C" fn cudaDeviceEnablePeerAccess(_peer: i32, _flags: u32) -> Status {
    call(|_| Err(Error::InvalidDevice))
}

#[unsafe(no_mangle)]
extern "C" fn cudaDeviceDisablePeerAccess(peer: i32) -> Status {
    call(|_| check_device(peer).and(Err(Error::PeerAccessNotEnabled)))
}

/// Attributes concern two different devices.
#[unsafe(no_mangle)]
extern "C" fn cudaDeviceGetP2PAttribute(
    _value: Out<i32>,
    _attribute: u32,
    _device: i32,
    _peer: i32,
) -> Status {
    call(|_| Err(Error::InvalidDevice))
}

/// Caching is left to the device.
#[unsafe(no_mangle)]
extern "C" fn cudaCtxResetPersistingL2Cache() -> Status {
    call(|_| Ok(()))
}

/// No profiler is ever attached, and then CUDA's does nothing either.
#[unsafe(no_mangle)]
extern "C" fn cudaProfilerStart() -> Status {
    call(|_| Ok(()))
}

#[unsafe(no_mangle)]
extern "C" fn cudaProfilerStop() -> Status {
    cudaProfilerStart()
}

// The names that CUDA has removed, which old programs still use.

#[unsafe(no_mangle)]
extern "C" fn cudaThreadSynchronize() -> Status {
    cudaDeviceSynchronize()
}

#[unsafe(no_mangle)]
extern "C" fn cudaThreadExit() -> Status {
    cudaDeviceReset()
}

#[unsafe(no_mangle)]
extern "C" fn cudaThreadSetLimit(which: u32, value: usize) -> Status {
    cudaDeviceSetLimit(which, value)
}

#[unsafe(no_mangle)]
extern "C" fn cudaThreadGetLimit(value: Out<usize>, which: u32) -> Status {
    cudaDeviceGetLimit(value, which)
}

#[unsafe(no_mangle)]
extern "C" fn cudaThreadSetCacheConfig(config: u32) -> Status {
    cudaDeviceSetCacheConfig(config)
}

#[unsafe(no_mangle)]
extern "C" fn cudaThreadGetCacheConfig(config: Out<u32>) -> Status {
    cudaDeviceGetCacheConfig(config)
}
