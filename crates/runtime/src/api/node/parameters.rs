//! CUDA's descriptions of a node, and the work that each stands for.

use std::ffi::c_void;
use std::mem::ManuallyDrop;
use std::ptr;
use std::sync::Arc;

use crate::api::launch::Dim3;
use crate::api::pool::PoolProperties;
use crate::api::transfer::Memcpy3DParms;
use crate::context::{self, Choice, Context, Fill, Handle, HostCall, Region, Work};
use crate::device::Launch;
use crate::error::{Error, Result};

/// Each case of a switch is a graph, so a wild count would fill the memory.
const MAX_CASES: u32 = 1 << 16;

#[repr(C)]
pub struct KernelParameters {
    stub: *const c_void,
    grid: Dim3,
    block: Dim3,
    shared_bytes: u32,
    args: *const *const u8,
    extra: *const c_void,
}

impl KernelParameters {
    pub fn of(work: &Work) -> Option<Self> {
        let Work::Launch(saved) = work else { return None };
        let Launch { kernel, grid, block, dynamic_shared_bytes, args, .. } = saved.launch;
        let (grid, block, shared_bytes) = (Dim3(grid), Dim3(block), dynamic_shared_bytes as u32);
        Some(Self { stub: kernel.stub, grid, block, shared_bytes, args, extra: ptr::null() })
    }

    /// # Safety
    /// The arguments are as [`Context::launch`] asks.
    pub unsafe fn work(&self, context: &mut Context) -> Result<Work> {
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
        // SAFETY: the caller vouches for the arguments.
        unsafe { context.save_launch(&launch) }
    }
}

#[repr(C)]
pub struct MemsetParameters {
    start: *mut u8,
    pitch: usize,
    value: u32,
    element_bytes: u32,
    width: usize,
    height: usize,
}

impl MemsetParameters {
    pub fn of(work: &Work) -> Option<Self> {
        let &Work::Fill(Fill { to, value, element_bytes, extent: [width, height, _] }) = work else {
            return None;
        };
        let (width, element_bytes) = (width / element_bytes, element_bytes as u32);
        Some(Self { start: to.start, pitch: to.row_pitch, value, element_bytes, width, height })
    }

    pub fn work(&self) -> Result<Work> {
        Error::InvalidValue.unless(matches!(self.element_bytes, 1 | 2 | 4))?;
        let element_bytes = self.element_bytes as usize;
        let width = self.width.saturating_mul(element_bytes);
        let to = Region::rows(self.start, if self.height > 1 { self.pitch } else { width });
        Ok(Work::Fill(Fill { to, value: self.value, element_bytes, extent: [width, self.height, 1] }))
    }
}

#[repr(C)]
pub struct HostParameters(Option<extern "C" fn(*mut c_void)>, usize);

impl HostParameters {
    pub fn of(work: &Work) -> Option<Self> {
        match work {
            Work::Host(call) if let HostCall::Function(function, data) = **call => {
                Some(Self(Some(function), data))
            }
            _ => None,
        }
    }

    pub fn work(&self) -> Result<Work> {
        Ok(Work::Host(Arc::new(HostCall::Function(self.0.ok_or(Error::InvalidValue)?, self.1))))
    }
}

#[repr(C)]
pub struct AllocationParameters {
    pool: PoolProperties,
    access: *const c_void,
    access_count: usize,
    size: usize,
    start: usize,
}

impl AllocationParameters {
    pub fn reserve(&mut self, context: &mut Context) -> Result<Work> {
        let memory = self.pool.check().and_then(|()| context.reserve(self.size))?;
        self.start = memory.start;
        Ok(Work::Allocate(memory))
    }
}

pub fn add_child(context: &mut Context, graph: Handle, after: &[Handle], child: Handle) -> Result<Handle> {
    context.graph(graph)?.check_dependencies(after)?;
    let body = context.clone_graph(child)?;
    let node = context.add_node(graph, after, Work::Child)?;
    context.add_body(node, body).map(|()| node)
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
            (2, 1..=MAX_CASES) => Choice::Switch,
            _ => return Err(Error::InvalidValue),
        };
        let word = context.reservation(self.handle)?;
        Error::InvalidValue.unless(word.size == size_of::<u32>())?;
        let node = context.add_node(graph, after, Work::Conditional(choice, word))?;
        for _ in 0..self.body_count {
            let body = context.new_graph()?;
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

pub fn node_type(work: &Work) -> u32 {
    match work {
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
    }
}

/// A `cudaGraphNodeParams`.
#[repr(C)]
pub struct AnyParameters {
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

impl AnyParameters {
    /// # Safety
    /// As for [`AnyParameters::work`].
    pub unsafe fn add(&mut self, context: &mut Context, graph: Handle, after: &[Handle]) -> Result<Handle> {
        // SAFETY: each arm reads the member that `kind` names.
        let work = unsafe {
            match self.kind {
                CHILD => return add_child(context, graph, after, self.of.word),
                CONDITIONAL => return (*self.of.conditional).add(context, graph, after),
                ALLOCATE => (*self.of.allocation).reserve(context)?,
                _ => self.work(context)?,
            }
        };
        context.add_node(graph, after, work)
    }

    /// # Safety
    /// The union holds what `kind` says, and a kernel's arguments are as [`Context::launch`] asks.
    pub unsafe fn work(&self, context: &mut Context) -> Result<Work> {
        // SAFETY: each arm reads the member that `kind` names, and the caller vouches for a kernel's arguments.
        unsafe {
            match self.kind {
                KERNEL => self.of.kernel.work(context),
                MEMCPY => self.of.memcpy.1.transfer(context).map(Work::Copy),
                MEMSET => self.of.memset.work(),
                HOST => self.of.host.work(),
                EMPTY => Ok(Work::Nothing),
                WAIT_EVENT => context.event(self.of.word).map(|_| Work::WaitEvent(self.of.word)),
                RECORD_EVENT => context.event(self.of.word).map(|_| Work::RecordEvent(self.of.word)),
                FREE => context.reservation(self.of.word).map(Work::Free),
                _ => Err(Error::InvalidValue),
            }
        }
    }
}
