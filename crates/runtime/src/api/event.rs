//! Events: recording them, waiting for them and timing with them.

use super::stream::in_stream;
use super::{Out, Status, answer, call, query_status, status, store};
use crate::context::{self, Handle, Work};
use crate::device::Point;
use crate::error::Error;

const EVENT_FLAGS: u32 = 7;

/// In a capture, makes recording or waiting a node of its own instead of an edge.
const EVENT_EXTERNAL: u32 = 1;

#[unsafe(no_mangle)]
extern "C" fn cudaEventCreate(event: Out<Handle>) -> Status {
    cudaEventCreateWithFlags(event, 0)
}

#[unsafe(no_mangle)]
pub extern "C" fn cudaEventCreateWithFlags(event: Out<Handle>, flags: u32) -> Status {
    answer(event, |context| {
        Error::InvalidValue.unless(flags <= EVENT_FLAGS)?;
        context.create_event(flags)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn cudaEventDestroy(event: Handle) -> Status {
    call(|context| context.destroy_event(event))
}

#[unsafe(no_mangle)]
pub extern "C" fn cudaEventRecord(event: Handle, stream: Handle) -> Status {
    cudaEventRecordWithFlags(event, stream, 0)
}

#[unsafe(no_mangle)]
extern "C" fn cudaEventRecordWithFlags(event: Handle, stream: Handle, flags: u32) -> Status {
    in_stream(stream, |context| {
        context.event(event)?;
        Error::InvalidValue.unless(flags <= EVENT_EXTERNAL)?;
        if context.is_capturing(stream)? && flags == EVENT_EXTERNAL {
            return context.capture(stream, Work::RecordEvent(event));
        }
        if context.state.captures.record(event, stream) { Ok(()) } else { context.record_event(event) }
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn cudaEventSynchronize(event: Handle) -> Status {
    status(context::wait(Point::Event(event), false))
}

#[unsafe(no_mangle)]
extern "C" fn cudaEventQuery(event: Handle) -> Status {
    query_status(context::wait(Point::Event(event), true))
}

#[unsafe(no_mangle)]
pub extern "C" fn cudaEventElapsedTime(milliseconds: Out<f32>, start: Handle, end: Handle) -> Status {
    query_status(context::with(|context| store(milliseconds, context.elapsed_milliseconds(start, end)?)))
}

#[unsafe(no_mangle)]
extern "C" fn cudaStreamWaitEvent(stream: Handle, event: Handle, flags: u32) -> Status {
    in_stream(stream, |context| {
        context.event(event)?;
        Error::InvalidValue.unless(flags <= EVENT_EXTERNAL)?;
        if context.is_capturing(stream)? && flags == EVENT_EXTERNAL {
            return context.capture(stream, Work::WaitEvent(event));
        }
        context.state.captures.wait(stream, event)?;
        if context.is_capturing(stream)? { Ok(()) } else { context.await_event(event) }
    })
}
