//! A copy of a file and its headers under `kernc watch`, and the time from a save to its effect.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use crate::editing::source::Source;
use crate::editing::watcher::{TIME_LIMIT, Watcher};

pub enum Product {
    Object,
    Program,
    /// A program that runs on the CPU device after each build.
    Running,
}

pub struct Watch {
    watcher: Watcher,
    copies: Vec<PathBuf>,
    dir: TempDir,
    /// Before each save, so that it finds the watcher idle.
    pub pause: Duration,
}

impl Watch {
    pub fn start(kernc: &Path, source: &Source, product: Product) -> Result<Self> {
        let dir = TempDir::new()?;
        let copies: Vec<_> = source.files.iter().map(|(name, _)| dir.path().join(name)).collect();
        for (copy, (_, text)) in copies.iter().zip(&source.files) {
            fs::write(copy, text)?;
        }
        let mut command = Command::new(kernc);
        command.args(["watch", "-w", "-O2"]).args(match product {
            Product::Object => Some("-c"),
            Product::Program => None,
            Product::Running => Some("--run"),
        });
        command.arg(&copies[0]).arg("-o").arg(dir.path().join("output"));
        command.arg("-I").arg(source.path.parent().expect("a file is in a folder"));
        command.current_dir(&dir).env("KERNC_DEVICE", "cpu");
        let watch = Self { watcher: Watcher::start(command)?, copies, dir, pause: Duration::from_millis(20) };
        watch.next_build()?.context("the first build failed")?;
        Ok(watch)
    }

    /// The time until the output is in place, or `None` if the build fails.
    pub fn save(&self, file: usize, text: &str) -> Result<Option<Duration>> {
        let start = self.replace(file, text)?;
        Ok(self.next_build()?.map(|end| end - start))
    }

    /// The time until the program prints `expected`.
    pub fn save_until_printed(&self, file: usize, text: &str, expected: &str) -> Result<Duration> {
        let start = self.replace(file, text)?;
        ensure!(self.next_build()?.is_some(), "a build failed");
        loop {
            let (end, line) =
                self.watcher.lines.recv_timeout(TIME_LIMIT).context("the program printed nothing")?;
            if line == expected {
                return Ok(end - start);
            }
        }
    }

    pub fn output(&self) -> Result<Vec<u8>> {
        Ok(fs::read(self.dir.path().join("output"))?)
    }

    pub fn resident_bytes(&self) -> Result<u64> {
        self.watcher.resident_bytes()
    }

    /// Saves as editors do, by renaming, and says when.
    fn replace(&self, file: usize, text: &str) -> Result<Instant> {
        let draft = self.dir.path().join("draft");
        fs::write(&draft, text)?;
        while self.watcher.lines.recv_timeout(self.pause).is_ok() {}
        let start = Instant::now();
        fs::rename(draft, &self.copies[file])?;
        Ok(start)
    }

    /// When it ended, if it went well.
    fn next_build(&self) -> Result<Option<Instant>> {
        loop {
            let (end, line) = self.watcher.lines.recv_timeout(TIME_LIMIT).context("no build ended")?;
            if line.ends_with("watching for changes") {
                return Ok((line.split(' ').nth(2) == Some("built")).then_some(end));
            }
        }
    }
}
