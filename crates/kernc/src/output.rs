//! Writes outputs so that nobody ever sees half of one, and so that no end of the process leaves a file.

use std::ffi::CString;
use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use tempfile::TempPath;

/// The name that stands for standard output.
pub const STDOUT: &str = "-";

/// As many as Linux follows.
pub const MAX_LINKS: u32 = 40;

/// Held while a temporary file has a name.
static NAMED: Mutex<()> = Mutex::new(());

/// An output's permissions, which the umask narrows.
#[derive(Clone, Copy)]
pub enum Mode {
    Data = 0o666,
    Program = 0o777,
}

/// Waits until no temporary file has a name, and lets no other get one, for a process that is ending.
pub fn stop() {
    std::mem::forget(NAMED.lock());
}

pub fn write(path: &Path, bytes: &[u8], mode: Mode) -> Result<(), String> {
    let _span = tracing::info_span!("write").entered();
    let written = match replaced_file(path) {
        Some(target) => replace(&target, bytes, mode),
        None if path == Path::new(STDOUT) => {
            let mut stdout = io::stdout().lock();
            stdout.write_all(bytes).and_then(|()| stdout.flush())
        }
        None => fs::write(path, bytes),
    };
    written.map_err(|error| cannot_write(path, &error))
}

pub fn symlink(target: &str, link: &Path) -> Result<(), String> {
    let _named = NAMED.lock();
    let new = temporary().make_in(folder_of(link), |path| std::os::unix::fs::symlink(target, path));
    new.and_then(|new| Ok(new.persist(link)?)).map_err(|error| cannot_write(link, &error))
}

/// Where the links at `path` lead, or `None` for a device, a pipe or an open descriptor.
pub fn replaced_file(path: &Path) -> Option<PathBuf> {
    let mut path = Some(path.to_owned()).filter(|path| path != Path::new(STDOUT))?;
    for _ in 0..MAX_LINKS {
        match path.symlink_metadata() {
            // Such as `/dev/stdout`, which may lead to a regular file that the shell holds open.
            Ok(link) if link.is_symlink() && folder_of(&path).canonicalize().ok()?.starts_with("/proc") => {
                break;
            }
            Ok(link) if link.is_symlink() => path = folder_of(&path).join(path.read_link().ok()?),
            Ok(other) if !other.is_file() => break,
            _ => return Some(path),
        }
    }
    None
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A name for an open file, even for one that is in no folder.
pub fn path_of(file: &File) -> PathBuf {
    format!("/proc/self/fd/{}", file.as_raw_fd()).into()
}

fn temporary() -> tempfile::Builder<'static, 'static> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(".kernc-");
    builder
}

/// The new file has no name until it is whole, so nobody can open it and even `SIGKILL` leaves nothing.
fn replace(target: &Path, bytes: &[u8], mode: Mode) -> io::Result<()> {
    let folder = folder_of(target);
    let unnamed = File::options().write(true).custom_flags(libc::O_TMPFILE).mode(mode as u32).open(folder);
    if let Ok(mut file) = unnamed {
        file.write_all(bytes)?;
        let _named = NAMED.lock();
        if let Ok(new) = temporary().make_in(folder, |path| give_name(&file, path)) {
            // A program cannot be started while it is open for writing.
            drop(file);
            return swap_in(new.into_temp_path(), target);
        }
    }
    // Some file systems, such as NFS, have no unnamed files.
    let _named = NAMED.lock();
    let mut new = temporary().permissions(Permissions::from_mode(mode as u32)).tempfile_in(folder)?;
    new.write_all(bytes)?;
    // They may report a full disk only now.
    new.as_file().sync_data()?;
    swap_in(new.into_temp_path(), target)
}

fn c_path(path: &Path) -> io::Result<CString> {
    Ok(CString::new(path.as_os_str().as_bytes())?)
}

fn give_name(file: &File, name: &Path) -> io::Result<()> {
    let (from, to) = (c_path(&path_of(file))?, c_path(name)?);
    // SAFETY: both paths are C strings that outlive the call.
    let status = unsafe {
        libc::linkat(libc::AT_FDCWD, from.as_ptr(), libc::AT_FDCWD, to.as_ptr(), libc::AT_SYMLINK_FOLLOW)
    };
    if status == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}

/// Gives `new` the name `target` in one step. Dropping it then removes the old file.
fn swap_in(new: TempPath, target: &Path) -> io::Result<()> {
    // ext4 and Btrfs write a file to the disk when it is renamed over another, but not in an exchange.
    let (from, to) = (c_path(&new)?, c_path(target)?);
    // SAFETY: both paths are C strings that outlive the call.
    let exchanged = target.is_file()
        && unsafe {
            libc::renameat2(libc::AT_FDCWD, from.as_ptr(), libc::AT_FDCWD, to.as_ptr(), libc::RENAME_EXCHANGE)
        } == 0;
    if exchanged { Ok(()) } else { Ok(new.persist(target)?) }
}

pub fn cannot_write(path: &Path, error: &io::Error) -> String {
    // The kind alone, since the full message may name a temporary file.
    format!("cannot write '{}': {}", path.display(), describe(error.kind()))
}

pub fn describe(error: io::ErrorKind) -> String {
    if error == io::ErrorKind::NotFound { "no such file or directory".into() } else { error.to_string() }
}
