//! Streams, and host functions in them.

use std::ffi::c_void;
use std::sync::Arc;

use super::{Out, Status, answer, call, query_status, status, store};
use crate::context::{self, Context, Handle, HostCall, Work};
use crate::device::Point;
use crate::error::{Error, Result};

const STREAM_FLAGS: u32 = 1;
const PRIORITY: u32 = 8;
const LEAST_PRIORITY: i32 = 0;
const GREATEST_PRIORITY: i32 = -5;

pub fn in_stream(stream: Handle, action: impl FnOnce(&mut Context) -> Result) -> Status {
    call(|context| context.choose_stream(stream).and_then(|()| action(context)))
}

#[unsafe(no_mangle)]
extern "C" fn cudaStreamCreate(stream: Out<Handle>) -> Status {
    cudaStreamCreateWithFlags(stream, 0)
}

#[unsafe(no_mangle)]
pub extern "C" fn cudaStreamCreateWithFlags(stream: Out<Handle>, flags: u32) -> Status {
    cudaStreamCreateWithPriority(stream, flags, LEAST_PRIORITY)
}

#[unsafe(no_mangle)]
extern "C" fn cudaStreamCreateWithPriority(stream: Out<Handle>, flags: u32, priority: i32) -> Status {
    answer(stream, |context| {
        Error::InvalidValue.unless(flags <= STREAM_FLAGS)?;
        let priority = priority.clamp(GREATEST_PRIORITY, LEAST_PRIORITY);
        let handle = context.create_stream(flags, priority)?;
        attribute(context, handle, PRIORITY)[0] = priority;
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
    call(|context| context.destroy_stream(stream))
}

#[unsafe(no_mangle)]
pub extern "C" fn cudaStreamSynchronize(stream: Handle) -> Status {
    status(context::wait(Point::Stream(stream), false))
}

#[unsafe(no_mangle)]
extern "C" fn cudaStreamQuery(stream: Handle) -> Status {
    query_status(context::wait(Point::Stream(stream), true))
}

fn call_back(stream: Handle, callback: Option<HostCall>) -> Status {
    let uncaptured = context::with(|context| {
        let callback = Arc::new(callback.ok_or(Error::InvalidValue)?);
        match context.is_capturing(stream)? {
            true => context.capture(stream, Work::Host(callback)).map(|()| None),
            false => Ok(Some(callback)),
        }
    });
    status(uncaptured.and_then(|callback| callback.map_or(Ok(()), |it| context::call_host(stream, &it))))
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
    flags: u32,
) -> Status {
    call_back(
        stream,
        function.filter(|_| flags == 0).map(|function| HostCall::Callback(function, stream, data)),
    )
}
