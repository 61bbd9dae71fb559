//! Mutants of a test through the whole compiler. `kernc watch` keeps the headers, which makes each one cheap.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::sync::mpsc::RecvTimeoutError;

use anyhow::{Context, Result, bail, ensure};
use tempfile::TempDir;

use super::{Lineage, allowance, language_flags};
use crate::editing::watcher::{TIME_LIMIT, Watcher};
use crate::tools;
use crate::trust::Subject;

const MUTANTS: usize = 200;

/// A round takes one entry of each list that is for its file's extension.
const FLAGS: [(&str, &[&str]); 7] = [
    ("", &["", "-O0", "-O1", "-O2", "-O2", "-O3"]),
    ("", &["", "", "", "-g"]),
    ("", &["", "-Wall -Wextra", "-Wall -Wextra", "--message-format=short -Wall"]),
    ("c", &["-c", "-c", "-c", "-c -std=gnu89", "-c -fwrapv", "-c -x c++", "--emit=ir", "--emit=layouts"]),
    ("cpp", &["-c", "-c", "-c", "-c", "-c", "-c -x cu", "--emit=ir", "--emit=layouts"]),
    (
        "cu",
        &[
            "-c",
            "-c",
            "-c",
            "-c -G",
            "-c -lineinfo -arch=sm_90",
            "-c --sanitize",
            "-c --use_fast_math",
            "-rdc=true -dlink",
        ],
    ),
    ("cl", &["", "", "", "-cl-std=CL3.0", "-cl-fast-relaxed-math", "--mangling=spir12", "--emit=layouts"]),
];

pub fn run(subject: &Subject, seed: u64) -> Result<()> {
    let dir = TempDir::new()?;
    let mut lineage = Lineage::new(seed);
    let case = lineage.case;
    let mut flags = language_flags(case);
    for (_, choices) in FLAGS.iter().filter(|(only, _)| ["", tools::extension(&case.path)].contains(only)) {
        flags.extend(lineage.random.pick(choices).split_whitespace().map(String::from));
    }
    let flags = [flags, [case.file_name(), "-j1", "-o", "output"].map(String::from).into()].concat();
    save_mutants(subject, dir.path(), &flags, lineage)
        .with_context(|| format!("cd {} && KERNC_VERIFY=1 kernc {}\n", dir.keep().display(), flags.join(" ")))
}

fn save_mutants(subject: &Subject, dir: &Path, flags: &[String], mut lineage: Lineage) -> Result<()> {
    let (path, draft) = (dir.join(lineage.case.file_name()), dir.join("draft"));
    let mut saved = lineage.case.text.clone().into_bytes();
    fs::write(&path, &saved)?;
    let mut command = Command::new(&subject.kernc);
    command.arg("watch").args(flags).current_dir(dir).env("KERNC_VERIFY", "1");
    let mut watcher = Watcher::start(command)?;
    allowance::renew(subject, watcher.id())?;
    next_build(&mut watcher)?;
    for _ in 0..MUTANTS {
        if !allowance::renew(subject, watcher.id())? {
            break;
        }
        let mutants = std::iter::repeat_with(|| lineage.next_change().apply(&lineage.parent.text));
        // The same bytes would start no build.
        saved = { mutants }.find(|mutant| *mutant != saved).expect("there is no last mutant");
        fs::write(&draft, &saved)?;
        fs::rename(&draft, &path)?;
        let is_built = next_build(&mut watcher)?;
        subject.count(if is_built { "mutants were built" } else { "mutants got an error" }, 1);
        lineage.consider(&saved, is_built);
    }
    Ok(())
}

/// Whether it went well. If not, it must have said why.
fn next_build(watcher: &mut Watcher) -> Result<bool> {
    let mut printed = String::new();
    loop {
        // The limit on processor time ends a loop sooner, so this one is for a deadlock.
        match watcher.lines.recv_timeout(TIME_LIMIT * 10) {
            Ok((_, line)) if line.starts_with("kernc: ") && line.ends_with("watching for changes") => {
                let is_built = line.split(' ').nth(2) == Some("built");
                ensure!(is_built || printed.contains("error"), "a build failed without an error\n{printed}");
                return Ok(is_built);
            }
            Ok((_, line)) => printed += &(line + "\n"),
            Err(RecvTimeoutError::Timeout) => bail!("the build does not end"),
            Err(RecvTimeoutError::Disconnected) => bail!("{}\n{printed}", watcher.end()?),
        }
    }
}
