//! Instantiating, updating and launching graphs.

use super::stream::in_stream;
use super::{Out, Status, answer, call, status, store};
use crate::context::{self, Handle, Work};
use crate::error::Error;

/// All but `cudaGraphInstantiateFlagDeviceLaunch`.
const INSTANTIATE_FLAGS: u64 = 0b1011;

#[unsafe(no_mangle)]
extern "C" fn cudaGraphInstantiate(executable: Out<Handle>, graph: Handle, flags: u64) -> Status {
    answer(executable, |context| {
        Error::InvalidValue.unless(flags & !INSTANTIATE_FLAGS == 0)?;
        let (made, handle) = (context.instantiate(graph, flags)?, context.new_handle()?);
        context.state.graphs.executables.insert(handle, made);
        Ok(handle)
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaGraphInstantiateWithFlags(executable: Out<Handle>, graph: Handle, flags: u64) -> Status {
    cudaGraphInstantiate(executable, graph, flags)
}

#[unsafe(no_mangle)]
extern "C" fn cudaGraphExecGetFlags(executable: Handle, flags: Out<u64>) -> Status {
    answer(flags, |context| Ok(context.executable(executable)?.flags))
}

#[unsafe(no_mangle)]
extern "C" fn cudaGraphExecDestroy(executable: Handle) -> Status {
    call(|context| {
        context.state.graphs.executables.remove(&executable).ok_or(Error::InvalidValue)?;
        context.release_graph_memory()
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaGraphUpload(executable: Handle, stream: Handle) -> Status {
    in_stream(stream, |context| context.executable(executable).map(drop))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaGraphLaunch(executable: Handle, stream: Handle) -> Status {
    let found = context::with(|context| {
        context.is_capturing(stream).and(context.state.captures.forbid(Some(stream)))?;
        context.executable(executable).cloned()
    });
    // SAFETY: CUDA has a program keep the memory that a graph names valid while it launches that.
    status(found.and_then(|executable| unsafe { executable.launch(stream) }))
}

#[repr(C)]
struct UpdateResult {
    result: u32,
    node: Handle,
    from_node: Handle,
}

#[unsafe(no_mangle)]
extern "C" fn cudaGraphExecUpdate(executable: Handle, graph: Handle, outcome: Out<UpdateResult>) -> Status {
    call(|context| {
        let outcome =
            outcome.ok_or(Error::InvalidValue)?.write(UpdateResult { result: 1, node: 0, from_node: 0 });
        let new = context.instantiate(graph, 0)?;
        let updated = context.executable(executable)?.update(new);
        (outcome.result, outcome.node) = updated.map_or_else(|(why, node)| (why as u32, node), |()| (0, 0));
        Error::GraphExecUpdateFailure.unless(updated.is_ok())
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaGraphNodeSetEnabled(executable: Handle, node: Handle, is_enabled: u32) -> Status {
    call(|context| {
        let step = context.executable(executable)?.step(node)?;
        Error::InvalidValue.unless(matches!(step.work, Work::Launch(_) | Work::Copy(_) | Work::Fill(_)))?;
        step.is_enabled = is_enabled != 0;
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaGraphNodeGetEnabled(executable: Handle, node: Handle, is_enabled: Out<u32>) -> Status {
    call(|context| store(is_enabled, context.executable(executable)?.step(node)?.is_enabled.into()))
}
