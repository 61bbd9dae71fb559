//! `--sanitize`: the functions through which a kernel on the CPU device tells what its threads do.
//!
//! `simt` inserts the calls. The first fault is printed, and ends the program.

mod bounds;
mod races;

use std::cell::RefCell;
use std::ffi::{CStr, c_char};
use std::fmt::{self, Display};
use std::ptr;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicPtr, Ordering};

use bounds::{Bounds, Fault};
use races::Races;

use super::{Context, WARP_SIZE};
use crate::abi;
use crate::device::Launch;
use crate::error::Result;
use crate::libc;
use crate::module::Kernel;

static IS_ON: AtomicBool = AtomicBool::new(false);

/// The launch that is running. There is one at most, since it holds the context.
static RUNNING: AtomicPtr<Bounds<'static>> = AtomicPtr::new(ptr::null_mut());

thread_local! {
    static BLOCK: RefCell<Block> = RefCell::default();
}

/// A place in the source, as text in the program's constants.
#[derive(Clone, Copy, PartialEq)]
#[repr(transparent)]
struct Site(*const c_char);

#[derive(Clone, Copy)]
struct Access {
    address: usize,
    size: usize,
    /// The sum of `abi::ACCESS_` constants.
    kind: u32,
    thread: usize,
    site: Site,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Running,
    AtBarrier(Site),
    AtWarpFunction,
    /// By a `return` statement or a trap, after which no barrier waits for it.
    Left,
    /// At the kernel's closing brace.
    Ended,
}

/// The block that a thread of the host is running.
#[derive(Default)]
struct Block {
    table: Option<abi::Block>,
    /// Its name as the source has it.
    kernel: Option<Site>,
    /// The kernel's frames are below it.
    stack_top: usize,
    threads: Vec<State>,
    current: usize,
    races: Races,
}

pub fn notice(kernel: Kernel) {
    IS_ON.fetch_or(kernel.is_sanitized(), Ordering::Relaxed);
}

/// Whether the program has a kernel that was built with `--sanitize`.
pub fn is_on() -> bool {
    IS_ON.load(Ordering::Relaxed)
}

impl Kernel {
    pub(super) fn is_sanitized(self) -> bool {
        self.needs & abi::NEEDS_SANITIZER != 0
    }
}

impl Context {
    /// Runs a kernel that was built with `--sanitize`.
    ///
    /// # Safety
    /// As for [`Device::launch`](crate::device::Device::launch).
    pub(super) unsafe fn launch_sanitized(&mut self, launch: &Launch, services: *mut u8) -> Result {
        let bounds =
            Bounds { launch, allocations: &self.state.allocations, heap: self.state.services.heap() };
        RUNNING.store(ptr::from_ref(&bounds).cast_mut().cast(), Ordering::Release);
        let table = abi::Kernel { run_block, run_lanes: None, ..*launch.kernel };
        // SAFETY: the launch is the caller's, but for a table that differs only in its functions. Only the CPU device
        // runs such a kernel, and it is done with the table and with `bounds` on return.
        let result = unsafe {
            self.device.launch(&Launch { kernel: launch.kernel.with_table(&table), ..*launch }, services)
        };
        RUNNING.store(ptr::null_mut(), Ordering::Release);
        result
    }
}

/// Stands in for the kernel's own.
unsafe extern "C" fn run_block(table: *const abi::Block) {
    let (launch, threads) = (bounds().launch, bounds().launch.block_threads());
    event(|block| {
        // SAFETY: the device passes a block.
        (block.table, block.stack_top) = (Some(unsafe { *table }), (&raw const table).addr());
        block.threads.clear();
        block.threads.resize(threads, State::Running);
        block.races.start(threads, launch.kernel.static_shared_bytes as usize + launch.dynamic_shared_bytes);
    });
    // SAFETY: the device has made the block for this kernel.
    unsafe { (launch.kernel.run_block)(table) };
    event(|_| ());
}

fn bounds() -> &'static Bounds<'static> {
    // SAFETY: only a sanitized kernel's threads get here, and `launch_sanitized` keeps it set until they are done.
    unsafe { &*RUNNING.load(Ordering::Acquire) }
}

/// Every event first settles the write before it, which has happened by now.
fn event(action: impl FnOnce(&mut Block)) {
    // With `-dc`, a kernel that is not sanitized may call a function that is.
    if RUNNING.load(Ordering::Acquire).is_null() {
        return;
    }
    // A static object's destructor may launch after the thread's own values are gone. Nothing is checked then.
    let _ = BLOCK.try_with(|block| {
        let block = &mut *block.borrow_mut();
        if let Some((access, earlier)) = block.races.settle() {
            block.report_race(access, earlier);
        }
        action(block);
    });
}

impl Block {
    fn table(&self) -> &abi::Block {
        self.table.as_ref().expect("a block has started")
    }

    fn access(&mut self, access: Access, object: (usize, usize)) {
        match bounds().check(self, access, object) {
            Ok(None) => {}
            Ok(Some(offset)) => {
                if let Some(earlier) = self.races.access_shared(offset, access) {
                    self.report_race(access, earlier);
                }
            }
            Err(Fault { name, place }) => {
                self.report(access.thread, (access.site, format!("{name}: {access}")), (access.site, place))
            }
        }
        self.races.synchronize_through(access);
    }

    /// The first thread to go on from a wait lets go of all that it has waited with.
    fn resume(&mut self, thread: usize, lanes: u32) {
        self.current = thread;
        match self.threads[thread] {
            State::AtBarrier(site) => {
                self.check_barrier(site);
                self.threads
                    .iter_mut()
                    .filter(|state| **state != State::Left)
                    .for_each(|it| *it = State::Running);
                self.races.pass_barrier();
            }
            State::AtWarpFunction => {
                let first = thread - thread % WARP_SIZE as usize;
                let warp = first..self.threads.len().min(first + WARP_SIZE as usize);
                let is_named = |other: usize| other == thread || lanes >> (other - first) & 1 != 0;
                let group: Vec<usize> = warp
                    .filter(|&other| is_named(other) && self.threads[other] == State::AtWarpFunction)
                    .collect();
                group.iter().for_each(|&other| self.threads[other] = State::Running);
                self.races.meet(&group);
            }
            _ => {}
        }
    }

    fn check_barrier(&self, site: Site) {
        for (other, &state) in self.threads.iter().enumerate() {
            let (place, note) = match state {
                State::Ended => (site, "has gone past it to the kernel's end"),
                State::AtBarrier(own) if own != site => (own, "waits here"),
                _ => continue,
            };
            self.report(
                self.current,
                (site, "divergent barrier"),
                (place, format!("{} {note}", self.name(other))),
            );
        }
    }

    fn report_race(&self, access: Access, earlier: Access) -> ! {
        let (who, verb) = (self.name(earlier.thread), if earlier.writes() { "wrote" } else { "read" });
        let note = format!("{who} {verb} there, with no barrier between");
        self.report(
            access.thread,
            (access.site, format!("race in shared memory: {access}")),
            (earlier.site, note),
        )
    }

    fn name(&self, thread: usize) -> impl Display {
        let [width, height, _] = self.table().block_dim.map(|size| size as usize);
        let (x, y, z) = (thread % width, thread / width % height, thread / width / height);
        fmt::from_fn(move |f| write!(f, "thread ({x}, {y}, {z})"))
    }

    fn report(&self, thread: usize, (site, fault): (Site, impl Display), (place, note): (Site, String)) -> ! {
        static FIRST: Mutex<()> = Mutex::new(());
        let _held_to_the_end = FIRST.lock();
        let ([x, y, z], who) = (self.table().block_idx, self.name(thread));
        let kernel = self.kernel.expect("a thread has started");
        // SAFETY: null stands for every stream.
        unsafe { libc::fflush(ptr::null_mut()) };
        eprintln!(
            "{site}: error: {fault}, by {who} of block ({x}, {y}, {z}) in {kernel}\n{place}: note: {note}"
        );
        __kernc_sanitizer_stop()
    }
}

/// A place for a debugger to break. The handlers of `exit` would wait for the launch.
#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn __kernc_sanitizer_stop() -> ! {
    libc::_exit(1)
}

impl Access {
    fn writes(&self) -> bool {
        self.kind & abi::ACCESS_WRITES != 0
    }
}

impl Display for Access {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a {} of {}", if self.writes() { "write" } else { "read" }, bytes(self.size))
    }
}

impl Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // SAFETY: only compiled code makes a site, from a C string in its constants.
        unsafe { CStr::from_ptr(self.0) }.to_string_lossy().fmt(f)
    }
}

fn bytes(count: usize) -> String {
    format!("{count} byte{}", if count == 1 { "" } else { "s" })
}

// The names are the CPU device's, which end in `.device`.

#[unsafe(export_name = "__kernc_sanitize_start.device")]
extern "C" fn start(thread: u32, kernel: Site) {
    event(|block| (block.current, block.kernel) = (thread as usize, Some(kernel)));
}

/// `object` is null, or starts the variable that the address was derived from. Its size may be 0 for unknown.
#[unsafe(export_name = "__kernc_sanitize_access.device")]
extern "C" fn access(address: usize, size: usize, kind: u32, object: usize, object_size: usize, site: Site) {
    if size > 0 {
        event(|block| {
            block.access(Access { address, size, kind, thread: block.current, site }, (object, object_size))
        });
    }
}

#[unsafe(export_name = "__kernc_sanitize_resume.device")]
extern "C" fn resume(thread: u32, lanes: u32) {
    event(|block| block.resume(thread as usize, lanes));
}

#[unsafe(export_name = "__kernc_sanitize_barrier.device")]
extern "C" fn arrive_at_barrier(site: Site) {
    event(|block| block.threads[block.current] = State::AtBarrier(site));
}

#[unsafe(export_name = "__kernc_sanitize_meeting.device")]
extern "C" fn arrive_at_warp_function() {
    event(|block| block.threads[block.current] = State::AtWarpFunction);
}

#[unsafe(export_name = "__kernc_sanitize_fence.device")]
extern "C" fn fence() {
    event(|block| block.races.fence(block.current));
}

#[unsafe(export_name = "__kernc_sanitize_leave.device")]
extern "C" fn leave() {
    event(|block| block.threads[block.current] = State::Left);
}

#[unsafe(export_name = "__kernc_sanitize_end.device")]
extern "C" fn end() {
    event(|block| {
        if block.threads[block.current] != State::Left {
            block.threads[block.current] = State::Ended;
        }
    });
}

#[unsafe(export_name = "__kernc_sanitize_allocated.device")]
extern "C" fn allocated(start: usize, size: usize) {
    if start != 0 {
        bounds::note_in_heap(start, size);
    }
}

#[unsafe(export_name = "__kernc_sanitize_free.device")]
extern "C" fn free(start: usize, site: Site) {
    if start != 0 && !bounds::free_in_heap(start) {
        let note =
            format!("{start:#x} has been freed already, or did not come from a kernel's malloc or new");
        event(|block| block.report(block.current, (site, "invalid free"), (site, note)));
    }
}
