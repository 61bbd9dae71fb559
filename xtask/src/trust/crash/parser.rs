//! Coverage-guided fuzzing of the preprocessor and the parser: libFuzzer on `crates/fuzz`.

use std::fs;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use anyhow::{Result, anyhow, bail, ensure};
use tempfile::TempDir;

use super::words;
use super::{CASES, allowance};
use crate::trust::Subject;
use crate::trust::random::Random;
use crate::{root, tools};

const INPUTS: usize = 10_000;
/// In a round that goes on from earlier finds, since it first has to run those again.
const INPUTS_AFTER_FINDS: usize = 100_000;
/// Short inputs run sooner, and reach the same code.
const MAX_BYTES: usize = 400;
/// How many pieces of the tests and headers a round starts from.
const PIECES: usize = 300;
/// That of kernc's own threads, which the limits on nesting assume.
const STACK_BYTES: u64 = 256 << 20;

/// `$KERNC_FUZZER`, or else a fresh build.
static FUZZER: LazyLock<Result<PathBuf>> = LazyLock::new(|| {
    if let Some(built) = tools::variable("KERNC_FUZZER") {
        return Ok(built.canonicalize()?);
    }
    let mut cargo = tools::cargo();
    // With kernc among the packages, the dependencies have the features that they were built with.
    let args = "build --quiet --profile quick -p kernc -p kernc-fuzz --bin kernc-fuzz --features libfuzzer";
    cargo.args(args.split(' ')).env("RUSTC_WORKSPACE_WRAPPER", root().join("crates/fuzz/instrument.sh"));
    ensure!(cargo.status()?.success(), "kernc-fuzz does not build");
    Ok(tools::target_dir().join("quick/kernc-fuzz"))
});

/// Given a folder, it keeps its finds there, and later rounds go on from them.
pub fn run(subject: &Subject, seed: u64) -> Result<()> {
    let fuzzer = FUZZER.as_ref().map_err(|error| anyhow!("{error:#}"))?;
    let dir = TempDir::new()?;
    write_pieces(&dir.path().join("pieces"), &mut Random(seed))?;
    fs::write(dir.path().join("words"), dictionary())?;
    let finds = subject.paths.iter().map(|folder| Ok(folder.read_dir()?.count())).sum::<Result<usize>>()?;
    let inputs = if subject.paths.is_empty() { INPUTS } else { INPUTS_AFTER_FINDS };
    let runs = PIECES + finds + inputs;
    let mut command = Command::new(fuzzer);
    // A seed of 0 would be a random one.
    command.args([format!("-seed={}", seed + 1), format!("-runs={runs}"), format!("-max_len={MAX_BYTES}")]);
    command
        .args(["-dict=words", "-timeout=60", "-reload=0", "-verbosity=0"])
        .args(&subject.paths)
        .arg("pieces");
    // SAFETY: the closure only makes system calls, so it is safe between a fork and an exec.
    unsafe { command.pre_exec(|| allowance::limit(0, libc::RLIMIT_STACK, STACK_BYTES)) };
    let output = command.current_dir(&dir).output()?;
    if !output.status.success() {
        let printed = String::from_utf8_lossy(&output.stderr);
        bail!("{command:?}\n{}\n{printed}\nthe input is in {}", output.status, dir.keep().display());
    }
    subject.count("inputs", inputs);
    Ok(())
}

/// Each is a few whole lines, after the byte that picks a dialect.
fn write_pieces(folder: &Path, random: &mut Random) -> Result<()> {
    let mut files = tools::files(&root().join("crates/headers/include"), &["h"]);
    files.extend(CASES.iter().map(|case| case.path.clone()));
    fs::create_dir(folder)?;
    for number in 0..PIECES {
        let path = random.pick(&files);
        let dialect = ["c", "cpp", "cu", "cl"].iter().position(|it| *it == tools::extension(&path));
        let mut piece = vec![dialect.unwrap_or(2) as u8];
        let text = fs::read(&path)?;
        let lines: Vec<_> = text.split_inclusive(|&byte| byte == b'\n').collect();
        let is_code = |line: &&&[u8]| !line.starts_with(b"//") && !line.starts_with(b"#include");
        // What starts at the margin is likely to start an item.
        let rest = lines[random.below(lines.len())..].iter().skip_while(|line| line.starts_with(b" "));
        for line in rest.filter(is_code).map(|line| line.trim_ascii_start()) {
            if piece.len() + line.len() > MAX_BYTES {
                break;
            }
            piece.extend(line);
        }
        fs::write(folder.join(number.to_string()), piece)?;
    }
    Ok(())
}

/// In libFuzzer's format.
fn dictionary() -> String {
    use words::*;
    let lists = [TYPES, NUMBERS, EXPRESSIONS, OPERATORS, SPECIFIERS, DECLARATORS, FUNCTION_ENDS, STATEMENTS];
    let code =
        lists.into_iter().flat_map(entries).map(|entry| format!(" {} ", entry.replace(['@', '$'], "x")));
    let directives = entries(PREPROCESSOR).into_iter().map(|entry| entry.replace('~', "\n"));
    let line = |word: String| {
        format!("\"{}\"\n", word.bytes().map(|byte| format!("\\x{byte:02x}")).collect::<String>())
    };
    code.chain(directives).chain(["\x0c".into()]).map(line).collect()
}
