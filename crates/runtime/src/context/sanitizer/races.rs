//! Finds accesses to a block's shared memory that nothing orders.
//!
//! Each access has a tick. A barrier orders all before it. Between barriers, a thread knows up to which tick
//! each other thread's accesses come before its own: it learns that at warp functions, and by an atomic or
//! volatile read of what another has written after a fence.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::slice;

use super::Access;
use crate::abi;

/// A tick for each thread of the block.
type Clock = Rc<[u64]>;

#[derive(Clone, Copy)]
struct Record {
    tick: u64,
    access: Access,
}

/// The last write of a byte, and its readers since: the first, and the latest other one.
#[derive(Clone, Default)]
struct History {
    write: Option<Record>,
    reads: [Option<Record>; 2],
}

#[derive(Clone, Default)]
struct Thread {
    knows: Option<Clock>,
    /// The tick of its last fence, and what it knew then.
    fence: Option<(u64, Option<Clock>)>,
}

/// A write that races, unless it leaves the bytes as they were.
struct Suspect {
    access: Access,
    earlier: Access,
    before: Vec<u8>,
}

#[derive(Default)]
pub(super) struct Races {
    now: u64,
    /// The tick of the last barrier. Ticks go on from block to block, so nothing is ever cleared.
    horizon: u64,
    bytes: Vec<History>,
    threads: Vec<Thread>,
    /// What a thread learns by reading each address.
    published: BTreeMap<usize, Clock>,
    suspect: Option<Suspect>,
}

impl Races {
    pub fn start(&mut self, threads: usize, shared_bytes: usize) {
        self.threads.resize(threads, Thread::default());
        self.bytes.resize(self.bytes.len().max(shared_bytes), History::default());
        self.pass_barrier();
    }

    pub fn pass_barrier(&mut self) {
        self.horizon = self.now;
        self.threads.fill(Thread::default());
        self.published.clear();
    }

    pub fn meet(&mut self, group: &[usize]) {
        let mut known: Vec<&Clock> = group.iter().filter_map(|&it| self.threads[it].knows.as_ref()).collect();
        known.dedup_by(|a, b| Rc::ptr_eq(a, b));
        let mut ticks = self.join(known);
        group.iter().for_each(|&thread| ticks[thread] = self.now);
        let clock = Clock::from(ticks);
        group.iter().for_each(|&thread| self.threads[thread].knows = Some(clock.clone()));
    }

    pub fn fence(&mut self, thread: usize) {
        let thread = &mut self.threads[thread];
        thread.fence = Some((self.now, thread.knows.clone()));
    }

    pub fn synchronize_through(&mut self, Access { address, kind, thread, .. }: Access) {
        if kind & abi::ACCESS_IS_SIGNAL == 0 {
            return;
        }
        if kind & abi::ACCESS_READS != 0
            && let Some(published) = self.published.get(&address)
        {
            self.threads[thread].knows =
                Some(self.join(self.threads[thread].knows.iter().chain([published])).into());
        }
        if kind & abi::ACCESS_WRITES != 0
            && let Some((tick, knew)) = &self.threads[thread].fence
        {
            let mut ticks = self.join(knew.iter().chain(self.published.get(&address)));
            ticks[thread] = ticks[thread].max(*tick);
            self.published.insert(address, ticks.into());
        }
    }

    fn join<'c>(&self, clocks: impl IntoIterator<Item = &'c Clock>) -> Vec<u64> {
        let mut ticks = vec![0; self.threads.len()];
        for clock in clocks {
            ticks.iter_mut().zip(&**clock).for_each(|(tick, &other)| *tick = other.max(*tick));
        }
        ticks
    }

    /// Gives the write that a read races with. A write's race waits for [`Races::settle`].
    pub fn access_shared(&mut self, offset: usize, access: Access) -> Option<Access> {
        self.now += 1;
        let (horizon, knows) = (self.horizon, self.threads[access.thread].knows.as_ref());
        let is_unordered = |earlier: &Record| {
            earlier.tick > horizon
                && earlier.access.thread != access.thread
                && knows.is_none_or(|clock| clock[earlier.access.thread] < earlier.tick)
        };
        let races =
            |it: &Record| is_unordered(it) && it.access.kind & access.kind & abi::ACCESS_IS_SIGNAL == 0;
        let (record, mut found) = (Some(Record { tick: self.now, access }), None);
        for byte in &mut self.bytes[offset..offset + access.size] {
            found = found.or(byte.write.filter(races));
            if access.writes() {
                found = found.or(byte.reads.into_iter().flatten().find(races));
                *byte = History { write: record, reads: [None; 2] };
            } else {
                byte.reads[usize::from(byte.reads[0].as_ref().is_some_and(is_unordered))] = record;
            }
        }
        let earlier = found?.access;
        if access.writes() {
            self.suspect = Some(Suspect { access, earlier, before: contents(access).to_vec() });
        }
        (!access.writes()).then_some(earlier)
    }

    /// The last write and what it has raced with, if it has changed memory.
    pub fn settle(&mut self) -> Option<(Access, Access)> {
        let Suspect { access, earlier, before } = self.suspect.take()?;
        (contents(access) != before).then_some((access, earlier))
    }
}

fn contents<'a>(access: Access) -> &'a [u8] {
    // SAFETY: `access_shared` is given only accesses that lie in the shared memory of this host thread's block,
    // and its kernel is stopped until the event returns.
    unsafe { slice::from_raw_parts(access.address as *const u8, access.size) }
}
