//! A graph's nodes: adding one of each kind, and reading and changing what it does.

mod parameters;

use std::ffi::c_void;
use std::mem::discriminant;

use super::transfer::{Memcpy3DParms, linear, symbol_copy};
use super::{Out, Status, answer, call, items};
use crate::context::{Context, Handle, Work};
use crate::error::{Error, Result};
use parameters::{
    AllocationParameters, AnyParameters, HostParameters, KernelParameters, MemsetParameters, add_child,
    node_type,
};

/// # Safety
/// There are `count` dependencies.
unsafe fn add(
    node: Out<Handle>,
    graph: Handle,
    dependencies: *const Handle,
    count: usize,
    work: impl FnOnce(&mut Context) -> Result<Work>,
) -> Status {
    answer(node, |context| {
        // SAFETY: the caller vouches for `count` dependencies.
        let (work, dependencies) = (work(context)?, unsafe { items(dependencies, count) }?);
        context.add_node(graph, dependencies, work)
    })
}

/// Changes a node, in its graph or in an executable. It stays of its kind.
fn set(executable: Option<Handle>, node: Handle, work: impl FnOnce(&mut Context) -> Result<Work>) -> Status {
    call(|context| {
        let new = work(context)?;
        context.check_work(&new)?;
        let old = match executable {
            Some(executable) => &mut context.executable(executable)?.step(node)?.work,
            None => &mut context.node(node)?.work,
        };
        Error::InvalidValue.unless(discriminant(old) == discriminant(&new)).map(|()| *old = new)
    })
}

fn get<T>(out: Out<T>, node: Handle, read: impl FnOnce(&Work) -> Option<T>) -> Status {
    answer(out, |context| read(&context.node(node)?.work).ok_or(Error::InvalidValue))
}

/// For each kind of node, the functions that add one, change it in its graph, and change it in an
/// executable. They take the same last arguments, from which an expression makes the work.
macro_rules! nodes {
    ($($add:ident $set:ident $set_in_executable:ident |$context:pat_param $(, $arg:ident: $ty:ty)*| $work:expr;)*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $add(node: Out<Handle>, graph: Handle, after: *const Handle, count: usize $(, $arg: $ty)*) -> Status {
            let work = |$context: &mut Context| $work;
            // SAFETY: the program passes `count` dependencies.
            unsafe { add(node, graph, after, count, work) }
        }

        #[unsafe(no_mangle)]
        unsafe extern "C" fn $set(node: Handle $(, $arg: $ty)*) -> Status {
            set(None, node, |$context| $work)
        }

        #[unsafe(no_mangle)]
        unsafe extern "C" fn $set_in_executable(executable: Handle, node: Handle $(, $arg: $ty)*) -> Status {
            set(Some(executable), node, |$context| $work)
        }
    )*};
}

nodes! {
    cudaGraphAddKernelNode cudaGraphKernelNodeSetParams cudaGraphExecKernelNodeSetParams
    // SAFETY: the program passes a value for each of the kernel's parameters.
    |context, given: Option<&KernelParameters>| unsafe { given.ok_or(Error::InvalidValue)?.work(context) };

    cudaGraphAddMemsetNode cudaGraphMemsetNodeSetParams cudaGraphExecMemsetNodeSetParams
    |_, given: Option<&MemsetParameters>| given.ok_or(Error::InvalidValue)?.work();

    cudaGraphAddHostNode cudaGraphHostNodeSetParams cudaGraphExecHostNodeSetParams
    |_, given: Option<&HostParameters>| given.ok_or(Error::InvalidValue)?.work();

    cudaGraphAddMemcpyNode cudaGraphMemcpyNodeSetParams cudaGraphExecMemcpyNodeSetParams
    |context, given: Option<&Memcpy3DParms>| given.ok_or(Error::InvalidValue)?.transfer(context).map(Work::Copy);

    cudaGraphAddMemcpyNode1D cudaGraphMemcpyNodeSetParams1D cudaGraphExecMemcpyNodeSetParams1D
    |_, to: *mut u8, from: *mut u8, size: usize, kind: u32| linear(to, from, size, kind).map(Work::Copy);

    cudaGraphAddMemcpyNodeToSymbol cudaGraphMemcpyNodeSetParamsToSymbol cudaGraphExecMemcpyNodeSetParamsToSymbol
    |context, symbol: *const c_void, from: *mut u8, size: usize, offset: usize, kind: u32|
        symbol_copy(context, (symbol, offset), from, size, kind, true).map(Work::Copy);

    cudaGraphAddMemcpyNodeFromSymbol cudaGraphMemcpyNodeSetParamsFromSymbol cudaGraphExecMemcpyNodeSetParamsFromSymbol
    |context, to: *mut u8, symbol: *const c_void, size: usize, offset: usize, kind: u32|
        symbol_copy(context, (symbol, offset), to, size, kind, false).map(Work::Copy);

    cudaGraphAddEventRecordNode cudaGraphEventRecordNodeSetEvent cudaGraphExecEventRecordNodeSetEvent
    |context, event: Handle| context.event(event).map(|_| Work::RecordEvent(event));

    cudaGraphAddEventWaitNode cudaGraphEventWaitNodeSetEvent cudaGraphExecEventWaitNodeSetEvent
    |context, event: Handle| context.event(event).map(|_| Work::WaitEvent(event));
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaGraphAddEmptyNode(
    node: Out<Handle>,
    graph: Handle,
    after: *const Handle,
    count: usize,
) -> Status {
    // SAFETY: the program passes `count` dependencies.
    unsafe { add(node, graph, after, count, |_| Ok(Work::Nothing)) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaGraphAddMemAllocNode(
    node: Out<Handle>,
    graph: Handle,
    after: *const Handle,
    count: usize,
    given: Option<&mut AllocationParameters>,
) -> Status {
    // SAFETY: the program passes `count` dependencies.
    unsafe { add(node, graph, after, count, |context| given.ok_or(Error::InvalidValue)?.reserve(context)) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaGraphAddMemFreeNode(
    node: Out<Handle>,
    graph: Handle,
    after: *const Handle,
    count: usize,
    start: usize,
) -> Status {
    // SAFETY: the program passes `count` dependencies.
    unsafe { add(node, graph, after, count, |context| context.reservation(start).map(Work::Free)) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaGraphAddChildGraphNode(
    node: Out<Handle>,
    graph: Handle,
    after: *const Handle,
    count: usize,
    child: Handle,
) -> Status {
    // SAFETY: the program passes `count` dependencies.
    answer(node, |context| add_child(context, graph, unsafe { items(after, count) }?, child))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaGraphAddNode(
    node: Out<Handle>,
    graph: Handle,
    after: *const Handle,
    count: usize,
    given: Option<&mut AnyParameters>,
) -> Status {
    // SAFETY: the program passes `count` dependencies, and parameters of the kind that they say.
    answer(node, |context| unsafe {
        given.ok_or(Error::InvalidValue)?.add(context, graph, items(after, count)?)
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaGraphNodeSetParams(node: Handle, given: Option<&AnyParameters>) -> Status {
    // SAFETY: the program passes parameters of the kind that they say.
    set(None, node, |context| unsafe { given.ok_or(Error::InvalidValue)?.work(context) })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaGraphExecNodeSetParams(
    executable: Handle,
    node: Handle,
    given: Option<&AnyParameters>,
) -> Status {
    // SAFETY: the program passes parameters of the kind that they say.
    set(Some(executable), node, |context| unsafe { given.ok_or(Error::InvalidValue)?.work(context) })
}

#[unsafe(no_mangle)]
extern "C" fn cudaGraphNodeGetType(node: Handle, kind: Out<u32>) -> Status {
    get(kind, node, |work| Some(node_type(work)))
}

#[unsafe(no_mangle)]
extern "C" fn cudaGraphKernelNodeGetParams(node: Handle, out: Out<KernelParameters>) -> Status {
    get(out, node, KernelParameters::of)
}

#[unsafe(no_mangle)]
extern "C" fn cudaGraphMemsetNodeGetParams(node: Handle, out: Out<MemsetParameters>) -> Status {
    get(out, node, MemsetParameters::of)
}

#[unsafe(no_mangle)]
extern "C" fn cudaGraphHostNodeGetParams(node: Handle, out: Out<HostParameters>) -> Status {
    get(out, node, HostParameters::of)
}

#[unsafe(no_mangle)]
extern "C" fn cudaGraphChildGraphNodeGetGraph(node: Handle, child: Out<Handle>) -> Status {
    answer(child, |context| {
        let node = context.node(node)?;
        Error::InvalidValue.unless(matches!(node.work, Work::Child)).map(|()| node.bodies[0])
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaGraphEventRecordNodeGetEvent(node: Handle, event: Out<Handle>) -> Status {
    get(event, node, |work| if let &Work::RecordEvent(event) = work { Some(event) } else { None })
}

#[unsafe(no_mangle)]
extern "C" fn cudaGraphEventWaitNodeGetEvent(node: Handle, event: Out<Handle>) -> Status {
    get(event, node, |work| if let &Work::WaitEvent(event) = work { Some(event) } else { None })
}
