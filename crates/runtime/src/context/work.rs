//! What a stream or a graph's node can be asked to do, as a value that can wait to be done.

use std::ffi::c_void;
use std::ptr;
use std::sync::Arc;

use super::graph::Reservation;
use super::{BLOCKING, Context, Direction, Handle, Region, Side};
use crate::device::Launch;
use crate::error::Result;

#[derive(Clone)]
pub enum Work {
    Nothing,
    Launch(Arc<SavedLaunch>),
    Copy(Transfer),
    Fill(Fill),
    Host(Arc<HostCall>),
    WaitEvent(Handle),
    RecordEvent(Handle),
    Allocate(Reservation),
    Free(Reservation),
    /// Runs the node's one body.
    Child,
    /// Picks among the node's bodies by a word in device memory.
    Conditional(Choice, Reservation),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Choice {
    If,
    While,
    Switch,
}

#[derive(Clone, Copy)]
pub struct Transfer {
    pub to: Region,
    pub from: Region,
    /// Bytes, rows and slices.
    pub extent: [usize; 3],
    pub direction: Direction,
}

#[derive(Clone, Copy)]
pub struct Fill {
    pub to: Region,
    /// Its low `element_bytes` bytes are repeated.
    pub value: u32,
    pub element_bytes: usize,
    /// Bytes, rows and slices.
    pub extent: [usize; 3],
}

pub enum HostCall {
    Function(extern "C" fn(*mut c_void), usize),
    /// Also told its stream, and that nothing has failed.
    Callback(extern "C" fn(Handle, u32, *mut c_void), Handle, usize),
}

/// A launch with its own copy of the arguments.
pub struct SavedLaunch {
    pub launch: Launch,
    _values: Vec<Vec<u128>>,
    _addresses: Vec<*const u8>,
}

// SAFETY: it points only into values that it owns and never changes.
unsafe impl Send for SavedLaunch {}
// SAFETY: as above.
unsafe impl Sync for SavedLaunch {}

impl Fill {
    pub fn bytes(to: Region, byte: u8, extent: [usize; 3]) -> Fill {
        Fill { to, value: byte.into(), element_bytes: 1, extent }
    }
}

impl HostCall {
    pub fn run(&self) {
        match *self {
            HostCall::Function(function, data) => function(data as *mut c_void),
            HostCall::Callback(function, stream, data) => function(stream, 0, data as *mut c_void),
        }
    }
}

impl Context {
    /// # Safety
    /// The arguments suit the kernel.
    pub unsafe fn save_launch(&self, launch: &Launch) -> Result<Work> {
        self.check_launch(launch)?;
        let copy = |(index, size): (usize, usize)| {
            let mut value = vec![0u128; size.div_ceil(size_of::<u128>())];
            // SAFETY: the caller's promise, and the vector has room.
            unsafe { ptr::copy_nonoverlapping(*launch.args.add(index), value.as_mut_ptr().cast(), size) };
            value
        };
        let sizes = launch.kernel.params().iter().map(|param| param.size as usize);
        let values: Vec<_> = sizes.enumerate().map(copy).collect();
        let addresses: Vec<_> = values.iter().map(|value| value.as_ptr().cast()).collect();
        let launch = Launch { args: addresses.as_ptr(), ..*launch };
        Ok(Work::Launch(Arc::new(SavedLaunch { launch, _values: values, _addresses: addresses })))
    }

    /// Adds `work` to the graph that the stream is capturing, or else does it.
    ///
    /// # Safety
    /// As for [`Context::perform`], whenever the work is done.
    pub unsafe fn submit(&mut self, stream: Handle, work: Work) -> Result {
        let (stream, is_blocking) = if stream == BLOCKING { (0, true) } else { (stream, false) };
        match (self.is_capturing(stream)?, work) {
            (true, work) => self.capture(stream, work),
            // SAFETY: the caller's promise.
            (false, Work::Copy(transfer)) if is_blocking => unsafe { self.copy(transfer, true) },
            // SAFETY: as above.
            (false, work) => unsafe { self.perform(stream, &work) },
        }
    }

    /// Does the device's part. The caller runs a node's bodies and host functions, without the lock.
    ///
    /// # Safety
    /// The program's own memory that `work` names is valid.
    pub unsafe fn perform(&mut self, stream: Handle, work: &Work) -> Result {
        self.choose_stream(stream)?;
        match work {
            // SAFETY: they were copied from arguments that suit the kernel.
            Work::Launch(saved) => unsafe { self.launch(&saved.launch) },
            // SAFETY: the caller's promise.
            &Work::Copy(transfer) => unsafe { self.copy(transfer, false) },
            &Work::Fill(fill) => self.fill_elements(fill),
            &Work::RecordEvent(event) => self.record_event(event),
            &Work::WaitEvent(event) => self.await_event(event),
            Work::Allocate(memory) => self.set_live(memory, true),
            Work::Free(memory) => self.set_live(memory, false),
            Work::Nothing | Work::Host(_) | Work::Child | Work::Conditional(..) => Ok(()),
        }
    }

    fn fill_elements(&mut self, Fill { to, value, element_bytes, extent }: Fill) -> Result {
        let element = &value.to_le_bytes()[..element_bytes];
        if extent.contains(&0) || element.iter().all(|&byte| byte == element[0]) {
            return self.fill(to, element[0], extent);
        }
        self.check_region(to, extent, Side::Device)?;
        let mut bytes = element.repeat(extent[0] / element_bytes * extent[1]);
        let from = Region::rows(bytes.as_mut_ptr(), extent[0]);
        let direction = Direction { from: Side::Host, to: Side::Device };
        // SAFETY: each slice reads the whole vector, and the destination is an allocation.
        unsafe { self.copy(Transfer { to, from, extent, direction }, true) }
    }
}
