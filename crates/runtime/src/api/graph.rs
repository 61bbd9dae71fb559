//! A graph as a whole: making it, its edges, asking about its shape, and its memory.

use super::{Out, Status, answer, call, check_device, items};
use crate::context::{Context, Handle};
use crate::error::{Error, Result};

const ASSIGN_DEFAULT: u32 = 1;

#[unsafe(no_mangle)]
extern "C" fn cudaGraphCreate(graph: Out<Handle>, flags: u32) -> Status {
    answer(graph, |context| Error::InvalidValue.unless(flags == 0).and_then(|()| context.new_graph()))
}

#[unsafe(no_mangle)]
extern "C" fn cudaGraphClone(clone: Out<Handle>, graph: Handle) -> Status {
    answer(clone, |context| context.clone_graph(graph))
}

#[unsafe(no_mangle)]
extern "C" fn cudaGraphDestroy(graph: Handle) -> Status {
    call(|context| context.destroy_graph(graph))
}

#[unsafe(no_mangle)]
extern "C" fn cudaGraphDestroyNode(node: Handle) -> Status {
    call(|context| context.destroy_node(node))
}

#[unsafe(no_mangle)]
extern "C" fn cudaGraphNodeFindInClone(twin: Out<Handle>, node: Handle, clone: Handle) -> Status {
    answer(twin, |context| {
        let found = context.graph(clone)?.nodes.iter().find(|(_, twin)| twin.original == Some(node));
        found.map(|(&twin, _)| twin).ok_or(Error::InvalidValue)
    })
}

/// Fills each array of `*count` places that is not null with its list, and the rest of it with null.
/// `*count` becomes the number stored, or the lists' length if there is no array.
///
/// # Safety
/// Each array is null or has that many places.
unsafe fn list<const N: usize>(
    arrays: [*mut Handle; N],
    count: Option<&mut usize>,
    lists: impl FnOnce(&mut Context) -> Result<[Vec<Handle>; N]>,
) -> Status {
    call(|context| {
        let (count, lists) = (count.ok_or(Error::InvalidValue)?, lists(context)?);
        for (array, list) in arrays.into_iter().zip(&lists).filter(|(array, _)| !array.is_null()) {
            // SAFETY: the array is not null, so it has `*count` places.
            (0..*count).for_each(|at| unsafe { array.add(at).write(list.get(at).copied().unwrap_or(0)) });
        }
        *count = if arrays[0].is_null() { lists[0].len() } else { lists[0].len().min(*count) };
        Ok(())
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaGraphGetNodes(
    graph: Handle,
    nodes: *mut Handle,
    count: Option<&mut usize>,
) -> Status {
    // SAFETY: the program passes null, or room for `*count` nodes.
    unsafe { list([nodes], count, |context| Ok([context.graph(graph)?.nodes.keys().copied().collect()])) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaGraphGetRootNodes(
    graph: Handle,
    nodes: *mut Handle,
    count: Option<&mut usize>,
) -> Status {
    let roots = |context: &mut Context| {
        let roots = context.graph(graph)?.nodes.iter().filter(|(_, node)| node.dependencies.is_empty());
        Ok([roots.map(|(&handle, _)| handle).collect()])
    };
    // SAFETY: the program passes null, or room for `*count` nodes.
    unsafe { list([nodes], count, roots) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaGraphGetEdges(
    graph: Handle,
    from: *mut Handle,
    to: *mut Handle,
    count: Option<&mut usize>,
) -> Status {
    // SAFETY: each of the program's arrays is null, or has room for `*count` nodes.
    unsafe { list([from, to], count, |context| Ok(context.graph(graph)?.edges().unzip().into())) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaGraphNodeGetDependencies(
    node: Handle,
    nodes: *mut Handle,
    count: Option<&mut usize>,
) -> Status {
    // SAFETY: the program passes null, or room for `*count` nodes.
    unsafe { list([nodes], count, |context| Ok([context.node(node)?.dependencies.clone()])) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaGraphNodeGetDependentNodes(
    node: Handle,
    nodes: *mut Handle,
    count: Option<&mut usize>,
) -> Status {
    let dependents = |context: &mut Context| {
        Ok([context.graph_of(node)?.edges().filter(|&(from, _)| from == node).map(|(_, to)| to).collect()])
    };
    // SAFETY: the program passes null, or room for `*count` nodes.
    unsafe { list([nodes], count, dependents) }
}

/// Adds edges that are not there, or removes edges that are.
///
/// # Safety
/// Both arrays have `count` nodes.
unsafe fn change_edges(graph: Handle, [from, to]: [*const Handle; 2], count: usize, adds: bool) -> Status {
    call(|context| {
        // SAFETY: the caller vouches for `count` nodes in each.
        let (graph, from, to) = unsafe { (context.graph(graph)?, items(from, count)?, items(to, count)?) };
        for (&from, &to) in from.iter().zip(to) {
            graph.check_dependencies(&[from, to])?;
            let dependencies = &mut graph.nodes.get_mut(&to).ok_or(Error::InvalidValue)?.dependencies;
            Error::InvalidValue.unless(dependencies.contains(&from) != adds)?;
            dependencies.retain(|&other| other != from);
            dependencies.extend(adds.then_some(from));
        }
        Ok(())
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaGraphAddDependencies(
    graph: Handle,
    from: *const Handle,
    to: *const Handle,
    count: usize,
) -> Status {
    // SAFETY: the program passes `count` nodes in each array.
    unsafe { change_edges(graph, [from, to], count, true) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaGraphRemoveDependencies(
    graph: Handle,
    from: *const Handle,
    to: *const Handle,
    count: usize,
) -> Status {
    // SAFETY: the program passes `count` nodes in each array.
    unsafe { change_edges(graph, [from, to], count, false) }
}

/// A handle is the address of the word that `cudaGraphSetConditional` writes.
#[unsafe(no_mangle)]
extern "C" fn cudaGraphConditionalHandleCreate(
    handle: Out<usize>,
    graph: Handle,
    first_value: u32,
    flags: u32,
) -> Status {
    answer(handle, |context| {
        context.graph(graph).and(Error::InvalidValue.unless(flags <= ASSIGN_DEFAULT))?;
        let word = context.reserve(size_of::<u32>())?;
        let start = word.start;
        context.graph(graph)?.conditions.push((word, (flags == ASSIGN_DEFAULT).then_some(first_value)));
        Ok(start)
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaDeviceGraphMemTrim(device: i32) -> Status {
    call(|context| check_device(device).and_then(|()| context.release_graph_memory()))
}

/// The even attributes are present amounts, and the odd ones the most so far.
#[unsafe(no_mangle)]
extern "C" fn cudaDeviceGetGraphMemAttribute(device: i32, attribute: u32, bytes: Out<usize>) -> Status {
    answer(bytes, |context| match check_device(device).map(|()| attribute)? {
        0 | 2 => Ok(context.state.graphs.reserved_bytes()),
        1 | 3 => Ok(context.state.graphs.most_reserved_bytes),
        _ => Err(Error::InvalidValue),
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaDeviceSetGraphMemAttribute(device: i32, attribute: u32, bytes: Option<&usize>) -> Status {
    call(|context| {
        check_device(device)
            .and(Error::InvalidValue.unless(matches!((attribute, bytes), (1 | 3, Some(0)))))?;
        context.state.graphs.most_reserved_bytes = context.state.graphs.reserved_bytes();
        Ok(())
    })
}
