//! Starts compiled programs, for `run` and `watch --run`.

use std::fs::{File, Permissions};
use std::io::{self, Write};
use std::mem::MaybeUninit;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command};

use kernc_source::Database;

use crate::args::Invocation;
use crate::driver::Driver;
use crate::exit::{Signals, Status};
use crate::{descendants, destinations, output};

/// Builds the program and becomes it, so that its signals and exit status are its own.
pub fn run(driver: &mut Driver, db: &Database) -> Status {
    let invocation = driver.invocation;
    let error = match build_unnamed(driver, db) {
        Ok(None) => return Status::Failure,
        Ok(Some(executable)) => {
            let name = invocation.files().next().and_then(Path::file_stem).unwrap_or_default();
            _ = io::stdout().flush();
            Signals::unblock();
            Command::new(output::path_of(&executable)).arg0(name).args(&invocation.program_args).exec()
        }
        Err(error) => error,
    };
    driver.reporter.error(db, format!("cannot run the program: {error}"));
    Status::Failure
}

/// The executable, which is in no folder; `None` after errors.
fn build_unnamed(driver: &mut Driver, db: &Database) -> io::Result<Option<File>> {
    let no_file = |error| io::Error::other(output::cannot_write(&std::env::temp_dir(), &error));
    let file = tempfile::tempfile().map_err(no_file)?;
    file.set_permissions(Permissions::from_mode(0o700))?;
    let path = output::path_of(&file);
    // It can run only once nothing has it open for writing.
    driver.build_to(db, &path).then(|| File::open(&path)).transpose()
}

/// A program that ends when this is dropped, with all that it started, or when the thread that started it
/// ends in any way.
pub struct Running(Child);

impl Running {
    pub fn start(invocation: &Invocation) -> io::Result<Self> {
        descendants::adopt();
        let parent = std::process::id();
        let tie_to_parent = move || {
            Signals::unblock();
            // SAFETY: these calls take no pointers.
            let is_tied = unsafe {
                libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL) == 0 && libc::getppid() as u32 == parent
            };
            if is_tied { Ok(()) } else { Err(io::ErrorKind::Interrupted.into()) }
        };
        // A bare name would be looked for in `PATH`.
        let mut command = Command::new(Path::new(".").join(destinations::linked_path(invocation)));
        command.env_remove(crate::watch::RENEWED);
        // SAFETY: the closure only makes system calls, which is safe between `fork` and `exec`.
        let child = unsafe { command.args(&invocation.program_args).pre_exec(tie_to_parent) }.spawn()?;
        let id = child.id();
        let running = Self(child);
        std::thread::Builder::new().spawn(move || report_failure(id))?;
        Ok(running)
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
        descendants::end_all();
    }
}

/// Waits for the program to end, and says so if it failed. It stays a zombie, so that its id is not
/// reused before [`Running`] is dropped.
fn report_failure(id: u32) {
    let mut info = MaybeUninit::<libc::siginfo_t>::zeroed();
    // SAFETY: `info` is a zeroed local, which `waitid` fills in for a child, or leaves alone.
    let (code, status) = unsafe {
        libc::waitid(libc::P_PID, id, info.as_mut_ptr(), libc::WEXITED | libc::WNOWAIT);
        (info.assume_init_ref().si_code, info.assume_init_ref().si_status())
    };
    _ = match (code, status) {
        (_, 0) | (libc::CLD_KILLED, libc::SIGKILL | libc::SIGINT) => return,
        (libc::CLD_EXITED, _) => writeln!(io::stderr(), "kernc: the program exited with status {status}"),
        _ => writeln!(io::stderr(), "kernc: the program was ended by signal {status}"),
    };
}
