//! Stream capture: work that goes to a capturing stream becomes a graph's nodes, and events its edges.

use std::collections::{BTreeMap, BTreeSet};
use std::ptr;

use super::{Context, Handle, PER_THREAD_STREAM, Work};
use crate::error::{Error, Result};

#[derive(Default)]
pub struct Captures {
    all: BTreeMap<Handle, Capture>,
    streams: BTreeMap<Handle, Position>,
    /// Where each event was last recorded, if that was in a capture that has not ended.
    events: BTreeMap<Handle, Position>,
}

pub struct Capture {
    pub graph: Handle,
    /// Whether the graph was made for it.
    owns_graph: bool,
    origin: Handle,
    /// An error spoils a capture, and its streams refuse work until it ends.
    pub is_spoiled: bool,
}

#[derive(Clone)]
pub struct Position {
    pub capture: Handle,
    /// The nodes that the next one will depend on.
    pub frontier: Vec<Handle>,
}

/// `cudaStreamPerThread` is a stream of each thread's own, which an address in the thread tells apart.
fn key(stream: Handle) -> Handle {
    thread_local!(static PLACE: u8 = const { 0 });
    if stream == PER_THREAD_STREAM { PLACE.with(|place| ptr::from_ref(place).addr()) } else { stream }
}

impl Position {
    pub fn also_wait_for(&mut self, nodes: &[Handle]) {
        self.frontier.extend(nodes);
        self.frontier.sort_unstable();
        self.frontier.dedup();
    }
}

impl Captures {
    pub fn of(&mut self, stream: Handle) -> Option<(&mut Capture, &mut Position)> {
        let position = self.streams.get_mut(&key(stream))?;
        Some((self.all.get_mut(&position.capture)?, position))
    }

    pub(super) fn is_building(&self, graph: Handle) -> bool {
        self.all.values().any(|capture| capture.graph == graph)
    }

    fn spoil(&mut self, capture: Handle, error: Error) -> Error {
        self.all.entry(capture).and_modify(|capture| capture.is_spoiled = true);
        error
    }

    /// For what cannot be captured, such as waiting. Without a stream, it concerns them all.
    pub fn forbid(&mut self, stream: Option<Handle>) -> Result {
        let position = stream.map_or(self.streams.values().next(), |stream| self.streams.get(&key(stream)));
        let capture = position.map(|position| position.capture);
        capture.map_or(Ok(()), |capture| Err(self.spoil(capture, Error::StreamCaptureUnsupported)))
    }

    /// A captured event stands for an edge, and has no time or state to ask about.
    pub fn forbid_event(&mut self, event: Handle) -> Result {
        let capture = self.events.get(&event).map(|position| position.capture);
        capture.map_or(Ok(()), |capture| Err(self.spoil(capture, Error::CapturedEvent)))
    }

    /// Notes where `event` is recorded, and says whether that is in a capture.
    pub fn record(&mut self, event: Handle, stream: Handle) -> bool {
        self.events.remove(&event);
        self.events.extend(self.streams.get(&key(stream)).map(|position| (event, position.clone())));
        self.events.contains_key(&event)
    }

    /// A stream that waits for a captured event joins its capture.
    pub fn wait(&mut self, stream: Handle, event: Handle) -> Result {
        let Some(Position { capture, frontier }) = self.events.get(&event).cloned() else { return Ok(()) };
        if stream < PER_THREAD_STREAM {
            return Err(self.spoil(capture, Error::StreamCaptureImplicit));
        }
        let position = self.streams.entry(key(stream)).or_insert(Position { capture, frontier: Vec::new() });
        if position.capture != capture {
            return Err(self.spoil(capture, Error::StreamCaptureMerge));
        }
        position.also_wait_for(&frontier);
        Ok(())
    }
}

impl Context {
    /// The legacy stream waits for every blocking one, so it takes no work while one of those is capturing.
    pub fn capture_in_the_way_of(&self, stream: Handle) -> Option<Handle> {
        let is_blocking = |other: &Handle| self.state.streams.get(other).is_none_or(|&flags| flags == 0);
        let mut capturing = self.state.captures.streams.iter().take_while(|_| stream < PER_THREAD_STREAM);
        capturing.find(|(other, _)| is_blocking(other)).map(|(_, position)| position.capture)
    }

    /// For a stream that is being destroyed. A capture that it began could never end, so it ends now.
    pub(super) fn leave_capture(&mut self, stream: Handle) {
        let Some((capture, _)) = self.state.captures.of(stream) else { return };
        if capture.origin == stream {
            capture.is_spoiled = true;
            let _ = self.end_capture(stream);
        } else {
            self.state.captures.streams.remove(&stream);
        }
    }

    /// Checks that `stream` can take work, and says whether that work is captured.
    pub fn is_capturing(&mut self, stream: Handle) -> Result<bool> {
        self.check_stream(stream)?;
        let blocking = self.capture_in_the_way_of(stream);
        let captures = &mut self.state.captures;
        if let Some(capture) = blocking {
            return Err(captures.spoil(capture, Error::StreamCaptureImplicit));
        }
        match captures.of(stream) {
            Some((capture, _)) if capture.is_spoiled => Err(Error::StreamCaptureInvalidated),
            found => Ok(found.is_some()),
        }
    }

    pub fn capture(&mut self, stream: Handle, work: Work) -> Result {
        let (capture, position) = self.state.captures.of(stream).ok_or(Error::IllegalState)?;
        let (graph, frontier) = (capture.graph, position.frontier.clone());
        let node = self.add_node(graph, &frontier, work)?;
        self.state.captures.streams.entry(key(stream)).and_modify(|position| position.frontier = vec![node]);
        Ok(())
    }

    /// Captures into a new graph, or into `graph` after the nodes of `frontier`.
    pub fn begin_capture(&mut self, stream: Handle, graph: Option<Handle>, frontier: &[Handle]) -> Result {
        Error::StreamCaptureUnsupported.unless(stream >= PER_THREAD_STREAM)?;
        Error::IllegalState.unless(!self.is_capturing(stream)?)?;
        let (owns_graph, graph) = (graph.is_none(), graph.map_or_else(|| self.new_graph(), Ok)?);
        self.graph(graph)?.check_dependencies(frontier)?;
        let (capture, origin) = (self.new_handle()?, key(stream));
        let captures = &mut self.state.captures;
        captures.all.insert(capture, Capture { graph, owns_graph, origin, is_spoiled: false });
        captures.streams.insert(origin, Position { capture, frontier: frontier.to_vec() });
        Ok(())
    }

    pub fn end_capture(&mut self, stream: Handle) -> Result<Handle> {
        self.check_stream(stream)?;
        let captures = &mut self.state.captures;
        let (capture, position) = captures.of(stream).ok_or(Error::IllegalState)?;
        let (&mut Capture { graph, owns_graph, origin, is_spoiled }, ended) = (capture, position.clone());
        if origin != key(stream) {
            return Err(captures.spoil(ended.capture, Error::StreamCaptureUnmatched));
        }
        captures.all.remove(&ended.capture);
        captures.events.retain(|_, position| position.capture != ended.capture);
        let streams = captures.streams.extract_if(.., |_, position| position.capture == ended.capture);
        let ends: Vec<Handle> = streams.flat_map(|(_, position)| position.frontier).collect();

        let (mut joined, mut pending) = (BTreeSet::new(), ended.frontier);
        while let Some(node) = pending.pop() {
            if joined.insert(node) {
                pending.extend(self.node(node).iter().flat_map(|node| &node.dependencies));
            }
        }
        let outcome = Error::StreamCaptureInvalidated
            .unless(!is_spoiled)
            .and(Error::StreamCaptureUnjoined.unless(ends.iter().all(|end| joined.contains(end))));
        if outcome.is_err() && owns_graph {
            self.destroy_graph(graph)?;
        }
        outcome.map(|()| graph)
    }
}
