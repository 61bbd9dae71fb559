//! Follows a page of the manual, in one shell, in a folder that has the examples.
//!
//! A fenced block says what it is: `sh` is run, `text` has lines that the page's commands must print, and
//! `LANGUAGE file=NAME` is saved under that name. In what is printed, one number is as good as another.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};

use super::copy;
use crate::judges::CMAKE;
use crate::process::succeed;
use crate::{root, tools};

/// Changes only the commands that would not end, or would start these tests again.
const PRELUDE: &str = r#"
set -e
exec 2>&1
cargo() {
    case $1 in
        xtask) set -- "$@" --files examples/saxpy ;;
        install) set -- "$@" --profile quick --target-dir "$TARGET_DIR" --root "$INSTALL_ROOT" ;;
    esac
    (cd "$CHECKOUT" && HOME=$REAL_HOME "$CARGO" "$@")
}
kernc() {
    [[ $1 == watch ]] || { command kernc "$@"; return; }
    coproc WATCH { exec kernc "$@" 2>&1; }
    local line id=$WATCH_PID
    while read -r line <&"${WATCH[0]}" && echo "$line" && [[ $line != *watching* ]]; do :; done
    kill "$id"
    wait "$id" || [[ $line == *built* ]]
}
"#;

pub fn follow(page: &str, kernc: &Path, dir: &Path) -> Result<()> {
    let text = fs::read_to_string(root().join(page))?;
    copy(root(), &["examples"], dir)?;
    let (mut script, mut expected) = (PRELUDE.to_owned(), Vec::new());
    for (index, part) in text.split("```").enumerate() {
        if index % 2 == 0 {
            ensure!(!part.contains("\n\n    "), "{page} has an indented block, which would not be run");
            continue;
        }
        match part.split_once('\n').context("a block has one line")? {
            ("sh", commands) => script += commands,
            ("text", lines) => expected.extend(lines.lines()),
            (kind, contents) if let Some((_, name)) = kind.split_once(" file=") => {
                fs::write(dir.join(name), contents)?
            }
            (kind, _) => bail!("{page} has a block of the unknown kind '{kind}'"),
        }
    }

    // What the page installs comes first.
    let (installed, cmake) = (dir.join("installed"), CMAKE.clone()?);
    let first =
        [installed.join("bin")].into_iter().chain([kernc, &cmake].map(|program| program.with_file_name("")));
    let path = std::env::join_paths(
        first.chain(std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default())),
    )?;
    let mut shell = Command::new("bash");
    shell.args(["-c", &script]).current_dir(dir).env("PATH", path).env("HOME", dir).env("KERNC", kernc);
    shell
        .env("REAL_HOME", tools::variable("HOME").unwrap_or_default())
        .env("CARGO", tools::cargo().get_program());
    shell.env("CHECKOUT", root()).env("TARGET_DIR", tools::target_dir()).env("INSTALL_ROOT", installed);
    let printed = succeed(shell.env_remove("CLICOLOR_FORCE"))?;

    let mut lines = printed.lines().map(without_numbers);
    for line in expected {
        ensure!(
            lines.any(|it| it == without_numbers(line)),
            "{page} shows\n{line}\nbut the commands print\n{printed}"
        );
    }
    Ok(())
}

fn without_numbers(line: &str) -> String {
    line.trim_end()
        .split(|c: char| c.is_ascii_digit())
        .filter(|part| !part.is_empty())
        .collect::<Vec<_>>()
        .join("#")
}
