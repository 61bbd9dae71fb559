//! Streams and events. All work runs in order, so recording an event waits for the device and reads
//! the clock, and nothing is ever found unfinished.

use std::ffi::c_void;
use std::sync::Arc;

use super::{Out, Status, answer, call, status, store};
use crate::context::{self, Context, Event, Handle, HostCall, Work};
use crate::error::{Error, Result};

const STREAM_FLAGS: u32 = 1;
const EVENT_FLAGS: u32 = 7;
const EVENT_DISABLE_TIMING: u32 = 2;

/// In a capture, makes recording or waiting a node of its own instead of an edge.
const EVENT_EXTERNAL: u32 = 1;

const PRIORITY: u32 = 8;
const LEAST_PRIORITY: i32 = 0;
const GREATEST_PRIORITY: i32 = -5;

pub fn in_stream(stream: Handle, action: impl FnOnce(&mut Context) -> Result) -> Status {
    call(|context| context.check_stream(stream).and_then(|()| action(context)))
}

#[unsafe(no_mangle)]
extern "C" fn cudaStreamCreate(stream: Out<Handle>) -> Status {
    cudaStreamCreateWithFlags(stream, 0)
}

#[unsafe(no_mangle)]
pub extern "C" fn cudaStreamCreateWithFlags(stream: Out<Handle>, flags: u32) -> Status {
    cudaStreamCreateWithPriority(stream, flags, LEAST_PRIORITY)
}

/// A priority only chooses among work that is waiting, and none ever is.
#[unsafe(no_mangle)]
extern "C" fn cudaStreamCreateWithPriority(stream: Out<Handle>, flags: u32, priority: i32) -> Status {
    answer(stream, |context| {
        Error::InvalidValue.unless(flags <= STREAM_FLAGS)?;
        let handle = context.new_handle();
        context.state.streams.insert(handle, flags);
        attribute(context, handle, PRIORITY)[0] = priority.clamp(GREATEST_PRIORITY, LEAST_PRIORITY);
        Ok(handle)
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaDeviceGetStreamPriorityRange(least: Out<i32>, greatest: Out<i32>) -> Status {
    call(|_| {
        // CUDA lets a program leave out either.
        let _ = (store(least, LEAST_PRIORITY), store(greatest, GREATEST_PRIORITY));
        Ok(())
    })
}

fn attribute(context: &mut Context, stream: Handle, id: u32) -> &mut [i32; 16] {
    context.state.stream_attributes.entry((stream, id)).or_default()
}

#[unsafe(no_mangle)]
extern "C" fn cudaStreamSetAttribute(stream: Handle, id: u32, value: Option<&[i32; 16]>) -> Status {
    in_stream(stream, |context| {
        value.ok_or(Error::InvalidValue).map(|value| *attribute(context, stream, id) = *value)
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaStreamGetAttribute(stream: Handle, id: u32, value: Out<[i32; 16]>) -> Status {
    in_stream(stream, |context| store(value, *attribute(context, stream, id)))
}

#[unsafe(no_mangle)]
extern "C" fn cudaStreamGetPriority(stream: Handle, priority: Out<i32>) -> Status {
    in_stream(stream, |context| store(priority, attribute(context, stream, PRIORITY)[0]))
}

#[unsafe(no_mangle)]
extern "C" fn cudaStreamGetFlags(stream: Handle, flags: Out<u32>) -> Status {
    in_stream(stream, |context| store(flags, context.state.streams.get(&stream).copied().unwrap_or(0)))
}

#[unsafe(no_mangle)]
pub extern "C" fn cudaStreamDestroy(stream: Handle) -> Status {
    call(|context| {
        context.state.streams.remove(&stream).ok_or(Error::InvalidResourceHandle)?;
        context.state.stream_attributes.extract_if((stream, 0)..(stream + 1, 0), |_, _| true).for_each(drop);
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn cudaStreamSynchronize(stream: Handle) -> Status {
    in_stream(stream, |context| {
        context.state.captures.forbid(Some(stream)).and_then(|()| context.synchronize())
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaStreamQuery(stream: Handle) -> Status {
    cudaStreamSynchronize(stream)
}

#[unsafe(no_mangle)]
extern "C" fn cudaStreamWaitEvent(stream: Handle, event: Handle, flags: u32) -> Status {
    call(|context| {
        context.event(event)?;
        match context.is_capturing(stream)? && flags == EVENT_EXTERNAL {
            true => context.capture(stream, Work::WaitEvent(event)),
            false => context.state.captures.wait(stream, event),
        }
    })
}

/// Calls back once earlier work is done, without the runtime's lock.
fn call_back(stream: Handle, callback: Option<HostCall>) -> Status {
    let due = context::with(|context| {
        let callback = callback.ok_or(Error::InvalidValue)?;
        match context.is_capturing(stream)? {
            true => context.capture(stream, Work::Host(Arc::new(callback))).map(|()| None),
            false => context.synchronize().map(|()| Some(callback)),
        }
    });
    status(due.map(|callback| callback.iter().for_each(HostCall::run)))
}

#[unsafe(no_mangle)]
extern "C" fn cudaLaunchHostFunc(
    stream: Handle,
    function: Option<extern "C" fn(*mut c_void)>,
    data: usize,
) -> Status {
    call_back(stream, function.map(|function| HostCall::Function(function, data)))
}

#[unsafe(no_mangle)]
extern "C" fn cudaStreamAddCallback(
    stream: Handle,
    function: Option<extern "C" fn(Handle, Status, *mut c_void)>,
    data: usize,
    _flags: u32,
) -> Status {
    call_back(stream, function.map(|function| HostCall::Callback(function, stream, data)))
}

#[unsafe(no_mangle)]
extern "C" fn cudaEventCreate(event: Out<Handle>) -> Status {
    cudaEventCreateWithFlags(event, 0)
}

#[unsafe(no_mangle)]
pub extern "C" fn cudaEventCreateWithFlags(event: Out<Handle>, flags: u32) -> Status {
    answer(event, |context| {
        Error::InvalidValue.unless(flags <= EVENT_FLAGS)?;
        let handle = context.new_handle();
        let is_timed = flags & EVENT_DISABLE_TIMING == 0;
        context.state.events.insert(handle, Event { is_timed, recorded: None });
        Ok(handle)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn cudaEventDestroy(event: Handle) -> Status {
    call(|context| context.state.events.remove(&event).map(drop).ok_or(Error::InvalidResourceHandle))
}

#[unsafe(no_mangle)]
pub extern "C" fn cudaEventRecord(event: Handle, stream: Handle) -> Status {
    cudaEventRecordWithFlags(event, stream, 0)
}

#[unsafe(no_mangle)]
extern "C" fn cudaEventRecordWithFlags(event: Handle, stream: Handle, flags: u32) -> Status {
    call(|context| {
        context.event(event)?;
        if context.is_capturing(stream)? && flags == EVENT_EXTERNAL {
            return context.capture(stream, Work::RecordEvent(event));
        }
        if context.state.captures.record(event, stream) { Ok(()) } else { context.record_event(event) }
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn cudaEventSynchronize(event: Handle) -> Status {
    call(|context| {
        context.event(event)?;
        context.state.captures.forbid_event(event)?;
        context.synchronize()
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaEventQuery(event: Handle) -> Status {
    cudaEventSynchronize(event)
}

#[unsafe(no_mangle)]
pub extern "C" fn cudaEventElapsedTime(milliseconds: Out<f32>, start: Handle, end: Handle) -> Status {
    answer(milliseconds, |context| {
        let mut time = |event| context.event(event)?.recorded.ok_or(Error::InvalidResourceHandle);
        let (start, end) = (time(start)?, time(end)?);
        // Each difference stops at zero, so an end before the start gives a negative time.
        Ok(((end - start).as_secs_f32() - (start - end).as_secs_f32()) * 1000.0)
    })
}
