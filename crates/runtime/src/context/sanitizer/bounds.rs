//! Which memory a kernel may use, and what an address outside it is near.

use std::collections::BTreeMap;
use std::ops::Range;
use std::ptr;
use std::sync::Mutex;

use super::{Access, Block, bytes};
use crate::context::memory::{Allocation, Allocations, Kind};
use crate::device::Launch;
use crate::loader;

/// An address further than this from every object is said to be near none.
const NEAR: usize = 1 << 20;

/// What kernels have allocated, by address: its size, and whether it is freed.
static HEAP: Mutex<BTreeMap<usize, (usize, bool)>> = Mutex::new(BTreeMap::new());

pub(super) fn note_in_heap(start: usize, size: usize) {
    let mut heap = HEAP.lock().unwrap();
    while let Some((&old, &(old_size, _))) = heap.range(..=start + size).next_back()
        && old + old_size > start
    {
        heap.remove(&old);
    }
    heap.insert(start, (size, false));
}

/// Whether it was there to free.
pub(super) fn free_in_heap(start: usize) -> bool {
    HEAP.lock().unwrap().get_mut(&start).is_some_and(|(_, is_freed)| !std::mem::replace(is_freed, true))
}

pub(super) struct Fault {
    pub name: &'static str,
    pub place: String,
}

#[derive(Clone, Copy)]
struct Object {
    start: usize,
    size: usize,
    what: &'static str,
    is_freed: bool,
}

impl Object {
    fn live(start: usize, size: usize, what: &'static str) -> Self {
        Self { start, size, what, is_freed: false }
    }

    fn of(allocation: Allocation) -> Self {
        let what = match allocation.kind {
            Kind::Device => "device memory",
            Kind::Managed => "managed memory",
            Kind::Pinned | Kind::Registered => "host memory",
            Kind::Variable => "a variable",
        };
        Self::live(allocation.start, allocation.size, what)
    }

    fn in_heap((&start, &(size, is_freed)): (&usize, &(usize, bool))) -> Self {
        Self { start, size, what: "the kernels' heap", is_freed }
    }

    fn admits(&self, access: Access) -> bool {
        let offset = access.address.wrapping_sub(self.start);
        !self.is_freed && offset < self.size && access.size <= self.size - offset
    }

    fn distance(&self, address: usize) -> usize {
        self.start
            .saturating_sub(address)
            .max((address.saturating_add(1)).saturating_sub(self.start + self.size))
    }

    fn fault(&self, address: usize) -> Fault {
        let (offset, size, what) = (address.wrapping_sub(self.start) as isize, bytes(self.size), self.what);
        let freed = if self.is_freed { ", which have been freed" } else { "" };
        let name =
            if self.is_freed && self.distance(address) == 0 { "use after free" } else { OUT_OF_BOUNDS };
        Fault { name, place: format!("the address is at offset {offset} of {size} of {what}{freed}") }
    }
}

const OUT_OF_BOUNDS: &str = "out of bounds";

pub(super) struct Bounds<'a> {
    pub launch: &'a Launch,
    pub allocations: &'a Allocations,
    pub heap: Range<usize>,
}

impl Bounds<'_> {
    /// Gives the offset of an access to shared memory. `object` is as the compiler has passed it.
    pub fn check(
        &self,
        block: &Block,
        access: Access,
        object: (usize, usize),
    ) -> Result<Option<usize>, Fault> {
        let shared @ [fixed, dynamic] = [
            Object::live(
                block.table().static_shared.addr(),
                self.launch.kernel.static_shared_bytes as usize,
                "shared memory",
            ),
            Object::live(
                block.table().dynamic_shared.addr(),
                self.launch.dynamic_shared_bytes,
                "dynamic shared memory",
            ),
        ];
        let known = match object {
            (0, _) => None,
            (start, 0) if start == dynamic.start => Some(dynamic),
            (start, 0) => self.allocations.around(start).find(|it| it.start == start).map(Object::of),
            (start, size) if fixed.distance(start) == 0 => {
                Some(Object::live(start, size, "a shared variable"))
            }
            (start, size) => Some(Object::live(start, size, "a local variable")),
        };
        if let Some(object) = known.filter(|object| !object.admits(access)) {
            return Err(object.fault(access.address));
        }
        if fixed.admits(access) {
            return Ok(Some(access.address - fixed.start));
        } else if dynamic.admits(access) {
            return Ok(Some(access.address - dynamic.start + fixed.size));
        }

        let is_valid = known.is_some()
            || self.allocated_around(access.address).any(|object| object.admits(access))
            || self.private(block).any(|object| object.admits(access))
            || loader::holder(access.address..access.address.saturating_add(access.size)).is_some();
        if is_valid {
            return Ok(None);
        }
        let freed = self.allocations.quarantine.held().map(|it| Object { is_freed: true, ..Object::of(it) });
        let objects = self.allocated_around(access.address).chain(freed).chain(shared);
        let nearest = objects.filter(|it| it.size > 0).min_by_key(|it| it.distance(access.address));
        Err(nearest.filter(|it| it.distance(access.address) < NEAR).map_or_else(
            || Fault {
                name: OUT_OF_BOUNDS,
                place: format!("the address {:#x} is not device memory", access.address),
            },
            |object| object.fault(access.address),
        ))
    }

    /// The allocations on both sides of an address.
    fn allocated_around(&self, address: usize) -> impl Iterator<Item = Object> {
        let is_in_heap = self.heap.contains(&address);
        let from_kernels = is_in_heap.then(|| {
            let heap = HEAP.lock().unwrap();
            [heap.range(..=address).next_back(), heap.range(address..).next()]
                .map(|it| it.map(Object::in_heap))
        });
        let from_host = self.allocations.around(address).filter(move |_| !is_in_heap).map(Object::of);
        from_host.chain(from_kernels.into_iter().flatten().flatten())
    }

    /// The threads' own variables, and the kernel's arguments.
    fn private(&self, block: &Block) -> impl Iterator<Item = Object> {
        // The kernel's frames are on the stack, above this one.
        let here = 0u8;
        let (bottom, top) = (ptr::from_ref(&here).addr(), block.stack_top);
        let frames = self.launch.kernel.frame_bytes as usize * self.launch.block_threads();
        let arguments = self.launch.kernel.params().iter().enumerate().map(|(index, param)| {
            // SAFETY: the launch is running, so it has an address for each parameter.
            (unsafe { *self.launch.args.add(index) }.addr(), param.size as usize)
        });
        let all = [(bottom, top.saturating_sub(bottom)), (block.table().frames.addr(), frames)]
            .into_iter()
            .chain(arguments);
        all.map(|(start, size)| Object::live(start, size, "local memory"))
    }
}
