//! What a person sees on a terminal: watching, progress, colour and completion.

use std::fs::File;
use std::io::{Read, Write};
use std::os::fd::{FromRawFd, OwnedFd};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Child, Command};
use std::ptr::{null, null_mut};
use std::sync::mpsc::{self, Receiver};

use crate::project::{KERNC, Project, TIMEOUT};

/// A program that has a pseudo-terminal to itself.
struct Terminal {
    child: Child,
    keyboard: File,
    output: Receiver<u8>,
}

impl Terminal {
    fn start(mut command: Command) -> Self {
        let (mut master, mut slave) = (0, 0);
        // SAFETY: the pointers are to locals or null, and the new descriptors have no other owner.
        let (master, slave) = unsafe {
            assert_eq!(libc::openpty(&mut master, &mut slave, null_mut(), null(), null()), 0);
            _ = [master, slave].map(|it| libc::fcntl(it, libc::F_SETFD, libc::FD_CLOEXEC));
            (File::from_raw_fd(master), OwnedFd::from_raw_fd(slave))
        };
        let end = || slave.try_clone().unwrap();
        command.stdin(end()).stdout(end()).stderr(end());
        // SAFETY: the closure only makes system calls, which take no pointers.
        unsafe {
            command.pre_exec(|| {
                // A shell has its background jobs ignore Ctrl-C.
                libc::signal(libc::SIGINT, libc::SIG_DFL);
                libc::setsid();
                libc::ioctl(0, libc::TIOCSCTTY, 0);
                Ok(())
            });
        }
        let (child, screen) = (command.spawn().unwrap(), master.try_clone().unwrap());
        let (sender, output) = mpsc::channel();
        let bytes = std::io::BufReader::new(screen).bytes();
        std::thread::spawn(move || bytes.map_while(Result::ok).try_for_each(|byte| sender.send(byte)));
        Self { child, keyboard: master, output }
    }

    /// All that is written up to and with `end`.
    #[track_caller]
    fn until(&self, end: &str) -> String {
        let mut bytes = Vec::new();
        while !bytes.ends_with(end.as_bytes()) {
            let next = self.output.recv_timeout(TIMEOUT);
            assert!(next.is_ok(), "no {end:?} in {:?}", String::from_utf8_lossy(&bytes));
            bytes.extend(next);
        }
        String::from_utf8_lossy(&bytes).into()
    }

    fn press(&mut self, keys: &str) {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

fn on_xterm(project: &Project, program: &str, args: &str) -> Command {
    let mut command = project.command(program, args);
    command.env("TERM", "xterm").env_remove("NO_COLOR").env_remove("CLICOLOR").env_remove("MAKELEVEL");
    command
}

#[test]
fn one_line_says_what_was_rebuilt_and_errors_clear() {
    let source = "kernel void first(global int* out) { *out = 1; }\nkernel void second(global int* out) { *out = 2; }\n";
    let project = Project::new(&[("a.cl", source)]);
    let terminal = Terminal::start(on_xterm(&project, KERNC, "watch --color=never a.cl"));
    assert!(terminal.until("changes").contains(" built first, second in "));
    project.edit("a.cl", "2", "3");
    let shown = terminal.until("changes");
    assert!(
        shown.contains("\r\x1b[K") && shown.contains(" built second in ") && !shown.contains('\n'),
        "{shown:?}"
    );
    project.edit("a.cl", "3", "absent");
    assert!(terminal.until(" failed in ").contains("error: "));
    project.edit("a.cl", "absent", "4");
    let shown = terminal.until(" built second in ");
    assert!(shown.contains("\x1b[2J") && !shown.contains("error"), "{shown:?}");
}

#[test]
fn a_restart_and_ctrl_c_leave_no_process_behind() {
    let main = "#include <signal.h>\n#include <stdio.h>\n#include <unistd.h>
        int main(void) {
            signal(SIGINT, SIG_IGN);
            int parent = getpid();
            if (fork() == 0) { setsid(); printf(\"first %d %d started\\n\", parent, getpid()); }
            sleep(600);
        }\n";
    let project = Project::new(&[("main.c", main)]);
    let mut terminal = Terminal::start(on_xterm(&project, KERNC, "watch --run main.c"));
    let started = |terminal: &Terminal| -> Vec<String> {
        terminal.until(" started").rsplit(' ').skip(1).take(2).map(|id| format!("/proc/{id}")).collect()
    };
    let alive = |ids: &[String]| ids.iter().filter(|id| Path::new(id).exists()).count();
    let old = started(&terminal);
    assert_eq!(alive(&old), 2);
    project.edit("main.c", "first", "second");
    let new = started(&terminal);
    assert_eq!((alive(&old), alive(&new)), (0, 2));
    terminal.press("\x03");
    assert_eq!(terminal.child.wait().unwrap().signal(), Some(libc::SIGINT));
    assert_eq!(alive(&new), 0);
    assert_eq!(project.names(), ["a.out", "main.c"]);
}

#[test]
fn a_long_build_shows_progress() {
    let project = Project::new(&[("a.c", "int a;\n"), ("b.c", "#include \"pipe.h\"\n")]);
    assert!(project.command("mkfifo", "pipe.h").status().unwrap().success());
    let terminal = Terminal::start(on_xterm(&project, KERNC, "check -j1 a.c b.c"));
    terminal.until("kernc: [1/2] ");
    terminal.until("compiling b.c");
    project.write("pipe.h", "#warning at last\n");
    assert!(terminal.until("warning").contains("\r\x1b[K"));
}

#[test]
fn colour_follows_the_conventions() {
    let project = Project::new(&[("a.c", "#error the end\n")]);
    for (variable, value, flag, has_colour) in [
        ("TERM", "xterm", "", true),
        ("TERM", "dumb", "", false),
        ("NO_COLOR", "1", "", false),
        ("CLICOLOR", "0", "", false),
        ("NO_COLOR", "1", "-fdiagnostics-color", true),
        ("TERM", "xterm", "-fdiagnostics-color=never", false),
    ] {
        let mut command = on_xterm(&project, KERNC, &format!("check {flag} a.c"));
        command.env(variable, value);
        let shown = Terminal::start(command).until("the end");
        assert_eq!(shown.contains('\x1b'), has_colour, "{variable}={value} {flag}");
    }
    let piped = on_xterm(&project, KERNC, "check a.c").env("CLICOLOR_FORCE", "1").output().unwrap();
    assert!(piped.stderr.contains(&0x1b));
}

#[test]
fn shells_complete_commands_flags_values_and_files() {
    let project = Project::new(&[("saxpy.cu", "")]);
    std::os::unix::fs::symlink(KERNC, project.path("kernc")).unwrap();
    let path = format!("{}:{}", project.path("").display(), std::env::var("PATH").unwrap());
    for (shell, args, set_up) in [
        ("bash", "--norc", "eval \"$(kernc completions bash)\""),
        ("zsh", "-f", "autoload compinit; compinit -uD; eval \"$(kernc completions zsh)\""),
        ("fish", "-N", "kernc completions fish | source"),
    ] {
        if Command::new(shell).arg("--version").output().is_err() {
            assert!(std::env::var_os("CI").is_none(), "{shell} is not installed");
            continue;
        }
        let mut command = on_xterm(&project, shell, args);
        command.env_clear().env("TERM", "dumb").env("PATH", &path).env("HOME", project.path(""));
        let mut terminal = Terminal::start(command);
        terminal.press(&format!("{set_up}; printf 'is%s' ready\r"));
        terminal.until("isready");
        terminal.press("kernc wat\t--dryr\t--message-format j\t--mangling=s\tsax\t\r");
        terminal.until("#$ ");
        let step = terminal.until("\n");
        assert!(
            step.contains(" watch '--message-format=json' '--mangling=spir12' saxpy.cu"),
            "{shell}: {step}"
        );
    }
}
