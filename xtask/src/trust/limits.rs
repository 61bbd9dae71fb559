//! Generated programs below and past each of kernc's limits, from the shapes in `test_data/limits`.
//!
//! Below a limit a program must build and run, and past it get its error. Either way the compiler has only so
//! much processor time and memory, which is more than it needs unless its work grows too fast.

use std::fs;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::json;
use tempfile::TempDir;

use super::Subject;
use super::allowance::limit;
use crate::editing::server::Server;
use crate::process::{run as run_program, succeed};
use crate::root;

/// So many seeds in a row take each shape once.
pub const GROUPS: u64 = 16;

const MAX_BYTES: u64 = 4 << 30;
const MAX_SECONDS_FOR_AN_ERROR: u64 = 5;
const MAX_SECONDS: u64 = 20;

/// Each round of all groups uses the compiler in another way.
const USES: [&str; 5] = ["-O2", "-O0", "-O0 -g -Wall -Wextra", "check", "lsp"];

struct Shape {
    file_name: String,
    text: String,
    below: Option<usize>,
    /// With a part of the error's message.
    past: Option<(usize, String)>,
}

impl Shape {
    fn parse(section: &str) -> Option<Self> {
        let (head, text) = section.split_once('\n')?;
        let mut words = head.splitn(4, ' ');
        let (file_name, below) = (words.next()?.to_owned(), words.next()?);
        let below = if below == "-" { None } else { Some(below.parse().ok()?) };
        let past = match words.next() {
            Some(count) => Some((count.parse().ok()?, words.next()?.to_owned())),
            None => None,
        };
        Some(Self { file_name, text: text.to_owned(), below, past })
    }

    fn program(&self, count: usize) -> String {
        let repeated = |part: &str| -> String {
            (0..count)
                .map(|i| part.replace("@i", &i.to_string()).replace("@j", &(i + 1).to_string()))
                .collect()
        };
        let text = self.text.replace("@N", &count.to_string());
        let parts = text.split('`').enumerate();
        parts.map(|(index, part)| if index % 2 == 0 { part.to_owned() } else { repeated(part) }).collect()
    }
}

fn shapes() -> Result<Vec<Shape>> {
    let entries = fs::read_dir(root().join("test_data/limits"))?;
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    let mut all = Vec::new();
    for path in paths {
        for section in format!("\n{}", fs::read_to_string(&path)?).split("\n== ").skip(1) {
            all.push(Shape::parse(section).with_context(|| format!("a bad heading in {}", path.display()))?);
        }
    }
    Ok(all)
}

pub fn run(subject: &Subject, seed: u64) -> Result<()> {
    let usage = USES[(seed / GROUPS) as usize % USES.len()];
    let mut faults = String::new();
    for shape in shapes()?.iter().skip((seed % GROUPS) as usize).step_by(GROUPS as usize) {
        let past = shape.past.as_ref().map(|(count, error)| (*count, Some(error.as_str())));
        for (count, error) in shape.below.map(|count| (count, None)).into_iter().chain(past) {
            let (dir, text) = (TempDir::new()?, shape.program(count));
            let source = dir.path().join(&shape.file_name);
            fs::write(&source, &text)?;
            let result = if usage == "lsp" {
                edit(subject, &source, &text)
            } else {
                build(subject, usage, &source, error)
            };
            if let Err(fault) = result {
                faults +=
                    &format!("{}, {usage}: {fault:.600}\n", dir.keep().join(&shape.file_name).display());
            }
        }
    }
    ensure!(faults.is_empty(), faults);
    Ok(())
}

fn limited(subject: &Subject, seconds: u64) -> Command {
    let seconds = seconds * subject.patience();
    let limits = [(libc::RLIMIT_CPU, seconds), (libc::RLIMIT_AS, MAX_BYTES), (libc::RLIMIT_CORE, 0)];
    let set_limits = move || limits.iter().try_for_each(|&(resource, most)| limit(0, resource, most));
    let mut command = Command::new(&subject.kernc);
    // SAFETY: the closure only makes system calls, which is safe between `fork` and `exec`.
    unsafe { command.env_remove("KERNC_VERIFY").pre_exec(set_limits) };
    command
}

fn build(subject: &Subject, usage: &str, source: &Path, error: Option<&str>) -> Result<()> {
    let (program, builds) = (source.with_extension("out"), usage != "check");
    let mut command = limited(subject, if error.is_some() { MAX_SECONDS_FOR_AN_ERROR } else { MAX_SECONDS });
    // Each thread's stack counts as memory, whether it is used or not.
    let output = run_program(command.args(usage.split(' ')).arg("-j2").arg(source).arg("-o").arg(&program))?;
    let is_right = match (output.status.code(), error) {
        (Some(1), Some(error)) => output.stderr.contains(error),
        // Some limits are a back end's.
        (Some(0), _) => error.is_none() || !builds,
        _ => false,
    };
    ensure!(
        is_right,
        "expected {}, but got {}\n{}",
        error.unwrap_or("success"),
        output.status,
        output.stderr
    );
    if builds && error.is_none() && source.extension().is_some_and(|it| it != "cl") {
        succeed(Command::new(program).env("KERNC_DEVICE", "cpu"))?;
    }
    Ok(())
}

/// The server must outlive what an editor asks about any file that it opens.
fn edit(subject: &Subject, source: &Path, text: &str) -> Result<()> {
    let mut server = Server::start(limited(subject, MAX_SECONDS).arg("lsp"), source, text)?;
    server.errors()?;
    let (line, last) = text.trim_end().lines().enumerate().last().context("it is empty")?;
    let position = json!({"line": line, "character": last.len() / 2});
    for method in ["documentSymbol", "hover"] {
        server.request(&format!("textDocument/{method}"), json!({"position": position}))?;
    }
    Ok(())
}
