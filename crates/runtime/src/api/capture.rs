//! Capturing a stream's work into a graph.

use std::cell::Cell;
use std::ffi::c_void;
use std::ptr;

use super::stream::in_stream;
use super::{Out, Status, call, items, status, store};
use crate::context::Handle;
use crate::error::Error;

/// The modes differ in which calls they forbid during a capture. Here none forbids what works anyway.
const LAST_MODE: u32 = 2;

#[unsafe(no_mangle)]
extern "C" fn cudaStreamBeginCapture(stream: Handle, mode: u32) -> Status {
    call(|context| {
        Error::InvalidValue.unless(mode <= LAST_MODE).and_then(|()| context.begin_capture(stream, None, &[]))
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaStreamBeginCaptureToGraph(
    stream: Handle,
    graph: Handle,
    dependencies: *const Handle,
    _edges: *const c_void,
    count: usize,
    mode: u32,
) -> Status {
    call(|context| {
        Error::InvalidValue.unless(mode <= LAST_MODE)?;
        // SAFETY: the program passes `count` dependencies.
        context.begin_capture(stream, Some(graph), unsafe { items(dependencies, count) }?)
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaStreamEndCapture(stream: Handle, graph: Out<Handle>) -> Status {
    call(|context| {
        let ended = context.end_capture(stream);
        let _ = store(graph, ended.unwrap_or(0));
        ended.map(drop)
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaStreamIsCapturing(stream: Handle, state: Out<u32>) -> Status {
    cudaStreamGetCaptureInfo(stream, state, None, None, None, None)
}

#[unsafe(no_mangle)]
extern "C" fn cudaStreamGetCaptureInfo(
    stream: Handle,
    state: Out<u32>,
    id: Out<usize>,
    graph: Out<Handle>,
    dependencies: Out<*const Handle>,
    count: Out<usize>,
) -> Status {
    in_stream(stream, |context| {
        Error::StreamCaptureImplicit.unless(context.capture_in_the_way_of(stream).is_none())?;
        let Some((capture, position)) = context.state.captures.of(stream) else { return store(state, 0) };
        let _ = (store(id, position.capture), store(graph, capture.graph));
        let nodes = &position.frontier;
        let _ = store(dependencies, if nodes.is_empty() { ptr::null() } else { nodes.as_ptr() });
        let _ = store(count, nodes.len());
        store(state, 1 + u32::from(capture.is_spoiled))
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaStreamUpdateCaptureDependencies(
    stream: Handle,
    dependencies: *const Handle,
    count: usize,
    replaces: u32,
) -> Status {
    in_stream(stream, |context| {
        // SAFETY: the program passes `count` dependencies. They may be the stream's own list, so they are copied.
        let nodes = unsafe { items(dependencies, count) }?.to_vec();
        let graph = context.state.captures.of(stream).ok_or(Error::IllegalState)?.0.graph;
        context.graph(graph)?.check_dependencies(&nodes).and(Error::InvalidValue.unless(replaces <= 1))?;
        let (_, position) = context.state.captures.of(stream).ok_or(Error::IllegalState)?;
        position.frontier.retain(|_| replaces == 0);
        position.also_wait_for(&nodes);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaThreadExchangeStreamCaptureMode(mode: Option<&mut u32>) -> Status {
    thread_local!(static MODE: Cell<u32> = const { Cell::new(0) });
    let mode = mode.filter(|mode| **mode <= LAST_MODE).ok_or(Error::InvalidValue);
    status(mode.map(|mode| *mode = MODE.replace(*mode)))
}
