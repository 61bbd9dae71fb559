//! The `kernc` command: arguments, files, terminals and processes. Compiling is `kernc-compile`'s job.

mod args;
mod depfile;
mod descendants;
mod destinations;
mod device_link;
mod driver;
mod environment;
mod exit;
mod input;
mod lsp;
mod memory;
mod nvcc;
mod output;
mod program;
mod renewal;
mod report;
mod timings;
mod toolkit;
mod watch;

use std::io::Write;
use std::sync::Arc;

use kernc_source::Database;

use crate::args::{Command, Invocation};
use crate::driver::Driver;
use crate::exit::Status;

fn main() {
    // `grow` panics if it cannot map the stack.
    std::panic::set_hook(Box::new(|_| exit::out_of_memory()));
    // Another thread could have a stack this large too, but would cost a tenth of a small compile.
    stacker::grow(kernc_compile::STACK_BYTES, || exit::exit(dispatch()));
}

/// Starts the thread that stands by while this one works.
fn start_attendant(invocation: &Invocation) -> std::io::Result<()> {
    // Only a lone source is preprocessed on this thread.
    let pages = match &invocation.sources().collect::<Vec<_>>()[..] {
        [only] if invocation.threads != Some(1) => memory::next_pages(only.language),
        _ => 0..0,
    };
    let signals = exit::Signals::block();
    let attend = move || {
        memory::fault_in(pages);
        signals.wait()
    };
    std::thread::Builder::new().spawn(attend).map(drop)
}

fn dispatch() -> Status {
    exit::report_panics();
    let mut args = Vec::new();
    if nvcc::is_the_name() {
        nvcc::show_folders();
        args = nvcc::implied_flags();
    }
    args.extend(std::env::args_os().skip(1));
    let invocation = match Invocation::parse(args) {
        // Nothing is ever dropped: freeing the database would take longer than a small build.
        Ok(invocation) => &*Box::leak(Box::new(invocation)),
        Err(message) => return wrong_usage(&message),
    };
    if matches!(invocation.command, Command::Build | Command::Run | Command::Watch)
        && let Err(message) = destinations::check(invocation)
    {
        return wrong_usage(&message);
    }
    if invocation.shows_steps {
        match nvcc::show_steps(invocation) {
            Err(message) => return wrong_usage(&message),
            Ok(()) if invocation.is_dry_run => return Status::Success,
            Ok(()) => {}
        }
    }
    if matches!(invocation.command, Command::Watch | Command::Lsp) {
        memory::keep_freed_pages();
    }
    if let Err(error) = start_attendant(invocation) {
        return failure(&format!("cannot start a thread: {error}"));
    }
    if invocation.timings.is_some() {
        timings::start();
    }
    let driver = || Box::leak(Box::new(Driver::new(invocation)));
    let db = || &*Box::leak(Box::new(Database::new(Arc::new(input::load))));
    match invocation.command {
        Command::Help => print(args::HELP),
        Command::Version if nvcc::is_the_name() => print(&nvcc::version()),
        Command::Version => print(concat!("kernc ", env!("CARGO_PKG_VERSION"), "\n")),
        Command::Devices => print(&devices()),
        Command::Lsp => lsp::serve(),
        Command::Completions => invocation.completions().map_or_else(|it| wrong_usage(&it), |it| print(&it)),
        Command::Toolkit => toolkit::write(invocation).map_or_else(|it| failure(&it), |it| print(&it)),
        Command::Build if driver().build(db()) => Status::Success,
        Command::Build => Status::Failure,
        Command::Run => program::run(driver(), db()),
        Command::Watch => watch::watch(invocation),
    }
}

fn wrong_usage(message: &str) -> Status {
    report::plain_error(&format!("{message}\nTry 'kernc --help'."));
    Status::Usage
}

fn failure(message: &str) -> Status {
    report::plain_error(message);
    Status::Failure
}

fn print(text: &str) -> Status {
    if std::io::stdout().write_all(text.as_bytes()).is_ok() { Status::Success } else { Status::Failure }
}

fn devices() -> String {
    let line = |device: kernc_runtime::DeviceInfo| {
        let mark = if device.is_default { " (default)" } else { "" };
        format!("{:<10} {}{mark}\n", device.selector, device.name)
    };
    kernc_runtime::devices().into_iter().map(line).collect()
}
