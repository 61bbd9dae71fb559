//! What a stream or a graph's node can be asked to do, as a value that can wait to be done.

use std::ffi::c_void;
use std::ptr;
use std::sync::Arc;

use super::graph::Reservation;
use super::{BLOCKING, Context, Fill, Handle, Transfer};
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

// SAFETY: it points only to a kernel's constant tables, and into values that it owns and never changes.
unsafe impl Send for SavedLaunch {}
// SAFETY: nothing changes through a shared reference to it.
unsafe impl Sync for SavedLaunch {}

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
    /// As for [`Context::launch`].
    pub unsafe fn save_launch(&self, launch: &Launch) -> Result<Work> {
        // SAFETY: the caller vouches for the arguments.
        unsafe { self.check_launch(launch) }?;
        let copy = |(index, size): (usize, usize)| {
            let mut value = vec![0u128; size.div_ceil(size_of::<u128>())];
            // SAFETY: the argument is not null, so it has its parameter's size, and so has the vector.
            unsafe { ptr::copy_nonoverlapping(*launch.args.add(index), value.as_mut_ptr().cast(), size) };
            value
        };
        let sizes = launch.kernel.params().iter().map(|param| param.size as usize);
        let values: Vec<_> = sizes.enumerate().map(copy).collect();
        let addresses: Vec<_> = values.iter().map(|value| value.as_ptr().cast()).collect();
        let launch = Launch { args: addresses.as_ptr(), ..*launch };
        Ok(Work::Launch(Arc::new(SavedLaunch { launch, _values: values, _addresses: addresses })))
    }

    /// Refuses a node whose memory is wrong when it is made. A launch checks that again.
    pub fn check_work(&self, work: &Work) -> Result {
        match work {
            Work::Copy(transfer) => self.check_transfer(transfer),
            Work::Fill(fill) => self.check_fill(fill),
            _ => Ok(()),
        }
    }

    /// Adds the copy to the graph that the stream is capturing, or else does it.
    ///
    /// # Safety
    /// The program's own memory that it names is valid, whenever it is done.
    pub unsafe fn submit_copy(&mut self, stream: Handle, transfer: Transfer) -> Result {
        let (stream, is_blocking) = if stream == BLOCKING { (0, true) } else { (stream, false) };
        if self.is_capturing(stream)? {
            return self.capture(stream, Work::Copy(transfer));
        }
        self.choose_stream(stream)?;
        // SAFETY: the caller vouches for the program's own memory.
        unsafe { self.copy(transfer, is_blocking) }
    }

    /// Adds the fill to the graph that the stream is capturing, or else does it.
    pub fn submit_fill(&mut self, stream: Handle, fill: Fill) -> Result {
        if self.is_capturing(stream)? {
            return self.capture(stream, Work::Fill(fill));
        }
        self.choose_stream(stream).and_then(|()| self.fill(fill))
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
            // SAFETY: the caller vouches for the program's own memory.
            &Work::Copy(transfer) => unsafe { self.copy(transfer, false) },
            &Work::Fill(fill) => self.fill(fill),
            &Work::RecordEvent(event) => self.record_event(event),
            &Work::WaitEvent(event) => self.await_event(event),
            Work::Allocate(memory) => self.set_live(memory, true),
            Work::Free(memory) => self.set_live(memory, false),
            Work::Nothing | Work::Host(_) | Work::Child | Work::Conditional(..) => Ok(()),
        }
    }
}
