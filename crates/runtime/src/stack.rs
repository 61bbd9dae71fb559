//! The host's stacks, on which kernels keep their local variables: how much is left, and threads with enough.

use std::cell::OnceCell;
use std::ffi::c_int;
use std::ops::Range;
use std::thread::{self, JoinHandle};

/// A `pthread_attr_t`.
type Attributes = [u64; 7];

// SAFETY: these are glibc's signatures, and `pthread_self` takes nothing.
unsafe extern "C" {
    safe fn pthread_self() -> usize;
    fn pthread_getattr_np(thread: usize, attributes: &mut Attributes) -> c_int;
    fn pthread_attr_getstack(attributes: &Attributes, bottom: &mut usize, size: &mut usize) -> c_int;
    fn pthread_attr_destroy(attributes: &mut Attributes) -> c_int;
}

/// What a new thread takes of its own stack, for its thread-local variables and first frames.
const START_BYTES: usize = 1 << 20;

fn own_stack() -> Option<Range<usize>> {
    let (mut attributes, mut bottom, mut size) = (Attributes::default(), 0, 0);
    // SAFETY: the thread is alive, and the attributes are used only once they are initialized.
    unsafe {
        if pthread_getattr_np(pthread_self(), &mut attributes) == 0 {
            pthread_attr_getstack(&attributes, &mut bottom, &mut size);
            pthread_attr_destroy(&mut attributes);
        }
    }
    (size > 0).then_some(bottom..bottom + size)
}

/// The calling thread's stack, if the system says where it is, and a place in the caller's frames.
fn stack_and_place() -> (Option<Range<usize>>, usize) {
    thread_local!(static STACK: OnceCell<Option<Range<usize>>> = const { OnceCell::new() });
    let stack = STACK.with(|stack| stack.get_or_init(own_stack).clone());
    let here = (&raw const stack).addr();
    (stack, here)
}

/// A coroutine's stack is not its thread's, and is taken to be too small.
pub fn has_room(bytes: usize) -> bool {
    let (stack, here) = stack_and_place();
    stack.is_none_or(|stack| stack.contains(&here) && here - stack.start >= bytes)
}

/// Whether `range` is among the frames of the calling thread, and so is mapped.
#[cfg(any(archive, test))]
pub fn holds(range: &Range<usize>) -> bool {
    let (stack, here) = stack_and_place();
    stack.is_some_and(|stack| stack.contains(&here) && here <= range.start && range.end <= stack.end)
}

/// `None` if the system allows no further thread with so much room.
pub fn start_thread<T: Send + 'static>(
    bytes: usize,
    work: impl FnOnce() -> T + Send + 'static,
) -> Option<JoinHandle<T>> {
    thread::Builder::new().name("kernc-device".into()).stack_size(START_BYTES + bytes).spawn(work).ok()
}
