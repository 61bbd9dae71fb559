//! The driver's streams and events. The context names each by a handle of its own.

use std::ffi::c_void;

use super::Cuda;
use super::ffi::{Functions, Handle, get};
use crate::error::Result;

/// A place in the device's work, which can be waited for.
#[derive(Clone, Copy)]
pub enum Point {
    /// The end of all work.
    Device,
    Stream(usize),
    Event(usize),
}

/// A [`Point`] in the driver's terms. A thread can wait for it while others use the device.
pub struct Wait(&'static Functions, Point);

impl Wait {
    pub fn block(self) -> Result {
        let Wait(driver, point) = self;
        // SAFETY: the handle is the driver's. A program must not destroy what it is waiting for.
        let status = unsafe {
            match point {
                Point::Device => (driver.synchronize_context)(),
                Point::Stream(stream) => (driver.synchronize_stream)(stream),
                Point::Event(event) => (driver.synchronize_event)(event),
            }
        };
        status.check()
    }

    /// Fails with `NotReady` instead of blocking for a stream or an event.
    pub fn poll(self) -> Result {
        // SAFETY: as above.
        unsafe {
            match self.1 {
                Point::Device => self.block(),
                Point::Stream(stream) => (self.0.query_stream)(stream).check(),
                Point::Event(event) => (self.0.query_event)(event).check(),
            }
        }
    }
}

impl Cuda {
    /// The default streams have the same numbers for programs and for the driver.
    fn handle(&self, ours: usize) -> Handle {
        self.objects.handles.get(&ours).copied().unwrap_or(ours)
    }

    pub fn choose_stream(&mut self, stream: usize) {
        self.stream = self.handle(stream);
    }

    pub fn wait_for(&self, point: Point) -> Wait {
        let point = match point {
            Point::Device => Point::Device,
            Point::Stream(stream) => Point::Stream(self.handle(stream)),
            Point::Event(event) => Point::Event(self.handle(event)),
        };
        Wait(self.driver, point)
    }

    /// Waits for the chosen stream.
    pub fn finish_stream(&mut self) -> Result {
        Wait(self.driver, Point::Stream(self.stream)).block()
    }

    pub fn create_stream(&mut self, stream: usize, flags: u32, priority: i32) -> Result {
        // SAFETY: it stores a handle.
        let handle = get(|handle| unsafe { (self.driver.create_stream)(handle, flags, priority) })?;
        self.objects.handles.insert(stream, handle);
        Ok(())
    }

    pub fn destroy_stream(&mut self, stream: usize) -> Result {
        // SAFETY: the handle leaves the table. The driver lets the stream's work end.
        let destroy = |handle| unsafe { (self.driver.destroy_stream)(handle) }.check();
        self.objects.handles.remove(&stream).map_or(Ok(()), destroy)
    }

    pub fn create_event(&mut self, event: usize, flags: u32) -> Result {
        // SAFETY: it stores a handle.
        let handle = get(|handle| unsafe { (self.driver.create_event)(handle, flags) })?;
        self.objects.handles.insert(event, handle);
        Ok(())
    }

    pub fn destroy_event(&mut self, event: usize) -> Result {
        // SAFETY: the handle leaves the table.
        let destroy = |handle| unsafe { (self.driver.destroy_event)(handle) }.check();
        self.objects.handles.remove(&event).map_or(Ok(()), destroy)
    }

    pub fn record_event(&mut self, event: usize) -> Result {
        // SAFETY: the context has checked both handles.
        unsafe { (self.driver.record_event)(self.handle(event), self.stream) }.check()
    }

    /// Makes the chosen stream's later work wait.
    pub fn await_event(&mut self, event: usize) -> Result {
        // SAFETY: the context has checked both handles.
        unsafe { (self.driver.wait_event)(self.stream, self.handle(event), 0) }.check()
    }

    pub fn elapsed_milliseconds(&self, start: usize, end: usize) -> Result<f32> {
        // SAFETY: the context has checked both handles.
        get(|time| unsafe { (self.driver.elapsed_time)(time, self.handle(start), self.handle(end)) })
    }

    /// Has a thread of the driver's make the call, in the chosen stream's order.
    pub fn call_host<F: FnOnce() + Send>(&mut self, call: F) -> Result {
        unsafe extern "C" fn run<F: FnOnce()>(call: *mut c_void) {
            // SAFETY: it was boxed below, and the driver calls back once.
            unsafe { Box::from_raw(call.cast::<F>())() }
        }
        // SAFETY: the data is what `run` takes.
        unsafe { (self.driver.call_host)(self.stream, run::<F>, Box::into_raw(Box::new(call)).cast()) }
            .check()
    }
}
