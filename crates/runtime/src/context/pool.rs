//! Memory pools. A pool keeps no freed memory, so it only counts what is allocated from it.

use std::collections::BTreeMap;

use super::{Context, Handle, Kind, Work};
use crate::error::{Error, Result};

/// No other object gets so small a handle.
pub const DEFAULT_POOL: Handle = 1;

pub struct Pools {
    pub all: BTreeMap<Handle, Pool>,
    pub current: Handle,
    /// The pool and size of each allocation, by its address.
    allocations: BTreeMap<usize, (Handle, usize)>,
}

pub struct Pool {
    /// The three reuse policies and the release threshold: hints that programs set and read back.
    pub settings: [u64; 4],
    pub used_bytes: usize,
    pub most_used_bytes: usize,
}

impl Default for Pool {
    fn default() -> Pool {
        Pool { settings: [1, 1, 1, 0], used_bytes: 0, most_used_bytes: 0 }
    }
}

impl Default for Pools {
    fn default() -> Pools {
        let all = BTreeMap::from([(DEFAULT_POOL, Pool::default())]);
        Pools { all, current: DEFAULT_POOL, allocations: BTreeMap::new() }
    }
}

impl Context {
    pub fn pool(&mut self, pool: Handle) -> Result<&mut Pool> {
        self.state.pools.all.get_mut(&pool).ok_or(Error::InvalidValue)
    }

    pub fn allocate_in_stream(&mut self, size: usize, handle: Handle, stream: Handle) -> Result<*mut u8> {
        self.pool(handle)?;
        if self.is_capturing(stream)? && size > 0 {
            let memory = self.reserve(size)?;
            let start = memory.start as *mut u8;
            return self.capture(stream, Work::Allocate(memory)).map(|()| start);
        }
        let start = self.allocate(size, Kind::Device)?;
        self.state.pools.allocations.insert(start.addr(), (handle, size));
        let pool = self.pool(handle)?;
        pool.used_bytes += size;
        pool.most_used_bytes = pool.most_used_bytes.max(pool.used_bytes);
        Ok(start)
    }

    /// Frees device or managed memory, whether it is a pool's, a graph's or neither's.
    pub fn free_device_memory(&mut self, start: *mut u8) -> Result {
        if let Ok(memory) = self.reservation(start.addr()) {
            self.set_live(&memory, false)?;
            drop(memory);
            return self.release_graph_memory();
        }
        self.free(start, &[Kind::Device, Kind::Managed])?;
        if let Some((pool, size)) = self.state.pools.allocations.remove(&start.addr()) {
            self.state.pools.all.entry(pool).and_modify(|pool| pool.used_bytes -= size);
        }
        Ok(())
    }
}
