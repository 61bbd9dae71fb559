//! Modules that a program loads itself. `kernc -fatbin` makes each a shared library that holds only
//! device code and its tables.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Write;
use std::os::fd::{AsRawFd, FromRawFd};
use std::slice;

use super::{Context, Handle, registry};
use crate::error::{Error, Result};
use crate::module::{Kernel, Module};
use crate::{abi, libc};

/// The start of a 64-bit little-endian ELF file.
const ELF_MAGIC: &[u8] = b"\x7fELF\x02\x01";
/// Its `e_type` and `e_machine`, for a shared library of x86-64.
const LIBRARY_KIND: [usize; 2] = [3, 62];

/// By `CUmodule`.
pub type Libraries = BTreeMap<Handle, Module>;

/// How far an image reaches, by its own headers. `byte` gives `None` past its end, if that is known.
fn image_size(byte: impl Fn(usize) -> Option<u8>) -> Option<usize> {
    let number = |offset: usize, size: usize| {
        (0..size).try_fold(0, |sum, index| {
            Some(sum | usize::from(byte(offset.checked_add(index)?)?) << (8 * index))
        })
    };
    let is_elf = ELF_MAGIC.iter().enumerate().all(|(index, &expected)| byte(index) == Some(expected));
    if !is_elf || [number(16, 2)?, number(18, 2)?] != LIBRARY_KIND {
        return None;
    }
    let sections_end = number(40, 8)?.checked_add(number(58, 2)? * number(60, 2)?)?;
    (0..number(56, 2)?).try_fold(sections_end, |end, index| {
        let segment = number(32, 8)?.checked_add(index * number(54, 2)?)?;
        let (start, size) = (number(segment.checked_add(8)?, 8)?, number(segment.checked_add(32)?, 8)?);
        Some(end.max(start.checked_add(size)?))
    })
}

/// # Safety
/// `image` is null, a whole file of any kind, or a C string.
pub unsafe fn image_bytes<'a>(image: *const u8) -> Result<&'a [u8]> {
    Error::InvalidValue.unless(!image.is_null())?;
    // SAFETY: the caller vouches for a whole file or a string. Each byte is read only once those before it have
    // said that it exists, and a string's terminator is no byte of the magic number.
    unsafe {
        let size = image_size(|offset| Some(*image.add(offset))).ok_or_else(foreign_image)?;
        Ok(slice::from_raw_parts(image, size))
    }
}

fn foreign_image() -> Error {
    Error::InvalidKernelImage
        .because("a module must come from 'kernc -fatbin': PTX and NVIDIA's binaries cannot be loaded")
}

/// The library stays for the rest of the process, since devices know a module by its address.
fn open(image: &[u8], handle: Handle) -> Result<Module> {
    // The system's loader would crash on a file that is cut short.
    image_size(|offset| image.get(offset).copied())
        .filter(|&size| size <= image.len())
        .ok_or_else(foreign_image)?;
    // SAFETY: the name is a C string.
    let descriptor = unsafe { libc::memfd_create(c"kernc module".as_ptr(), libc::MFD_CLOEXEC) };
    Error::OperatingSystem.unless(descriptor >= 0)?;
    // SAFETY: the descriptor is open, and nothing else owns it.
    let mut file = unsafe { File::from_raw_fd(descriptor) };
    file.write_all(image).map_err(|_| Error::MemoryAllocation)?;
    // `dlopen` answers a path that it has seen with the old library, and descriptors are reused.
    // So the path spells the handle, in steps that lead nowhere.
    let steps = format!("{handle:b}").replace('0', "/").replace('1', "./");
    let path = format!("/proc/self/fd/{steps}{}\0", file.as_raw_fd());
    // SAFETY: both names are C strings. The program vouches for the code that it loads, in which only kernc
    // gives that name to anything: to a module's tables. The library is never closed.
    unsafe {
        let library = libc::dlopen(path.as_ptr().cast(), libc::RTLD_NOW);
        let table = (!library.is_null()).then(|| libc::dlsym(library, abi::MODULE_SYMBOL.as_ptr()));
        let table = table.and_then(|table| table.cast::<abi::Module>().as_ref());
        Ok(Module::new(table.ok_or_else(foreign_image)?))
    }
}

impl Context {
    pub fn load_library(&mut self, image: &[u8]) -> Result<Handle> {
        let handle = self.new_handle()?;
        let module = open(image, handle)?;
        registry::register_library(module);
        self.state.libraries.insert(handle, module);
        Ok(handle)
    }

    pub fn unload_library(&mut self, handle: Handle) -> Result {
        let module = self.state.libraries.remove(&handle).ok_or(Error::InvalidResourceHandle)?;
        registry::forget_library(module);
        Ok(())
    }

    fn library(&self, handle: Handle) -> Result<Module> {
        self.state.libraries.get(&handle).copied().ok_or(Error::InvalidResourceHandle)
    }

    pub fn library_kernel(&self, handle: Handle, name: &[u8]) -> Result<Kernel> {
        self.library(handle)?.kernels().find(|it| it.name().as_bytes() == name).ok_or(Error::SymbolNotFound)
    }

    /// The device's address and the size.
    pub fn library_variable(&mut self, handle: Handle, name: &[u8]) -> Result<(usize, usize)> {
        let module = self.library(handle)?;
        let found = module.variables().enumerate().find(|(_, it)| it.name().to_bytes() == name);
        let (index, variable) = found.ok_or(Error::SymbolNotFound)?;
        Ok((self.load(module)?[index], variable.size as usize))
    }
}
