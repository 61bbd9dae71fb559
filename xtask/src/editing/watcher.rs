//! A running `kernc watch`, and the lines that it prints.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use anyhow::Result;

/// How long a build may take.
pub const TIME_LIMIT: Duration = Duration::from_secs(60);

pub struct Watcher {
    child: Child,
    /// What kernc and the program print, and when.
    pub lines: Receiver<(Instant, String)>,
}

impl Watcher {
    pub fn start(mut command: Command) -> Result<Self> {
        let (reader, writer) = std::io::pipe()?;
        let child = command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer).spawn()?;
        let printed = BufReader::new(reader).lines();
        let (sender, lines) = channel();
        std::thread::spawn(move || {
            printed.map_while(Result::ok).for_each(|line| _ = sender.send((Instant::now(), line)));
        });
        Ok(Self { child, lines })
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// Kills it, unless it has ended, and says how it ended.
    pub fn end(&mut self) -> std::io::Result<ExitStatus> {
        self.child.kill()?;
        self.child.wait()
    }

    /// It is 0 for the moment in which kernc replaces its process.
    pub fn resident_bytes(&self) -> Result<u64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.child.id()))?;
        let kilobytes = status.split_whitespace().skip_while(|&word| word != "VmRSS:").nth(1);
        Ok(kilobytes.unwrap_or("0").parse::<u64>()? * 1024)
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        _ = self.end();
    }
}
