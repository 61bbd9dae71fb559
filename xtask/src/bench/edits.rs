//! Scripted edits to a copy of a file under `kernc watch`.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use tempfile::TempDir;

const TIME_LIMIT: Duration = Duration::from_secs(60);
/// Between edits, so that each finds the watcher idle.
const PAUSE: Duration = Duration::from_millis(30);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Edit {
    Kernel,
    Main,
    Comment,
}

impl Edit {
    pub const ALL: [Edit; 3] = [Edit::Kernel, Edit::Main, Edit::Comment];

    pub fn name(self) -> &'static str {
        match self {
            Edit::Kernel => "edit in a kernel",
            Edit::Main => "edit in main",
            Edit::Comment => "new comment line",
        }
    }

    /// The query that has to run if the edit has changed any code.
    fn query(self) -> Option<&'static str> {
        match self {
            Edit::Kernel => Some("kernel_spirv"),
            Edit::Main => Some("host_code"),
            Edit::Comment => None,
        }
    }

    /// The text after this edit has been made for the `count`th time.
    pub fn apply(self, text: &str, count: usize) -> Option<String> {
        let start = match self {
            Edit::Kernel => body_after(text, &["__global__", "__kernel", "kernel"])?,
            Edit::Main => body_after(text, &["main"])?,
            Edit::Comment => return Some("// A comment.\n".repeat(count) + text),
        };
        Some(format!("{} {{ volatile int edited = {count}; }}{}", &text[..start], &text[start..]))
    }
}

/// The offset just inside the first function body whose declaration has one of these words.
fn body_after(text: &str, words: &[&str]) -> Option<usize> {
    let (mut rest, mut found, mut depth) = (text, false, 0);
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    while let Some(first) = rest.chars().next() {
        let through = |end: &str| Some(rest[1..].find(end)? + 1 + end.len());
        let length = match first {
            '/' if rest.starts_with("/*") => through("*/")?,
            '/' if rest.starts_with("//") => through("\n")?,
            '#' => rest.match_indices('\n').find(|(at, _)| !rest[..*at].trim_end().ends_with('\\'))?.0,
            _ if is_word(first) => rest.find(|c| !is_word(c))?,
            _ => first.len_utf8(),
        };
        let (token, after) = rest.split_at(length);
        rest = after;
        match token {
            "(" => depth += 1,
            ")" => depth -= 1,
            "{" if found => return Some(text.len() - rest.len()),
            ";" => found = false,
            _ => found |= depth == 0 && words.contains(&token),
        }
    }
    None
}

pub struct Watch {
    child: Child,
    /// When each build ended, and its line.
    builds: Receiver<(Instant, Value)>,
    copy: PathBuf,
    output: PathBuf,
    dir: TempDir,
}

impl Watch {
    pub fn start(kernc: &Path, source: &Path, text: &str) -> Result<Self> {
        let dir = TempDir::new()?;
        let copy = dir.path().join(source.file_name().context("the source has no name")?);
        let output = dir.path().join("output");
        fs::write(&copy, text)?;
        let mut command = Command::new(kernc);
        command.args(["watch", "--message-format=json", "-O2", "-c"]).arg(&copy).arg("-o").arg(&output);
        command.arg("-I").arg(std::path::absolute(source)?.parent().expect("a file is in a folder"));
        let mut child = command.stdin(Stdio::null()).stdout(Stdio::piped()).spawn()?;

        let lines = BufReader::new(child.stdout.take().expect("it is piped")).lines();
        let (sender, builds) = channel();
        std::thread::spawn(move || {
            for line in lines.map_while(Result::ok) {
                let now = Instant::now();
                let event: Value = serde_json::from_str(&line).unwrap_or_default();
                if event["event"] == "built" {
                    _ = sender.send((now, event));
                }
            }
        });
        let watch = Self { child, builds, copy, output, dir };
        watch.next_build()?;
        Ok(watch)
    }

    pub fn time(&self, edit: Edit, text: &str, runs: usize) -> Result<Vec<Duration>> {
        let edited = |count| edit.apply(text, count).context("the file has no such function");
        // The first one undoes the previous kind of edit too, so it does not count.
        self.save(&edited(1)?)?;
        let timed = |count| {
            let before = fs::read(&self.output)?;
            let (time, built) = self.save(&edited(count)?)?;
            if let Some(query) = edit.query() {
                let has_changed = built["executed"][query].is_number() && fs::read(&self.output)? != before;
                ensure!(has_changed, "the edit changed no code");
            }
            Ok(time)
        };
        (2..runs + 2).map(timed).collect()
    }

    /// Saves as editors do, by renaming, and returns the time until the build ends, with its line.
    fn save(&self, text: &str) -> Result<(Duration, Value)> {
        let draft = self.dir.path().join("draft");
        fs::write(&draft, text)?;
        while self.builds.recv_timeout(PAUSE).is_ok() {}
        let start = Instant::now();
        fs::rename(draft, &self.copy)?;
        self.next_build().map(|(end, built)| (end - start, built))
    }

    fn next_build(&self) -> Result<(Instant, Value)> {
        let (end, built) = self.builds.recv_timeout(TIME_LIMIT).context("no build ended")?;
        ensure!(built["ok"] == true, "the build failed");
        Ok((end, built))
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_lands_in_a_definition() {
        let before = "// kernel {\n#define K \\\n kernel {\nkernel void a();\nvoid b(int kernel) {}\nkernel void c() {";
        let edited = Edit::Kernel.apply(&format!("{before}}}\n"), 3);
        assert_eq!(edited, Some(format!("{before} {{ volatile int edited = 3; }}}}\n")));
        assert_eq!(Edit::Main.apply(before, 1), None);
    }
}
