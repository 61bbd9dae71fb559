//! The driver's functions for streams and events.

use std::collections::BTreeSet;
use std::ffi::c_void;
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use super::{Context, Handle, Out, Result, object, store, with_context};
use crate::Code;
use crate::queue::{Event, Stream, Ticket};

const STREAM_NON_BLOCKING: u32 = 1;
const EVENT_DISABLE_TIMING: u32 = 2;

impl Context {
    fn stream_work(&mut self, stream: Handle) -> BTreeSet<Ticket> {
        let stream = self.stream(stream);
        self.queue.frontier(stream)
    }

    fn event_work(&mut self, event: Handle) -> BTreeSet<Ticket> {
        object(&mut self.events, event).record.iter().map(|(ticket, _)| *ticket).collect()
    }

    fn finish(&mut self, work: BTreeSet<Ticket>) -> Result {
        self.queue.finish(work, &self.memory)
    }

    /// The work is found unfinished once, so a loop of queries ends.
    fn query(&mut self, work: BTreeSet<Ticket>) -> Result {
        let was_done = !work.iter().any(|&ticket| self.queue.is_pending(ticket));
        self.finish(work).and(Code::NotReady.unless(was_done))
    }

    fn time(&mut self, event: Handle) -> Result<Instant> {
        match object(&mut self.events, event) {
            Event { is_timed: true, record: Some((_, time)) } => time.get().copied().ok_or(Code::NotReady),
            _ => Err(Code::InvalidHandle),
        }
    }
}

functions! {
    cuStreamCreateWithPriority(stream: Out<Handle>, flags: u32, _priority: i32) in context {
        Code::InvalidValue.unless(flags <= STREAM_NON_BLOCKING)?;
        let handle = context.new_handle();
        context.queue.streams.insert(handle, Stream { is_non_blocking: flags == STREAM_NON_BLOCKING, ..Stream::default() });
        store(stream, handle)
    }
    cuStreamDestroy_v2(stream: Handle) in context {
        context.stream(stream);
        object(&mut context.queue.streams, stream).is_destroyed = true;
        Ok(())
    }
    cuStreamSynchronize(stream: Handle) in context {
        let work = context.stream_work(stream);
        context.finish(work)
    }
    cuStreamQuery(stream: Handle) in context {
        let work = context.stream_work(stream);
        context.query(work)
    }
    cuStreamWaitEvent(stream: Handle, event: Handle, flags: u32) in context {
        Code::InvalidValue.unless(flags == 0)?;
        let (stream, work) = (context.stream(stream), context.event_work(event));
        context.queue.streams.entry(stream).or_default().frontier.extend(work);
        Ok(())
    }
    cuLaunchHostFunc(stream: Handle, function: extern "C" fn(*mut c_void), data: usize) in context {
        let work = move |_: &_| {
            function(data as *mut c_void);
            Ok(())
        };
        context.submit(stream, work).map(drop)
    }

    cuEventCreate(event: Out<Handle>, flags: u32) in context {
        Code::InvalidValue.unless(flags < 4)?;
        let handle = context.new_handle();
        context.events.insert(handle, Event { is_timed: flags & EVENT_DISABLE_TIMING == 0, record: None });
        store(event, handle)
    }
    cuEventDestroy_v2(event: Handle) in context {
        object(&mut context.events, event);
        context.events.remove(&event);
        Ok(())
    }
    cuEventRecord(event: Handle, stream: Handle) in context {
        let time = Arc::new(OnceLock::new());
        let stamp = Arc::clone(&time);
        let ticket = context.submit(stream, move |_| {
            stamp.get_or_init(Instant::now);
            Ok(())
        })?;
        object(&mut context.events, event).record = Some((ticket, time));
        Ok(())
    }
    cuEventSynchronize(event: Handle) in context {
        let work = context.event_work(event);
        context.finish(work)
    }
    cuEventQuery(event: Handle) in context {
        let work = context.event_work(event);
        context.query(work)
    }
    cuEventElapsedTime(milliseconds: Out<f32>, start: Handle, end: Handle) in context {
        let (start, end) = (context.time(start)?, context.time(end)?);
        store(milliseconds, (end.saturating_duration_since(start).as_secs_f32() - start.saturating_duration_since(end).as_secs_f32()) * 1e3)
    }
}
