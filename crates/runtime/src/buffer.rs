//! Buffers whose size the program decides. A lack of memory for one is an error, where Rust would abort.

use crate::error::{Error, Result};

pub fn zeroed(size: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(size).map_err(|_| Error::MemoryAllocation)?;
    bytes.resize(size, 0);
    Ok(bytes)
}

#[cfg(any(archive, test))]
pub fn append(buffer: &mut Vec<u8>, bytes: &[u8]) -> Result {
    buffer.try_reserve(bytes.len()).map_err(|_| Error::MemoryAllocation)?;
    buffer.extend_from_slice(bytes);
    Ok(())
}
