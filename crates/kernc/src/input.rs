//! Reads the files that a build asks for.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek};
use std::path::Path;
use std::sync::Arc;

use crate::output;

const MAX_BYTES: u64 = 1 << 29;

/// Reads one of kernc's own headers, or a file on the disk.
pub fn load(path: &Path) -> Result<Arc<[u8]>, ErrorKind> {
    if path.starts_with(kernc_headers::DIR) {
        return kernc_headers::find(path).map(Arc::from).ok_or(ErrorKind::NotFound);
    }
    read_shared(path).map_err(|error| error.kind())
}

/// Reads a file straight into its final place, where `fs::read` would leave it to be copied.
fn read_shared(path: &Path) -> io::Result<Arc<[u8]>> {
    let mut file = File::open(path)?;
    let metadata = file.metadata()?;
    if metadata.len() > MAX_BYTES {
        return Err(ErrorKind::FileTooLarge.into());
    }
    if metadata.is_file() && metadata.len() > 0 {
        let mut bytes: Arc<[u8]> = std::iter::repeat_n(0, metadata.len() as usize).collect();
        if file.read_exact(Arc::make_mut(&mut bytes)).is_ok() {
            return Ok(bytes);
        }
        file.rewind()?;
    }
    // A pipe has no length, a device no end, and a file that is being written may have shrunk.
    let mut bytes = Vec::new();
    file.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_BYTES { Err(ErrorKind::FileTooLarge.into()) } else { Ok(bytes.into()) }
}

pub fn cannot_read(path: &Path, error: ErrorKind) -> String {
    format!("cannot read '{}': {}", path.display(), output::describe(error))
}
