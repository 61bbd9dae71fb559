//! Streams. Work is done as late as CUDA allows, so a wait that is missing shows as stale data.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use crate::Code;
use crate::machine::Fault;
use crate::memory::Memory;

pub const LEGACY_STREAM: usize = 1;

/// More than this is done at once, as a driver's full queue would make the host wait.
const MOST_PENDING: usize = 256;

/// Counts work in the order in which it was asked for.
pub type Ticket = u64;

type Work = Box<dyn FnOnce(&Memory) -> Result<(), Fault> + Send>;

#[derive(Default)]
pub struct Stream {
    pub is_non_blocking: bool,
    pub is_destroyed: bool,
    /// What its next work waits for.
    pub frontier: BTreeSet<Ticket>,
}

#[derive(Clone)]
pub struct Event {
    pub is_timed: bool,
    pub record: Option<(Ticket, Arc<OnceLock<Instant>>)>,
}

#[derive(Default)]
pub struct Queue {
    pub streams: BTreeMap<usize, Stream>,
    pending: BTreeMap<Ticket, (BTreeSet<Ticket>, Work)>,
    last_ticket: Ticket,
    /// A kernel's, which every later call gives.
    pub fault: Option<Code>,
}

impl Queue {
    /// What new work in a stream waits for. The legacy stream and the blocking ones wait for each other.
    pub fn frontier(&mut self, stream: usize) -> BTreeSet<Ticket> {
        let is_blocking = !self.streams.entry(stream).or_default().is_non_blocking;
        let waits_for = |other: usize, it: &Stream| {
            other == stream
                || is_blocking && !it.is_non_blocking && (stream == LEGACY_STREAM || other == LEGACY_STREAM)
        };
        let streams = self.streams.iter().filter(|&(&other, it)| waits_for(other, it));
        streams
            .flat_map(|(_, it)| &it.frontier)
            .copied()
            .filter(|ticket| self.pending.contains_key(ticket))
            .collect()
    }

    pub fn submit(&mut self, stream: usize, memory: &Memory, work: Work) -> Result<Ticket, Code> {
        if self.pending.len() >= MOST_PENDING {
            self.finish_all(memory)?;
        }
        let before = self.frontier(stream);
        self.last_ticket += 1;
        self.pending.insert(self.last_ticket, (before, work));
        self.streams.entry(stream).or_default().frontier = [self.last_ticket].into();
        Ok(self.last_ticket)
    }

    pub fn is_pending(&self, ticket: Ticket) -> bool {
        self.pending.contains_key(&ticket)
    }

    /// Does this work, and only what it waits for.
    pub fn finish(&mut self, mut needed: BTreeSet<Ticket>, memory: &Memory) -> Result<(), Code> {
        let mut due = Vec::new();
        while let Some(ticket) = needed.pop_last() {
            if let Some((before, work)) = self.pending.remove(&ticket) {
                needed.extend(before);
                due.push(work);
            }
        }
        due.into_iter().rev().try_for_each(|work| work(memory)).map_err(|Fault(code, reason)| {
            eprintln!("simulated driver: {reason}");
            *self.fault.insert(code)
        })
    }

    /// The latest work goes first, where it may.
    pub fn finish_all(&mut self, memory: &Memory) -> Result<(), Code> {
        while let Some((&ticket, _)) = self.pending.last_key_value() {
            self.finish([ticket].into(), memory)?;
        }
        self.streams.retain(|_, stream| !stream.is_destroyed);
        Ok(())
    }
}
