//! The driver's streams and events. The context names each by a handle of its own.

use std::ffi::c_void;
use std::sync::{Arc, RwLock, RwLockReadGuard, RwLockWriteGuard};

use super::Cuda;
use super::ffi::{Functions, Handle, Status, get};
use crate::error::{Error, Result};

/// Null, the legacy stream and the per-thread one have the same numbers for programs and for the driver.
const LAST_DEFAULT_STREAM: usize = 2;

/// Each [`Wait`] shares it, so that a reset does not end the context under one.
static WAITS: RwLock<()> = RwLock::new(());

/// A place in the device's work, which can be waited for.
#[derive(Clone, Copy)]
pub enum Point {
    /// The end of all work.
    Device,
    Stream(usize),
    Event(usize),
}

/// A stream or an event. A [`Wait`] shares it, so another thread may destroy what one is waiting for.
pub(super) struct Owned {
    handle: Handle,
    destroy: unsafe extern "C" fn(Handle) -> Status,
}

impl Drop for Owned {
    fn drop(&mut self) {
        // SAFETY: this was the handle's last user, and `destroy` is for its kind. The driver lets its work end.
        let _ = unsafe { (self.destroy)(self.handle) };
    }
}

/// A [`Point`] in the driver's terms. A thread can wait for it while others use the device.
pub struct Wait {
    driver: &'static Functions,
    point: Point,
    _object: Option<Arc<Owned>>,
    /// It is dropped after the object.
    _context: RwLockReadGuard<'static, ()>,
}

/// Waits until no thread does.
pub(super) fn end_waits() -> RwLockWriteGuard<'static, ()> {
    WAITS.write().unwrap()
}

impl Wait {
    /// If it `only_asks`, it fails with `NotReady` instead of blocking for a stream or an event.
    pub fn run(self, only_asks: bool) -> Result {
        let driver = self.driver;
        // SAFETY: `self` keeps the handle and its context alive.
        let status = unsafe {
            match (self.point, only_asks) {
                (Point::Device, _) => (driver.synchronize_context)(),
                (Point::Stream(stream), false) => (driver.synchronize_stream)(stream),
                (Point::Stream(stream), true) => (driver.query_stream)(stream),
                (Point::Event(event), false) => (driver.synchronize_event)(event),
                (Point::Event(event), true) => (driver.query_event)(event),
            }
        };
        status.check()
    }
}

impl Cuda {
    fn object(&self, ours: usize) -> Result<&Arc<Owned>> {
        self.objects.handles.get(&ours).ok_or(Error::InvalidResourceHandle)
    }

    fn stream_handle(&self, stream: usize) -> Result<Handle> {
        if stream <= LAST_DEFAULT_STREAM { Ok(stream) } else { Ok(self.object(stream)?.handle) }
    }

    pub fn choose_stream(&mut self, stream: usize) -> Result {
        self.stream_handle(stream).map(|handle| self.stream = handle)
    }

    pub fn wait_for(&self, point: Point) -> Result<Wait> {
        let (point, object) = match point {
            Point::Device => (Point::Device, None),
            Point::Stream(stream) => (Point::Stream(self.stream_handle(stream)?), self.object(stream).ok()),
            Point::Event(event) => (Point::Event(self.object(event)?.handle), self.object(event).ok()),
        };
        Ok(Wait { driver: self.driver, point, _object: object.cloned(), _context: WAITS.read().unwrap() })
    }

    /// Waits for the chosen stream.
    pub fn finish_stream(&mut self) -> Result {
        // SAFETY: the chosen stream is alive, since `destroy` chooses the default one.
        unsafe { (self.driver.synchronize_stream)(self.stream) }.check()
    }

    pub fn create_stream(&mut self, stream: usize, flags: u32, priority: i32) -> Result {
        // SAFETY: it stores a handle.
        let handle = get(|handle| unsafe { (self.driver.create_stream)(handle, flags, priority) })?;
        self.objects.handles.insert(stream, Arc::new(Owned { handle, destroy: self.driver.destroy_stream }));
        Ok(())
    }

    pub fn create_event(&mut self, event: usize, flags: u32) -> Result {
        // SAFETY: it stores a handle.
        let handle = get(|handle| unsafe { (self.driver.create_event)(handle, flags) })?;
        self.objects.handles.insert(event, Arc::new(Owned { handle, destroy: self.driver.destroy_event }));
        Ok(())
    }

    /// Destroys a stream or an event, once no thread waits for it.
    pub fn destroy(&mut self, ours: usize) {
        self.stream = 0;
        self.objects.handles.remove(&ours);
    }

    pub fn record_event(&mut self, event: usize) -> Result {
        let event = self.object(event)?.handle;
        // SAFETY: the event and the chosen stream are alive.
        unsafe { (self.driver.record_event)(event, self.stream) }.check()
    }

    /// Makes the chosen stream's later work wait.
    pub fn await_event(&mut self, event: usize) -> Result {
        let event = self.object(event)?.handle;
        // SAFETY: the event and the chosen stream are alive.
        unsafe { (self.driver.wait_event)(self.stream, event, 0) }.check()
    }

    pub fn elapsed_milliseconds(&self, start: usize, end: usize) -> Result<f32> {
        let (start, end) = (self.object(start)?.handle, self.object(end)?.handle);
        // SAFETY: both events are alive, and it stores a `float`.
        get(|time| unsafe { (self.driver.elapsed_time)(time, start, end) })
    }

    /// Has a thread of the driver's make the call, in the chosen stream's order.
    pub fn call_host<F: FnOnce() + Send + 'static>(&mut self, call: F) -> Result {
        unsafe extern "C" fn run<F: FnOnce()>(call: *mut c_void) {
            // SAFETY: it was boxed below, and the driver calls back once.
            unsafe { Box::from_raw(call.cast::<F>())() }
        }
        // SAFETY: the data is what `run` takes, borrows nothing, and may go to another thread.
        unsafe { (self.driver.call_host)(self.stream, run::<F>, Box::into_raw(Box::new(call)).cast()) }
            .check()
    }
}
