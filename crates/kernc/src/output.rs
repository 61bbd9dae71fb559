//! Writes outputs so that nobody ever sees half of one.

use std::ffi::CString;
use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use parking_lot::Mutex;

/// The name that stands for standard output.
pub const STDOUT: &str = "-";

const PREFIX: &str = ".kernc-";

/// What a signal or a panic has to remove.
static TEMPORARIES: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Removes the temporary files and stops others from being made, for a process that is ending.
pub fn abandon_temporaries() {
    let temporaries = TEMPORARIES.lock();
    temporaries.iter().for_each(|path| remove(path));
    std::mem::forget(temporaries);
}

fn remove(path: &Path) {
    if fs::remove_file(path).is_err() {
        _ = fs::remove_dir_all(path);
    }
}

/// A file or a folder that is removed when this is dropped, or when the process ends.
pub struct Temporary(PathBuf);

impl Temporary {
    pub fn folder(parent: &Path) -> io::Result<Self> {
        let mut temporaries = TEMPORARIES.lock();
        let private = Permissions::from_mode(0o700);
        let path = tempfile::Builder::new().prefix(PREFIX).permissions(private).tempdir_in(parent)?.keep();
        temporaries.push(path.clone());
        Ok(Self(path))
    }

    fn file(parent: &Path) -> io::Result<(Self, File)> {
        let mut temporaries = TEMPORARIES.lock();
        // As for any new file, the umask narrows this.
        let usual = Permissions::from_mode(0o666);
        let (file, path) =
            tempfile::Builder::new().prefix(PREFIX).permissions(usual).tempfile_in(parent)?.keep()?;
        temporaries.push(path.clone());
        Ok((Self(path), file))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for Temporary {
    fn drop(&mut self) {
        remove(&self.0);
        TEMPORARIES.lock().retain(|path| *path != self.0);
    }
}

pub fn write(path: &Path, bytes: &[u8]) -> Result<(), String> {
    let _span = tracing::info_span!("write").entered();
    let written = match regular_file(path) {
        Some(target) => Temporary::file(folder_of(&target)).and_then(|(temporary, mut file)| {
            file.write_all(bytes)?;
            drop(file);
            replace(temporary.path(), &target)
        }),
        None => write_in_place(path, bytes),
    };
    written.map_err(|error| cannot_write(path, &error))
}

/// Has `make` create a file under another name, and then gives it this one.
pub fn write_with(path: &Path, make: impl FnOnce(&Path) -> Result<(), String>) -> Result<(), String> {
    let target = regular_file(path);
    let parent = target.as_deref().map_or_else(std::env::temp_dir, |target| folder_of(target).to_owned());
    let folder = Temporary::folder(&parent).map_err(|error| cannot_write(path, &error))?;
    let made = folder.path().join("output");
    make(&made)?;
    let written = match target {
        Some(target) => replace(&made, &target),
        None => fs::read(&made).and_then(|bytes| write_in_place(path, &bytes)),
    };
    written.map_err(|error| cannot_write(path, &error))
}

/// The file that is to be replaced, or `None` for a device, a pipe or an open descriptor.
fn regular_file(path: &Path) -> Option<PathBuf> {
    if path == Path::new(STDOUT) {
        return None;
    }
    match path.symlink_metadata() {
        // Such as `/dev/stdout`, which may lead to a regular file that the shell holds open.
        Ok(link) if link.is_symlink() && (path.starts_with("/dev") || path.starts_with("/proc")) => None,
        Ok(link) if link.is_symlink() => path.canonicalize().ok().filter(|target| target.is_file()),
        Ok(other) if !other.is_file() => None,
        _ => Some(path.to_owned()),
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn write_in_place(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if path == Path::new(STDOUT) {
        let mut stdout = io::stdout().lock();
        stdout.write_all(bytes).and_then(|()| stdout.flush())
    } else {
        fs::write(path, bytes)
    }
}

/// Gives `new` the name `target` in one step. What is left under the name `new` is garbage.
fn replace(new: &Path, target: &Path) -> io::Result<()> {
    // ext4 and Btrfs write a file to the disk when it is renamed over another, but not in an exchange.
    let (from, to) =
        (CString::new(new.as_os_str().as_bytes())?, CString::new(target.as_os_str().as_bytes())?);
    // SAFETY: both paths are C strings that outlive the call.
    let exchanged = target.is_file()
        && unsafe {
            libc::renameat2(libc::AT_FDCWD, from.as_ptr(), libc::AT_FDCWD, to.as_ptr(), libc::RENAME_EXCHANGE)
        } == 0;
    if exchanged { Ok(()) } else { fs::rename(new, target) }
}

pub fn cannot_write(path: &Path, error: &io::Error) -> String {
    // The kind alone, since the full message may name a temporary file.
    format!("cannot write '{}': {}", path.display(), describe(error.kind()))
}

pub fn describe(error: io::ErrorKind) -> String {
    if error == io::ErrorKind::NotFound { "no such file or directory".into() } else { error.to_string() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_output_is_replaced_through_a_link_and_nothing_else_is_left() {
        let folder = tempfile::tempdir().unwrap();
        let (file, link) = (folder.path().join("file"), folder.path().join("link"));
        write(&file, b"old").unwrap();
        std::os::unix::fs::symlink("file", &link).unwrap();
        write(&link, b"new").unwrap();
        assert_eq!(write_with(&file, |_| Err("failed".into())), Err("failed".into()));
        assert_eq!(fs::read(&file).unwrap(), b"new");
        assert!(link.is_symlink());
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    }
}
