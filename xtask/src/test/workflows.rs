//! Uses kernc as people do, through the real programs: CMake, compiler caches, cargo and a shell.

mod caches;
mod cmake;
mod depfiles;
mod install;
mod manual;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::process::succeed;

/// It gets the compiler and an empty folder.
type Workflow = fn(&Path, &Path) -> Result<()>;

/// The longest come first.
pub const ALL: [(&str, Workflow); 10] = [
    ("install/git", install::from_git),
    ("install/crates", install::from_crates),
    ("cmake/ninja", cmake::with_ninja),
    ("cmake/make", cmake::with_make),
    ("manual/readme", |kernc, dir| manual::follow("README.md", kernc, dir)),
    ("manual/getting-started", |kernc, dir| manual::follow("docs/getting-started.md", kernc, dir)),
    ("caches/ccache", caches::ccache),
    ("caches/sccache", caches::sccache),
    ("depfiles/make", depfiles::with_make),
    ("depfiles/ninja", depfiles::with_ninja),
];

pub fn run(workflow: Workflow, kernc: &Path) -> Result<()> {
    workflow(kernc, tempfile::tempdir()?.path())
}

/// Writes a toolkit, and gives its `nvcc`.
fn toolkit(kernc: &Path, root: &Path) -> Result<PathBuf> {
    succeed(Command::new(kernc).arg("toolkit").arg(root))?;
    Ok(root.join("bin/nvcc"))
}

/// Copies the contents of a folder, or these of them.
fn copy(from: &Path, names: &[&str], to: &Path) -> Result<()> {
    std::fs::create_dir_all(to)?;
    succeed(Command::new("cp").current_dir(from).arg("-R").args(names).arg(to)).map(drop)
}
