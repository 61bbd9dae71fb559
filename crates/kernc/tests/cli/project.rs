//! A temporary folder of sources, and kernc running in it.

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use serde_json::Value;

pub const KERNC: &str = env!("CARGO_BIN_EXE_kernc");

/// Only turns a hang into a failure.
pub const TIMEOUT: Duration = Duration::from_secs(120);

pub struct Project(tempfile::TempDir);

#[derive(Debug)]
pub struct Outcome {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Project {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| project.write(name, text));
        project
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Truncates and then writes, as many editors do.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    /// Replaces the one place where `old` is.
    pub fn edit(&self, name: &str, old: &str, new: &str) {
        let text = self.text(name);
        assert_eq!(text.matches(old).count(), 1, "{old}");
        self.write(name, text.replace(old, new));
    }

    pub fn rename(&self, from: &str, to: &str) {
        fs::rename(self.path(from), self.path(to)).unwrap();
    }

    pub fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub fn command(&self, program: impl Into<PathBuf>, args: &str) -> Command {
        let mut command = Command::new(program.into());
        command.args(shlex::split(args).unwrap()).current_dir(self.0.path()).stdin(Stdio::null());
        command.env("KERNC_DEVICE", "cpu").env("TMPDIR", self.0.path()).env_remove("CLICOLOR_FORCE");
        command
    }

    fn outcome(mut command: Command) -> Outcome {
        let output = command.output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Outcome {
            status: output.status.code().unwrap_or(-1),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }

    pub fn kernc(&self, args: &str) -> Outcome {
        Self::outcome(self.command(KERNC, args))
    }

    #[track_caller]
    pub fn succeeds(&self, args: &str) -> Outcome {
        let outcome = self.kernc(args);
        assert_eq!(outcome.status, 0, "kernc {args}\n{}", outcome.stderr);
        outcome
    }

    pub fn execute(&self, program: &str) -> Outcome {
        Self::outcome(self.command(self.path(program), ""))
    }

    pub fn watch(&self, args: &str) -> Watch {
        let mut command = self.command(KERNC, &format!("watch --message-format=json {args}"));
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let stdout = BufReader::new(child.stdout.take().unwrap());
        let (sender, lines) = mpsc::channel();
        std::thread::spawn(move || {
            stdout.lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Watch { child, lines }
    }

    /// Compares `output` with what a new process makes of the same files.
    #[track_caller]
    pub fn assert_as_clean_build(&self, args: &str, output: &str) {
        self.succeeds(&format!("{args} -o clean"));
        assert!(self.read(output) == self.read("clean"), "{output} differs from a clean build");
    }
}

pub struct Watch {
    child: Child,
    lines: Receiver<String>,
}

#[derive(Debug)]
pub struct Build {
    pub ok: bool,
    pub executed: BTreeMap<String, u64>,
    pub diagnostics: Vec<Value>,
}

impl Build {
    pub fn total(&self) -> u64 {
        self.executed.values().sum()
    }

    /// How often `parse_body`, `check_body`, `kernel_spirv` and `host_code` ran.
    pub fn counts(&self) -> [u64; 4] {
        ["parse_body", "check_body", "kernel_spirv", "host_code"]
            .map(|name| self.executed.get(name).copied().unwrap_or(0))
    }
}

impl Watch {
    /// `None` once kernc and all that it started have closed their output.
    pub fn line(&self) -> Option<String> {
        let line = self.lines.recv_timeout(TIMEOUT);
        assert_ne!(line, Err(RecvTimeoutError::Timeout), "kernc printed nothing");
        line.ok()
    }

    pub fn build(&self) -> Build {
        let mut diagnostics = Vec::new();
        loop {
            let event: Value = serde_json::from_str(&self.line().expect("kernc has ended")).unwrap();
            if event["event"] == "built" {
                assert!(event["ms"].is_number());
                let executed = serde_json::from_value(event["executed"].clone()).unwrap();
                return Build { ok: event["ok"].as_bool().unwrap(), executed, diagnostics };
            }
            if event["event"] == "cancelled" {
                diagnostics.clear();
            } else {
                diagnostics.push(event);
            }
        }
    }

    #[track_caller]
    pub fn good_build(&self) -> Build {
        let build = self.build();
        assert!(build.ok, "{:#?}", build.diagnostics);
        build
    }

    /// For changes in several steps, of which kernc may see the earlier ones alone.
    pub fn next_good_build(&self) {
        while !self.build().ok {}
    }

    /// Whether the process has replaced itself.
    pub fn is_renewed(&self) -> bool {
        let variables = fs::read(format!("/proc/{}/environ", self.child.id())).unwrap();
        String::from_utf8_lossy(&variables).contains("KERNC_WATCH_RENEWED=")
    }

    pub fn signal(&self, signal: i32) {
        // SAFETY: it takes no pointers, and the id is of a child that has not been waited for.
        assert_eq!(unsafe { libc::kill(self.child.id() as i32, signal) }, 0);
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
