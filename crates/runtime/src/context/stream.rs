//! Streams, events and waiting.
//!
//! On an NVIDIA GPU they are the driver's own. Any other device has one queue, and running work in the
//! order in which it was asked for is a schedule that CUDA allows for any set of streams.

use std::sync::Arc;
use std::time::Instant;

use super::lock::barred;
use super::{Context, Handle, HostCall, with};
use crate::device::Point;
use crate::error::{Error, Result};

/// The last of the streams that always exist, after null and `cudaStreamLegacy`.
pub(super) const PER_THREAD_STREAM: Handle = 2;

/// The default stream, for the copies that return only once the host's side is done. It is no number
/// that a program would pass by mistake.
pub const BLOCKING: Handle = 0xb10c << 48;

const EVENT_DISABLE_TIMING: u32 = 2;
const EVENT_INTERPROCESS: u32 = 4;

pub struct Event {
    is_timed: bool,
    /// By the host's clock, where the device has none.
    recorded: Option<Instant>,
}

/// Waits for `point`, or only asks whether the device has got there. Other threads go on meanwhile.
pub fn wait(point: Point, only_asks: bool) -> Result {
    let wait = with(|context| {
        match point {
            Point::Device => context.state.captures.forbid(None)?,
            Point::Stream(stream) => {
                context.check_stream(stream)?;
                context.state.captures.forbid(Some(stream))?;
            }
            Point::Event(event) => {
                context.event(event)?;
                context.state.captures.forbid_event(event)?;
            }
        }
        match context.device.as_cuda() {
            Some(cuda) => cuda.wait_for(point).map(Some),
            None => context.synchronize().map(|()| None),
        }
    })?;
    let Some(wait) = wait else { return Ok(()) };
    let waited = wait.run(only_asks);
    with(|context| match waited.map(|()| point)? {
        _ if only_asks => Ok(()),
        Point::Device => context.print_any_log().and_then(|()| context.check_services()),
        _ => context.print_any_log(),
    })
}

/// Makes a call once the stream's earlier work is done, and without the runtime's lock.
pub fn call_host(stream: Handle, call: &Arc<HostCall>) -> Result {
    let is_due = with(|context| {
        context.choose_stream(stream)?;
        let call = Arc::clone(call);
        match context.device.as_cuda() {
            // Another thread may hold the lock until the call returns.
            Some(cuda) => cuda.call_host(move || barred(|| call.run())).map(|()| false),
            None => context.synchronize().map(|()| true),
        }
    })?;
    if is_due {
        call.run();
    }
    Ok(())
}

impl Context {
    pub fn check_stream(&self, stream: Handle) -> Result {
        Error::InvalidResourceHandle
            .unless(stream <= PER_THREAD_STREAM || self.state.streams.contains_key(&stream))
    }

    /// Says where work goes, until the lock is released.
    pub fn choose_stream(&mut self, stream: Handle) -> Result {
        self.check_stream(stream)?;
        self.on_cuda(|cuda| cuda.choose_stream(stream))
    }

    /// Waits at least for the chosen stream, and prints what kernels have logged.
    pub(super) fn synchronize_stream(&mut self) -> Result {
        match self.device.as_cuda() {
            Some(cuda) => cuda.finish_stream().and_then(|()| self.print_any_log()),
            None => self.synchronize(),
        }
    }

    pub fn create_stream(&mut self, flags: u32, priority: i32) -> Result<Handle> {
        let stream = self.new_handle()?;
        self.on_cuda(|cuda| cuda.create_stream(stream, flags, priority))?;
        self.state.streams.insert(stream, flags);
        Ok(stream)
    }

    pub fn destroy_stream(&mut self, stream: Handle) -> Result {
        Error::InvalidResourceHandle.unless(self.state.streams.contains_key(&stream))?;
        self.leave_capture(stream);
        self.state.streams.remove(&stream);
        self.state.stream_attributes.extract_if((stream, 0)..(stream + 1, 0), |_, _| true).for_each(drop);
        self.cuda().into_iter().for_each(|cuda| cuda.destroy(stream));
        Ok(())
    }

    pub fn event(&mut self, event: Handle) -> Result<&mut Event> {
        self.state.events.get_mut(&event).ok_or(Error::InvalidResourceHandle)
    }

    pub fn create_event(&mut self, flags: u32) -> Result<Handle> {
        let is_timed = flags & EVENT_DISABLE_TIMING == 0;
        Error::InvalidValue.unless(!is_timed || flags & EVENT_INTERPROCESS == 0)?;
        let event = self.new_handle()?;
        self.on_cuda(|cuda| cuda.create_event(event, flags & !EVENT_INTERPROCESS))?;
        self.state.events.insert(event, Event { is_timed, recorded: None });
        Ok(event)
    }

    pub fn destroy_event(&mut self, event: Handle) -> Result {
        self.state.events.remove(&event).ok_or(Error::InvalidResourceHandle)?;
        self.cuda().into_iter().for_each(|cuda| cuda.destroy(event));
        Ok(())
    }

    /// In the chosen stream.
    pub fn record_event(&mut self, event: Handle) -> Result {
        let is_timed = self.event(event)?.is_timed;
        if let Some(cuda) = self.device.as_cuda() {
            return cuda.record_event(event);
        }
        if is_timed {
            self.finish()?;
            self.event(event)?.recorded = Some(Instant::now());
        }
        Ok(())
    }

    /// Makes the chosen stream's later work wait.
    pub fn await_event(&mut self, event: Handle) -> Result {
        self.event(event)?;
        self.on_cuda(|cuda| cuda.await_event(event))
    }

    pub fn elapsed_milliseconds(&mut self, start: Handle, end: Handle) -> Result<f32> {
        let times = self.event(start)?.recorded.zip(self.event(end)?.recorded);
        if let Some(cuda) = self.device.as_cuda() {
            return cuda.elapsed_milliseconds(start, end);
        }
        let (start, end) = times.ok_or(Error::InvalidResourceHandle)?;
        // Each difference stops at zero, so an end before the start gives a negative time.
        Ok(((end - start).as_secs_f32() - (start - end).as_secs_f32()) * 1000.0)
    }
}
