//! Files that are only in memory, since the linker takes nothing but paths.

use std::fs::File;
use std::io::Write;
use std::os::fd::{AsRawFd, FromRawFd};

/// The last for which Linux need not grow the process's table, which takes milliseconds.
const OUTPUT_DESCRIPTOR: i32 = 63;

/// Bytes that the linker can open by a path, for as long as this lives.
pub(crate) struct MemoryFile<'a> {
    pub name: &'a str,
    file: File,
}

impl<'a> MemoryFile<'a> {
    pub fn new(name: &'a str, bytes: &[u8]) -> Result<Self, String> {
        Self::create(name, bytes).map_err(|error| format!("cannot link {name}: {}", error.kind()))
    }

    fn create(name: &'a str, bytes: &[u8]) -> std::io::Result<Self> {
        // SAFETY: the name is a C string.
        let descriptor = unsafe { libc::memfd_create(c"kernc".as_ptr(), libc::MFD_CLOEXEC) };
        if descriptor < 0 {
            return Err(std::io::Error::last_os_error());
        }
        // SAFETY: the descriptor is open, and nothing else owns it.
        let mut file = unsafe { File::from_raw_fd(descriptor) };
        file.write_all(bytes)?;
        Ok(Self { name, file })
    }

    /// An empty one for the linker to write. A library with a version script has its file's name in it, so
    /// that must not depend on how many descriptors the process has inherited.
    pub fn for_output() -> Result<Self, String> {
        let mut output = Self::new("the output", &[])?;
        // SAFETY: the call takes no pointers.
        let moved = unsafe { libc::fcntl(output.file.as_raw_fd(), libc::F_DUPFD_CLOEXEC, OUTPUT_DESCRIPTOR) };
        if moved >= 0 {
            // SAFETY: the descriptor is open, and nothing else owns it.
            output.file = unsafe { File::from_raw_fd(moved) };
        }
        Ok(output)
    }

    pub fn path(&self) -> String {
        format!("/proc/self/fd/{}", self.file.as_raw_fd())
    }
}
