//! Streams and events. All work runs in order, so recording an event waits for the device and reads
//! the clock, and nothing is ever found unfinished.

use std::ffi::c_void;
use std::time::Instant;

use super::{Out, Status, answer, call, store};
use crate::context::{Context, Event, Handle};
use crate::error::{Error, Result};

const STREAM_FLAGS: u32 = 1;
const EVENT_FLAGS: u32 = 7;
const EVENT_DISABLE_TIMING: u32 = 2;

pub fn in_stream(stream: Handle, action: impl FnOnce(&mut Context) -> Result) -> Status {
    call(|context| context.check_stream(stream).and_then(|()| action(context)))
}

#[unsafe(no_mangle)]
extern "C" fn cudaStreamCreate(stream: Out<Handle>) -> Status {
    cudaStreamCreateWithFlags(stream, 0)
}

#[unsafe(no_mangle)]
extern "C" fn cudaStreamCreateWithFlags(stream: Out<Handle>, flags: u32) -> Status {
    answer(stream, |context| {
        Error::InvalidValue.unless(flags <= STREAM_FLAGS)?;
        let handle = context.new_handle();
        context.state.streams.insert(handle, flags);
        Ok(handle)
    })
}

/// CUDA clamps a priority to the device's range, which here holds only 0.
#[unsafe(no_mangle)]
extern "C" fn cudaStreamCreateWithPriority(stream: Out<Handle>, flags: u32, _priority: i32) -> Status {
    cudaStreamCreateWithFlags(stream, flags)
}

#[unsafe(no_mangle)]
extern "C" fn cudaDeviceGetStreamPriorityRange(least: Out<i32>, greatest: Out<i32>) -> Status {
    call(|_| {
        for bound in [least, greatest].into_iter().flatten() {
            bound.write(0);
        }
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaStreamGetPriority(stream: Handle, priority: Out<i32>) -> Status {
    in_stream(stream, |_| store(priority, 0))
}

#[unsafe(no_mangle)]
extern "C" fn cudaStreamGetFlags(stream: Handle, flags: Out<u32>) -> Status {
    in_stream(stream, |context| store(flags, context.state.streams.get(&stream).copied().unwrap_or(0)))
}

#[unsafe(no_mangle)]
extern "C" fn cudaStreamDestroy(stream: Handle) -> Status {
    call(|context| context.state.streams.remove(&stream).map(drop).ok_or(Error::InvalidResourceHandle))
}

#[unsafe(no_mangle)]
extern "C" fn cudaStreamSynchronize(stream: Handle) -> Status {
    in_stream(stream, Context::synchronize)
}

#[unsafe(no_mangle)]
extern "C" fn cudaStreamQuery(stream: Handle) -> Status {
    cudaStreamSynchronize(stream)
}

#[unsafe(no_mangle)]
extern "C" fn cudaStreamWaitEvent(stream: Handle, event: Handle, _flags: u32) -> Status {
    in_stream(stream, |context| context.event(event).map(drop))
}

/// Calls back once earlier work is done, without the runtime's lock.
fn call_back(stream: Handle, callback: Option<impl FnOnce()>) -> Status {
    let status = in_stream(stream, |context| {
        Error::InvalidValue.unless(callback.is_some()).and_then(|()| context.synchronize())
    });
    if let (0, Some(callback)) = (status, callback) {
        callback();
    }
    status
}

#[unsafe(no_mangle)]
extern "C" fn cudaLaunchHostFunc(
    stream: Handle,
    function: Option<extern "C" fn(*mut c_void)>,
    data: *mut c_void,
) -> Status {
    call_back(stream, function.map(|function| move || function(data)))
}

#[unsafe(no_mangle)]
extern "C" fn cudaStreamAddCallback(
    stream: Handle,
    function: Option<extern "C" fn(Handle, Status, *mut c_void)>,
    data: *mut c_void,
    _flags: u32,
) -> Status {
    call_back(stream, function.map(|function| move || function(stream, 0, data)))
}

#[unsafe(no_mangle)]
extern "C" fn cudaEventCreate(event: Out<Handle>) -> Status {
    cudaEventCreateWithFlags(event, 0)
}

#[unsafe(no_mangle)]
extern "C" fn cudaEventCreateWithFlags(event: Out<Handle>, flags: u32) -> Status {
    answer(event, |context| {
        Error::InvalidValue.unless(flags <= EVENT_FLAGS)?;
        let handle = context.new_handle();
        let is_timed = flags & EVENT_DISABLE_TIMING == 0;
        context.state.events.insert(handle, Event { is_timed, recorded: None });
        Ok(handle)
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaEventDestroy(event: Handle) -> Status {
    call(|context| context.state.events.remove(&event).map(drop).ok_or(Error::InvalidResourceHandle))
}

#[unsafe(no_mangle)]
extern "C" fn cudaEventRecord(event: Handle, stream: Handle) -> Status {
    in_stream(stream, |context| {
        if context.event(event)?.is_timed {
            context.finish()?;
            context.event(event)?.recorded = Some(Instant::now());
        }
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaEventRecordWithFlags(event: Handle, stream: Handle, _flags: u32) -> Status {
    cudaEventRecord(event, stream)
}

#[unsafe(no_mangle)]
extern "C" fn cudaEventSynchronize(event: Handle) -> Status {
    call(|context| {
        context.event(event)?;
        context.synchronize()
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaEventQuery(event: Handle) -> Status {
    cudaEventSynchronize(event)
}

#[unsafe(no_mangle)]
extern "C" fn cudaEventElapsedTime(milliseconds: Out<f32>, start: Handle, end: Handle) -> Status {
    answer(milliseconds, |context| {
        let mut time = |event| context.event(event)?.recorded.ok_or(Error::InvalidResourceHandle);
        let (start, end) = (time(start)?, time(end)?);
        // Each difference stops at zero, so an end before the start gives a negative time.
        Ok(((end - start).as_secs_f32() - (start - end).as_secs_f32()) * 1000.0)
    })
}
