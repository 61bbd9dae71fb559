//! Runs a grid. Its blocks take turns, as many at once as the GPU would hold, and so do a block's warps.

mod access;
mod call;
mod collective;
mod warp;

use std::sync::Arc;
use std::time::Instant;

use crate::Code;
use crate::memory::{GARBAGE, Memory};
use crate::ptx::{Function, Module, Space, WARP_SIZE};
use warp::Warp;

pub const PROCESSORS: u64 = 2;
pub const THREADS_PER_PROCESSOR: u64 = 2048;
pub const BLOCKS_PER_PROCESSOR: u64 = 32;
pub const SHARED_BYTES_PER_PROCESSOR: u64 = 228 << 10;
/// What the driver keeps of each block's shared memory.
pub const RESERVED_SHARED_BYTES: u64 = 1 << 10;

pub struct Fault(pub Code, pub String);

type Result<T = ()> = std::result::Result<T, Fault>;

/// A module's function, and the places of the shared variables that it can reach.
pub struct Kernel {
    pub module: Arc<Module>,
    index: usize,
    shared_addresses: Vec<u64>,
    pub static_shared_bytes: u64,
    dynamic_shared_offset: u64,
}

pub struct Grid {
    pub kernel: Arc<Kernel>,
    pub blocks: [u32; 3],
    pub threads: [u32; 3],
    pub dynamic_shared_bytes: u64,
    pub params: Vec<u8>,
    pub stack_limit: u64,
}

/// What a warp can reach besides its own state.
struct Surroundings<'a> {
    grid: &'a Grid,
    module: &'a Module,
    memory: &'a Memory,
    shared: &'a mut [u8],
    epoch: Instant,
}

#[derive(Default)]
struct Block {
    warps: Vec<Warp>,
    shared: Vec<u8>,
}

impl Kernel {
    pub fn new(module: Arc<Module>, index: usize) -> Kernel {
        let (mut reached, mut pending) = (vec![false; module.functions.len()], vec![index]);
        let mut is_used = vec![false; module.shared.len()];
        while let Some(index) = pending.pop() {
            if !std::mem::replace(&mut reached[index], true) {
                let function = &module.functions[index];
                function.shared.iter().for_each(|&variable| is_used[variable] = true);
                pending.extend(&function.callees);
                if function.calls_indirectly {
                    pending.extend((0..reached.len()).filter(|&other| !module.functions[other].is_kernel));
                }
            }
        }
        let (mut offsets, mut end, mut dynamic_align) = (vec![None; is_used.len()], 0u64, 1);
        for (index, variable) in module.shared.iter().enumerate().filter(|&(index, _)| is_used[index]) {
            match variable.size {
                Some(size) => end = *offsets[index].insert(end.next_multiple_of(variable.align)) + size,
                None => dynamic_align = variable.align.max(dynamic_align),
            }
        }
        let dynamic_shared_offset = end.next_multiple_of(dynamic_align);
        let address = |offset: Option<u64>| Space::Shared.start() + offset.unwrap_or(dynamic_shared_offset);
        let shared_addresses = offsets.into_iter().map(address).collect();
        Kernel { module, index, shared_addresses, static_shared_bytes: end, dynamic_shared_offset }
    }

    pub fn function(&self) -> &Function {
        &self.module.functions[self.index]
    }

    pub fn blocks_per_processor(&self, threads: u64, dynamic_shared_bytes: u64) -> u64 {
        let shared_bytes = self.static_shared_bytes + dynamic_shared_bytes + RESERVED_SHARED_BYTES;
        let by_threads = THREADS_PER_PROCESSOR / threads.next_multiple_of(WARP_SIZE as u64);
        BLOCKS_PER_PROCESSOR.min(by_threads).min(SHARED_BYTES_PER_PROCESSOR / shared_bytes)
    }
}

pub fn volume(sides: [u32; 3]) -> u64 {
    sides.iter().map(|&side| u64::from(side)).product()
}

fn coordinates(index: u64, sides: [u32; 3]) -> [u64; 3] {
    let [x, y, _] = sides.map(u64::from);
    [index % x, index / x % y, index / (x * y)]
}

impl Grid {
    pub fn most_resident_blocks(&self) -> u64 {
        PROCESSORS * self.kernel.blocks_per_processor(volume(self.threads), self.dynamic_shared_bytes)
    }

    pub fn run(&self, memory: &Memory, epoch: Instant) -> Result {
        let (mut waiting, mut resident, mut spare) =
            (0..volume(self.blocks), Vec::new(), Vec::<Block>::new());
        loop {
            // Another starts after each turn, so one that waits for a later one gets it.
            if (resident.len() as u64) < self.most_resident_blocks().max(1)
                && let Some(index) = waiting.next()
            {
                let mut block = spare.pop().unwrap_or_default();
                block.start(self, index);
                resident.push(block);
            }
            if resident.is_empty() {
                return Ok(());
            }
            for index in (0..resident.len()).rev() {
                if resident[index].take_turn(self, memory, epoch)? {
                    spare.push(resident.remove(index));
                }
            }
        }
    }
}

impl Block {
    fn start(&mut self, grid: &Grid, index: u64) {
        self.shared.clear();
        self.shared.resize((grid.kernel.dynamic_shared_offset + grid.dynamic_shared_bytes) as usize, GARBAGE);
        self.warps.resize_with((volume(grid.threads) as usize).div_ceil(WARP_SIZE), Warp::default);
        for (warp, number) in self.warps.iter_mut().zip(0..) {
            warp.start(grid, index, number);
        }
    }

    /// Runs until a warp has had a long enough turn. Says whether the block has ended.
    fn take_turn(&mut self, grid: &Grid, memory: &Memory, epoch: Instant) -> Result<bool> {
        let module = &*grid.kernel.module;
        let mut around = Surroundings { grid, module, memory, shared: &mut self.shared, epoch };
        loop {
            for warp in &mut self.warps {
                warp.run(&mut around)?;
            }
            let has_released = collective::release_barriers(&mut self.warps, module)?;
            match self.warps.iter().find(|warp| warp.live != 0) {
                None => return Ok(true),
                Some(_) if self.warps.iter().any(|warp| warp.has_used_its_turn) => return Ok(false),
                Some(_) if has_released => {}
                Some(warp) => return Err(warp.deadlock(module)),
            }
        }
    }
}
