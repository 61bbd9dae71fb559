//! Memory pools, and allocating in a stream's order.

use std::ffi::c_void;

use super::memory::{Location, allocate};
use super::{Out, Status, answer, call, check_device, items, status};
use crate::context::{DEFAULT_POOL, Handle, Pool, Work};
use crate::error::{Error, Result};

const RELEASE_THRESHOLD: u32 = 4;
const RESERVED: u32 = 5;
const MOST_RESERVED: u32 = 6;
const USED: u32 = 7;
const MOST_USED: u32 = 8;

const READ_WRITE: u32 = 3;

/// A `cudaMemPoolProps`.
#[repr(C)]
pub struct PoolProperties {
    allocation_type: u32,
    handle_types: u32,
    location: Location,
    unused: [usize; 9],
}

impl PoolProperties {
    pub fn check(&self) -> Result {
        if self.handle_types != 0 {
            return Err(unshareable());
        }
        Error::InvalidValue
            .unless(self.allocation_type == 1)
            .and(self.location.device().and_then(check_device))
    }
}

fn unshareable() -> Error {
    Error::NotSupported.because("device memory and events cannot be shared between processes")
}

#[unsafe(no_mangle)]
extern "C" fn cudaMallocAsync(start: Out<*mut u8>, size: usize, stream: Handle) -> Status {
    allocate(start, |context| context.allocate_in_stream(size, context.state.pools.current, stream))
}

#[unsafe(no_mangle)]
extern "C" fn cudaMallocFromPoolAsync(
    start: Out<*mut u8>,
    size: usize,
    pool: Handle,
    stream: Handle,
) -> Status {
    allocate(start, |context| context.allocate_in_stream(size, pool, stream))
}

#[unsafe(no_mangle)]
extern "C" fn cudaFreeAsync(start: *mut u8, stream: Handle) -> Status {
    call(|context| match context.is_capturing(stream)? && !start.is_null() {
        true => context.capture(stream, Work::Free(context.reservation(start.addr())?)),
        false => context.free_device_memory(start),
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaDeviceGetDefaultMemPool(pool: Out<Handle>, device: i32) -> Status {
    answer(pool, |_| check_device(device).map(|()| DEFAULT_POOL))
}

#[unsafe(no_mangle)]
extern "C" fn cudaDeviceGetMemPool(pool: Out<Handle>, device: i32) -> Status {
    answer(pool, |context| check_device(device).map(|()| context.state.pools.current))
}

#[unsafe(no_mangle)]
extern "C" fn cudaDeviceSetMemPool(device: i32, pool: Handle) -> Status {
    call(|context| {
        check_device(device).and(context.pool(pool).map(drop)).map(|()| context.state.pools.current = pool)
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaMemPoolCreate(pool: Out<Handle>, properties: Option<&PoolProperties>) -> Status {
    answer(pool, |context| {
        properties.ok_or(Error::InvalidValue)?.check()?;
        let handle = context.new_handle()?;
        context.state.pools.all.insert(handle, Pool::default());
        Ok(handle)
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaMemPoolDestroy(pool: Handle) -> Status {
    call(|context| {
        let pools = &mut context.state.pools;
        Error::InvalidValue.unless(pool != DEFAULT_POOL && pools.all.remove(&pool).is_some())?;
        if pools.current == pool {
            pools.current = DEFAULT_POOL;
        }
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaMemPoolTrimTo(pool: Handle, _kept_bytes: usize) -> Status {
    call(|context| context.pool(pool).map(drop))
}

/// The reuse policies are `int`s, and the rest have 64 bits.
fn attribute_bytes(attribute: u32, value: *const u8) -> Result<usize> {
    Error::InvalidValue.unless((1..=MOST_USED).contains(&attribute) && !value.is_null())?;
    Ok(if attribute < RELEASE_THRESHOLD { 4 } else { 8 })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaMemPoolSetAttribute(pool: Handle, attribute: u32, from: *const u8) -> Status {
    call(|context| {
        let (pool, mut value) = (context.pool(pool)?, 0u64);
        // SAFETY: `from` is not null, so it has the attribute's type, which is no wider than `value`.
        unsafe { from.copy_to((&raw mut value).cast(), attribute_bytes(attribute, from)?) };
        match (attribute, value) {
            (..=RELEASE_THRESHOLD, _) => pool.settings[attribute as usize - 1] = value,
            (MOST_RESERVED | MOST_USED, 0) => pool.most_used_bytes = pool.used_bytes,
            _ => return Err(Error::InvalidValue),
        }
        Ok(())
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaMemPoolGetAttribute(pool: Handle, attribute: u32, to: *mut u8) -> Status {
    call(|context| {
        let (pool, size) = (context.pool(pool)?, attribute_bytes(attribute, to)?);
        let value = match attribute {
            RESERVED | USED => pool.used_bytes as u64,
            MOST_RESERVED | MOST_USED => pool.most_used_bytes as u64,
            _ => pool.settings[attribute as usize - 1],
        };
        // SAFETY: `to` is not null, so it has the attribute's type, which is no wider than `value`.
        unsafe { to.copy_from((&raw const value).cast(), size) };
        Ok(())
    })
}

/// The only device owns every pool, and an owner cannot give up its access.
#[unsafe(no_mangle)]
unsafe extern "C" fn cudaMemPoolSetAccess(pool: Handle, grants: *const Access, count: usize) -> Status {
    call(|context| {
        context.pool(pool)?;
        // SAFETY: the program passes `count` grants.
        unsafe { items(grants, count) }?.iter().try_for_each(|access| {
            check_device(access.location.device()?)
                .and(Error::InvalidDevice.unless(access.flags == READ_WRITE))
        })
    })
}

#[repr(C)]
struct Access {
    location: Location,
    flags: u32,
}

#[unsafe(no_mangle)]
extern "C" fn cudaMemPoolGetAccess(flags: Out<u32>, pool: Handle, location: Option<&Location>) -> Status {
    answer(flags, |context| {
        context.pool(pool)?;
        check_device(location.ok_or(Error::InvalidValue)?.device()?).map(|()| READ_WRITE)
    })
}

// Programs call these only if the device's attributes say that it can share, and no device's do.
macro_rules! unshareable {
    ($($name:ident)*) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $name(_: *mut c_void) -> Status {
            status(Err(unshareable()))
        }
    )*};
}

unshareable! {
    cudaIpcGetMemHandle cudaIpcOpenMemHandle cudaIpcCloseMemHandle cudaIpcGetEventHandle cudaIpcOpenEventHandle
    cudaMemPoolExportToShareableHandle cudaMemPoolImportFromShareableHandle cudaMemPoolExportPointer
    cudaMemPoolImportPointer
}
