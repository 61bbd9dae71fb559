//! A graph's nodes: adding one of each kind, and reading and changing what it does.

use std::ffi::c_void;
use std::mem::{ManuallyDrop, discriminant};
use std::ptr;
use std::sync::Arc;

use super::launch::Dim3;
use super::pool::PoolProperties;
use super::transfer::{Memcpy3DParms, linear, symbol_copy};
use super::{Out, Status, answer, call, items};
use crate::context::{self, Choice, Context, Fill, Handle, HostCall, Region, Work};
use crate::device::Launch;
use crate::error::{Error, Result};

/// One of CUDA's descriptions of a node.
trait Parameters {
    /// # Safety
    /// Its pointers are as CUDA's documentation asks.
    unsafe fn work(&self, context: &mut Context) -> Result<Work>;
}

#[repr(C)]
struct KernelParameters {
    stub: *const c_void,
    grid: Dim3,
    block: Dim3,
    shared_bytes: u32,
    args: *const *const u8,
    extra: *const c_void,
}

impl Parameters for KernelParameters {
    unsafe fn work(&self, context: &mut Context) -> Result<Work> {
        if !self.extra.is_null() {
            return Err(Error::NotSupported.because("a kernel node's arguments must be in kernelParams"));
        }
        let (kernel, dynamic_shared_bytes) = (context::kernel(self.stub)?, self.shared_bytes as usize);
        let launch = Launch {
            kernel,
            grid: self.grid.0,
            block: self.block.0,
            dynamic_shared_bytes,
            args: self.args,
            is_cooperative: false,
        };
        // SAFETY: the caller's promise.
        unsafe { context.save_launch(&launch) }
    }
}

#[repr(C)]
struct MemsetParameters {
    start: *mut u8,
    pitch: usize,
    value: u32,
    element_bytes: u32,
    width: usize,
    height: usize,
}

impl Parameters for MemsetParameters {
    unsafe fn work(&self, _: &mut Context) -> Result<Work> {
        Error::InvalidValue.unless(matches!(self.element_bytes, 1 | 2 | 4))?;
        let element_bytes = self.element_bytes as usize;
        let width = self.width.saturating_mul(element_bytes);
        let to = Region::rows(self.start, if self.height > 1 { self.pitch } else { width });
        Ok(Work::Fill(Fill { to, value: self.value, element_bytes, extent: [width, self.height, 1] }))
    }
}

#[repr(C)]
struct HostParameters(Option<extern "C" fn(*mut c_void)>, usize);

impl Parameters for HostParameters {
    unsafe fn work(&self, _: &mut Context) -> Result<Work> {
        Ok(Work::Host(Arc::new(HostCall::Function(self.0.ok_or(Error::InvalidValue)?, self.1))))
    }
}

impl Parameters for Memcpy3DParms {
    unsafe fn work(&self, context: &mut Context) -> Result<Work> {
        self.transfer(context).map(Work::Copy)
    }
}

#[repr(C)]
struct AllocationParameters {
    pool: PoolProperties,
    access: *const c_void,
    access_count: usize,
    size: usize,
    start: usize,
}

impl AllocationParameters {
    fn reserve(&mut self, context: &mut Context) -> Result<Work> {
        let memory = self.pool.check().and_then(|()| context.reserve(self.size))?;
        self.start = memory.start;
        Ok(Work::Allocate(memory))
    }
}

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
        // SAFETY: the caller's promise.
        let (work, dependencies) = (work(context)?, unsafe { items(dependencies, count) }?);
        context.add_node(graph, dependencies, work)
    })
}

/// Changes a node, in its graph or in an executable. It stays of its kind.
fn set(executable: Option<Handle>, node: Handle, work: impl FnOnce(&mut Context) -> Result<Work>) -> Status {
    call(|context| {
        let new = work(context)?;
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
            // SAFETY: the caller's promise.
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
    // SAFETY: the caller's promise.
    |context, given: Option<&KernelParameters>| unsafe { given.ok_or(Error::InvalidValue)?.work(context) };

    cudaGraphAddMemsetNode cudaGraphMemsetNodeSetParams cudaGraphExecMemsetNodeSetParams
    // SAFETY: the caller's promise.
    |context, given: Option<&MemsetParameters>| unsafe { given.ok_or(Error::InvalidValue)?.work(context) };

    cudaGraphAddHostNode cudaGraphHostNodeSetParams cudaGraphExecHostNodeSetParams
    // SAFETY: the caller's promise.
    |context, given: Option<&HostParameters>| unsafe { given.ok_or(Error::InvalidValue)?.work(context) };

    cudaGraphAddMemcpyNode cudaGraphMemcpyNodeSetParams cudaGraphExecMemcpyNodeSetParams
    // SAFETY: the caller's promise.
    |context, given: Option<&Memcpy3DParms>| unsafe { given.ok_or(Error::InvalidValue)?.work(context) };

    cudaGraphAddMemcpyNode1D cudaGraphMemcpyNodeSetParams1D cudaGraphExecMemcpyNodeSetParams1D
    |_, to: *mut u8, from: *mut u8, size: usize, kind: u32| linear(to, from, size, kind).map(Work::Copy);

    cudaGraphAddMemcpyNodeToSymbol cudaGraphMemcpyNodeSetParamsToSymbol cudaGraphExecMemcpyNodeSetParamsToSymbol
    |context, symbol: *const c_void, from: *mut u8, size: usize, offset: usize, kind: u32|
        symbol_copy(context, (symbol, offset), from, size, kind, true);

    cudaGraphAddMemcpyNodeFromSymbol cudaGraphMemcpyNodeSetParamsFromSymbol cudaGraphExecMemcpyNodeSetParamsFromSymbol
    |context, to: *mut u8, symbol: *const c_void, size: usize, offset: usize, kind: u32|
        symbol_copy(context, (symbol, offset), to, size, kind, false);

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
    // SAFETY: the caller's promise.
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
    // SAFETY: the caller's promise.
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
    // SAFETY: the caller's promise.
    unsafe { add(node, graph, after, count, |context| context.reservation(start).map(Work::Free)) }
}

fn add_child(context: &mut Context, graph: Handle, after: &[Handle], child: Handle) -> Result<Handle> {
    context.graph(graph)?.check_dependencies(after)?;
    let body = context.clone_graph(child)?;
    let node = context.add_node(graph, after, Work::Child)?;
    context.add_body(node, body).map(|()| node)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaGraphAddChildGraphNode(
    node: Out<Handle>,
    graph: Handle,
    after: *const Handle,
    count: usize,
    child: Handle,
) -> Status {
    // SAFETY: the caller's promise.
    answer(node, |context| add_child(context, graph, unsafe { items(after, count) }?, child))
}

#[repr(C)]
struct ConditionalParameters {
    handle: usize,
    kind: u32,
    body_count: u32,
    bodies: *const Handle,
}

impl ConditionalParameters {
    fn add(&mut self, context: &mut Context, graph: Handle, after: &[Handle]) -> Result<Handle> {
        let choice = match (self.kind, self.body_count) {
            (0, 1 | 2) => Choice::If,
            (1, 1) => Choice::While,
            (2, 1..) => Choice::Switch,
            _ => return Err(Error::InvalidValue),
        };
        let node =
            context.add_node(graph, after, Work::Conditional(choice, context.reservation(self.handle)?))?;
        for _ in 0..self.body_count {
            let body = context.new_graph();
            context.add_body(node, body)?;
        }
        self.bodies = context.node(node)?.bodies.as_ptr();
        Ok(node)
    }
}

// The values of `cudaGraphNodeType`.
const KERNEL: u32 = 0;
const MEMCPY: u32 = 1;
const MEMSET: u32 = 2;
const HOST: u32 = 3;
const CHILD: u32 = 4;
const EMPTY: u32 = 5;
const WAIT_EVENT: u32 = 6;
const RECORD_EVENT: u32 = 7;
const ALLOCATE: u32 = 10;
const FREE: u32 = 11;
const CONDITIONAL: u32 = 13;

/// A `cudaGraphNodeParams`.
#[repr(C)]
struct AnyParameters {
    kind: u32,
    reserved: [i32; 3],
    of: ParametersOfKind,
}

#[repr(C)]
union ParametersOfKind {
    kernel: ManuallyDrop<KernelParameters>,
    memcpy: ManuallyDrop<CopyParameters>,
    memset: ManuallyDrop<MemsetParameters>,
    host: ManuallyDrop<HostParameters>,
    allocation: ManuallyDrop<AllocationParameters>,
    conditional: ManuallyDrop<ConditionalParameters>,
    /// A graph, an event or an address.
    word: usize,
}

#[repr(C)]
struct CopyParameters([i32; 4], Memcpy3DParms);

impl Parameters for AnyParameters {
    unsafe fn work(&self, context: &mut Context) -> Result<Work> {
        // SAFETY: the caller's promise, by which `kind` says what the union holds.
        unsafe {
            match self.kind {
                KERNEL => self.of.kernel.work(context),
                MEMCPY => self.of.memcpy.1.work(context),
                MEMSET => self.of.memset.work(context),
                HOST => self.of.host.work(context),
                EMPTY => Ok(Work::Nothing),
                WAIT_EVENT => context.event(self.of.word).map(|_| Work::WaitEvent(self.of.word)),
                RECORD_EVENT => context.event(self.of.word).map(|_| Work::RecordEvent(self.of.word)),
                FREE => context.reservation(self.of.word).map(Work::Free),
                _ => Err(Error::InvalidValue),
            }
        }
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaGraphAddNode(
    node: Out<Handle>,
    graph: Handle,
    after: *const Handle,
    count: usize,
    given: Option<&mut AnyParameters>,
) -> Status {
    // SAFETY: the caller's promise, by which `kind` says what the union holds.
    answer(node, |context| unsafe {
        let (given, after) = (given.ok_or(Error::InvalidValue)?, items(after, count)?);
        let work = match given.kind {
            CHILD => return add_child(context, graph, after, given.of.word),
            CONDITIONAL => return (*given.of.conditional).add(context, graph, after),
            ALLOCATE => (*given.of.allocation).reserve(context)?,
            _ => given.work(context)?,
        };
        context.add_node(graph, after, work)
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaGraphNodeSetParams(node: Handle, given: Option<&AnyParameters>) -> Status {
    // SAFETY: the caller's promise.
    set(None, node, |context| unsafe { given.ok_or(Error::InvalidValue)?.work(context) })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cudaGraphExecNodeSetParams(
    executable: Handle,
    node: Handle,
    given: Option<&AnyParameters>,
) -> Status {
    // SAFETY: the caller's promise.
    set(Some(executable), node, |context| unsafe { given.ok_or(Error::InvalidValue)?.work(context) })
}

#[unsafe(no_mangle)]
extern "C" fn cudaGraphNodeGetType(node: Handle, kind: Out<u32>) -> Status {
    get(kind, node, |work| {
        Some(match work {
            Work::Launch(_) => KERNEL,
            Work::Copy(_) => MEMCPY,
            Work::Fill(_) => MEMSET,
            Work::Host(_) => HOST,
            Work::Child => CHILD,
            Work::Nothing => EMPTY,
            Work::WaitEvent(_) => WAIT_EVENT,
            Work::RecordEvent(_) => RECORD_EVENT,
            Work::Allocate(_) => ALLOCATE,
            Work::Free(_) => FREE,
            Work::Conditional(..) => CONDITIONAL,
        })
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaGraphKernelNodeGetParams(node: Handle, out: Out<KernelParameters>) -> Status {
    get(out, node, |work| {
        let Work::Launch(saved) = work else { return None };
        let Launch { kernel, grid, block, dynamic_shared_bytes, args, .. } = saved.launch;
        let (grid, block, shared_bytes) = (Dim3(grid), Dim3(block), dynamic_shared_bytes as u32);
        Some(KernelParameters { stub: kernel.stub, grid, block, shared_bytes, args, extra: ptr::null() })
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaGraphMemsetNodeGetParams(node: Handle, out: Out<MemsetParameters>) -> Status {
    get(out, node, |work| {
        let &Work::Fill(Fill { to, value, element_bytes, extent: [width, height, _] }) = work else {
            return None;
        };
        let (width, element_bytes) = (width / element_bytes, element_bytes as u32);
        Some(MemsetParameters { start: to.start, pitch: to.row_pitch, value, element_bytes, width, height })
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaGraphHostNodeGetParams(node: Handle, out: Out<HostParameters>) -> Status {
    get(out, node, |work| match work {
        Work::Host(call) if let HostCall::Function(function, data) = **call => {
            Some(HostParameters(Some(function), data))
        }
        _ => None,
    })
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
