//! The buffer that device `printf` and `assert` append to. `kernc/cuda_log.h` writes it.
//!
//! It is a [`Header`], then records of 8-byte words. A record's first word holds its length in words
//! (32 bits), its count of arguments (16 bits) and whether it is for stderr. The arguments follow, a
//! word each, then the format and each `%s` argument as C strings. A length of 0 ends a full log.
//!
//! On an NVIDIA GPU it is in the host's memory, since nothing can be copied from there after a trap.

mod format;

use std::ffi::CStr;
use std::mem::offset_of;

use super::{Context, Kind, limits};
use crate::error::{Error, Result, warn};
use crate::{buffer, libc};
use format::format;

/// The pointer to the buffer, in each module that prints or asserts.
pub const VARIABLE: &CStr = c"__kernc_device_log";

const WORD: usize = 8;

/// Leaves room for many threads to overshoot a 32-bit count at once.
const MAX_WORDS: usize = 1 << 28;

#[repr(C)]
#[derive(Default)]
struct Header {
    /// The words that threads have claimed, which may be more than there are.
    used: u32,
    capacity: u32,
    /// 0, or the `cudaError_t` of a thread that has failed an assertion or trapped.
    failure: u32,
    has_lost_records: u32,
}

pub struct Log {
    start: usize,
    capacity: u32,
    pub may_have_records: bool,
    /// The address of each module's [`VARIABLE`].
    variables: Vec<usize>,
}

impl Context {
    /// Points a module's [`VARIABLE`] at the buffer. All modules share one, which keeps output in order.
    pub(super) fn connect_log(&mut self, variable: *mut u8) -> Result {
        let mut log = match self.state.log.take() {
            Some(log) => log,
            None => self.new_log(self.state.limits[limits::PRINTF_BUFFER])?,
        };
        log.variables.push(variable.expose_provenance());
        let start = self.state.log.insert(log).start;
        self.store_address(variable, start)
    }

    fn new_log(&mut self, bytes: usize) -> Result<Log> {
        let words = MAX_WORDS.min(bytes / WORD);
        let kind = if self.cuda().is_some() { Kind::Pinned } else { Kind::Device };
        let start = self.allocate_own(size_of::<Header>() + words * WORD, kind)?.expose_provenance();
        self.clear_log(start, words as u32)?;
        // SAFETY: a log is freed only after a newer one has got here, or by a reset, which unloads the device.
        unsafe { self.device.watch_for_failure((start + offset_of!(Header, failure)) as *const u32) };
        Ok(Log { start, capacity: words as u32, may_have_records: false, variables: Vec::new() })
    }

    /// Prints what the buffer holds, if there is one yet, and puts another in its place.
    pub(super) fn resize_log(&mut self, bytes: usize) -> Result {
        if self.state.log.is_none() {
            return Ok(());
        }
        self.synchronize()?;
        let new = self.new_log(bytes)?;
        let Some(old) = self.state.log.replace(new) else { return Ok(()) };
        old.variables.into_iter().try_for_each(|variable| self.connect_log(variable as *mut u8))?;
        self.free_own(old.start)
    }

    /// For an NVIDIA GPU, whose other streams may be running: waits for them only if there is output.
    pub(super) fn print_any_log(&mut self) -> Result {
        let Some(log) = &self.state.log else { return Ok(()) };
        // SAFETY: the buffer is in the host's memory, and starts with a header. The GPU may be changing it, but any
        // bytes are a header.
        let Header { used, failure, has_lost_records, .. } =
            unsafe { (log.start as *const Header).read_volatile() };
        if used | failure | has_lost_records == 0 { Ok(()) } else { self.synchronize() }
    }

    /// No kernel may be running.
    pub(super) fn print_log(&mut self) -> Result {
        let Some(log) = self.state.log.as_mut().filter(|log| log.may_have_records) else { return Ok(()) };
        log.may_have_records = false;
        let (start, capacity) = (log.start, log.capacity);

        let mut header = Header::default();
        // SAFETY: the buffer starts with a header.
        unsafe { self.copy_log((&raw mut header).cast(), start as *const u8, size_of::<Header>()) }?;
        if header.used > 0 && capacity > 0 {
            if let Ok(mut records) = buffer::zeroed(header.used.min(capacity) as usize * WORD) {
                let first = (start + size_of::<Header>()) as *const u8;
                // SAFETY: the buffer holds `capacity` words after the header.
                unsafe { self.copy_log(records.as_mut_ptr(), first, records.len()) }?;
                header.has_lost_records |= u32::from(!print(&records));
            } else {
                header.has_lost_records = 1;
            }
            self.clear_log(start, capacity)?;
        }
        if header.has_lost_records != 0 {
            warn("some device output was lost; synchronize more often or raise cudaLimitPrintfFifoSize");
        }
        match header.failure {
            0 => Ok(()),
            code if code == Error::Assert as u32 => Err(Error::Assert),
            _ => Err(Error::LaunchFailure),
        }
    }

    fn clear_log(&mut self, start: usize, capacity: u32) -> Result {
        let header = Header { capacity, ..Header::default() };
        // SAFETY: the buffer starts with a header.
        unsafe { self.copy_log(start as *mut u8, (&raw const header).cast(), size_of::<Header>()) }
    }

    /// # Safety
    /// Both ranges are valid: one in the log, and one in the host's memory.
    unsafe fn copy_log(&mut self, to: *mut u8, from: *const u8, size: usize) -> Result {
        // SAFETY: the caller vouches for both ranges, and on an NVIDIA GPU the host can touch the log.
        unsafe {
            if self.cuda().is_none() {
                return self.copy_now(to, from, size);
            }
            to.copy_from(from, size);
        }
        Ok(())
    }
}

/// Writes through the C library's streams, to stay in order with the host's own output.
/// Says whether there was memory for each text.
fn print(mut records: &[u8]) -> bool {
    let mut is_whole = true;
    while let Some((is_error, text)) = next_record(&mut records) {
        is_whole &= text.is_ok();
        let text = text.unwrap_or_default();
        // SAFETY: the length is the text's, and the C library keeps its streams valid.
        unsafe {
            libc::fwrite(text.as_ptr(), 1, text.len(), if is_error { libc::stderr } else { libc::stdout })
        };
    }
    is_whole
}

/// `None` at the end, or where a stray write has spoiled the log.
fn next_record(records: &mut &[u8]) -> Option<(bool, Result<Vec<u8>>)> {
    let head = u64::from_le_bytes(*records.first_chunk()?);
    let (words, count, is_error) = (head as u32 as usize, (head >> 32) as u16 as usize, head >> 48 != 0);
    let record = records.split_off(..words * WORD)?.get(WORD..)?;
    let (values, strings) = record.split_at_checked(count * WORD)?;
    let values = values.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word));
    let mut strings = strings.split(|&byte| byte == 0);
    Some((is_error, format(strings.next()?, values, strings)))
}
