//! Hands a session over to the process that replaces this one, in a file that has only a descriptor.

use std::convert::Infallible;
use std::fs::File;
use std::io::{self, Write};
use std::os::fd::{FromRawFd, OwnedFd};

use serde_json::Value;

use crate::Host;

/// The environment variable that holds the descriptor.
const SESSION: &str = "KERNC_LSP_SESSION";

/// The new process finds `session` in [`inherited_session`]. Returns only if it fails.
pub fn replace_process(host: &dyn Host, session: &Value) -> io::Result<Infallible> {
    // SAFETY: the name is a C string. Without a flag, the descriptor outlives the process's replacement.
    let descriptor = unsafe { libc::memfd_create(c"kernc-session".as_ptr(), 0) };
    if descriptor < 0 {
        return Err(io::Error::last_os_error());
    }
    // SAFETY: the descriptor is new, and nothing else owns it.
    let mut file = unsafe { File::from_raw_fd(descriptor) };
    file.write_all(session.to_string().as_bytes())?;
    host.replace_process(SESSION, &descriptor.to_string());
    Err(io::Error::last_os_error())
}

pub fn inherited_session() -> Option<Value> {
    let descriptor: i32 = std::env::var(SESSION).ok()?.parse().ok()?;
    let path = format!("/proc/self/fd/{descriptor}");
    // A stray variable must not make it read and close the editor's pipe.
    std::fs::read_link(&path)
        .ok()
        .filter(|name| name.to_string_lossy().starts_with("/memfd:kernc-session"))?;
    let session = serde_json::from_slice(&std::fs::read(path).ok()?).ok();
    // SAFETY: it is open, and only `replace_process` makes a file of that name, so nothing here owns it.
    drop(unsafe { OwnedFd::from_raw_fd(descriptor) });
    session
}
