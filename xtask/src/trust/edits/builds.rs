//! Clean and watched builds of one folder, and whether they come to the same.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::mpsc::RecvTimeoutError;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use crate::editing::watcher::{TIME_LIMIT, Watcher};
use crate::process::{self, compare};
use crate::tools::extension;
use crate::trust::random::Random;

/// How long to wait for a build that need not come, since the outcome is right already.
const PATIENCE: Duration = Duration::from_secs(1);

#[derive(Default, PartialEq)]
pub struct Outcome {
    pub is_ok: bool,
    messages: String,
    /// By name, with the depfiles. A failed build has none.
    outputs: BTreeMap<PathBuf, Vec<u8>>,
}

impl Outcome {
    fn read(is_ok: bool, messages: String, dir: &Path) -> Result<Self> {
        let mut outputs = BTreeMap::new();
        for entry in dir.read_dir()?.filter(|_| is_ok) {
            let name = entry?.file_name();
            // Such is a temporary file of the next build.
            if !name.as_encoded_bytes().starts_with(b".") {
                outputs.insert(PathBuf::from(&name), fs::read(dir.join(name))?);
            }
        }
        ensure!(!is_ok || outputs.len() > 1, "a good build left no output and depfile in {}", dir.display());
        Ok(Self { is_ok, messages, outputs })
    }

    /// The words of the depfiles.
    pub fn files_read(&self) -> Vec<String> {
        let rules = self.outputs.iter().filter(|(name, _)| extension(name) == "d");
        let words =
            |text: &[u8]| String::from_utf8_lossy(text).split_whitespace().map(String::from).collect();
        rules.flat_map(|(_, text)| -> Vec<_> { words(text) }).collect()
    }

    fn compare(&self, clean: &Self) -> Result<()> {
        compare(clean.messages.as_bytes(), self.messages.as_bytes()).context("the messages")?;
        ensure!(self.is_ok == clean.is_ok, "only one of the builds failed");
        for (name, bytes) in &clean.outputs {
            ensure!(self.outputs.get(name) == Some(bytes), "{} differs", name.display());
        }
        Ok(())
    }
}

pub struct Builds<'a> {
    kernc: &'a Path,
    pub dir: &'a Path,
    args: &'a [String],
}

impl<'a> Builds<'a> {
    pub fn new(kernc: &'a Path, dir: &'a Path, args: &'a [String]) -> Self {
        Self { kernc, dir, args }
    }

    /// Both kinds of build run in one folder, since debug information names it.
    fn command(&self, verb: Option<&str>, outputs: &str, random: &mut Random) -> Result<Command> {
        fs::create_dir(self.dir.join(outputs))?;
        let mut command = Command::new(self.kernc);
        command.current_dir(self.dir).env("SOURCE_DATE_EPOCH", "0").args(verb).args(self.args);
        command.args([
            "--message-format=json",
            "-MT",
            "target",
            "-j",
            random.pick(&["1", "1", "2", "3", "8"]),
        ]);
        if self.args.iter().any(|arg| arg == "-c" || arg == "-dc") {
            command.args(["-odir", outputs]);
        } else {
            command.arg("-o").arg(Path::new(outputs).join("output"));
        }
        Ok(command)
    }

    pub fn clean(&self, random: &mut Random) -> Result<Outcome> {
        let outputs = self.dir.join("clean");
        _ = fs::remove_dir_all(&outputs);
        let process::Output { status, stdout, stderr } =
            process::run(&mut self.command(None, "clean", random)?)?;
        ensure!(matches!(status.code(), Some(0 | 1)), "the clean build ended with {status}\n{stderr}");
        Outcome::read(status.success(), stderr + &stdout, &outputs)
    }

    pub fn watch(&self, random: &mut Random) -> Result<Watch> {
        let watcher = Watcher::start(self.command(Some("watch"), "watched", random)?)?;
        Ok(Watch {
            watcher,
            outputs: self.dir.join("watched"),
            messages: String::new(),
            last: Outcome::default(),
        })
    }
}

pub struct Watch {
    watcher: Watcher,
    outputs: PathBuf,
    /// Of the build that is under way.
    messages: String,
    last: Outcome,
}

impl Watch {
    /// Waits for a build that equals `clean`, and counts those that were cancelled. Other builds may come
    /// first: kernc can see the first of several saves alone.
    pub fn expect(&mut self, clean: &Outcome) -> Result<usize> {
        let mut cancelled = 0;
        loop {
            let is_right = self.last == *clean;
            let line = match self.watcher.lines.recv_timeout(if is_right { PATIENCE } else { TIME_LIMIT }) {
                Ok((_, line)) => line,
                Err(RecvTimeoutError::Timeout) => {
                    return self.last.compare(clean).map(|()| cancelled).context("watched/ is not as clean/");
                }
                Err(RecvTimeoutError::Disconnected) => bail!("kernc watch has ended\n{}", self.messages),
            };
            let event: serde_json::Value = serde_json::from_str(&line).unwrap_or_default();
            match event["event"].as_str() {
                Some("built") => {
                    let messages = std::mem::take(&mut self.messages);
                    self.last = Outcome::read(event["ok"] == true, messages, &self.outputs)?;
                    if self.last == *clean {
                        return Ok(cancelled);
                    }
                }
                Some("cancelled") => (self.messages, cancelled) = (String::new(), cancelled + 1),
                _ => self.messages += &(line + "\n"),
            }
        }
    }
}
