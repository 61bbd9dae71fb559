//! The stand-in for NVIDIA's driver, `crates/simulator`, which is built when first needed.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use anyhow::{Result, anyhow};

use super::suites::CUDA;
use crate::tools;

/// The folder where it has the driver's name: `$SIMULATOR`, or else that of a fresh build.
static FOLDER: LazyLock<Result<PathBuf>> = LazyLock::new(|| {
    if let Some(folder) = tools::variable("SIMULATOR") {
        return Ok(folder.canonicalize()?);
    }
    let outputs = tools::build("kernc-simulator", "quick")?;
    let folder = outputs.join("simulator");
    fs::create_dir_all(&folder)?;
    let link = folder.join("libcuda.so.1");
    if !link.is_symlink() {
        symlink("../libsimulated_cuda.so", link)?;
    }
    Ok(folder)
});

/// A command that finds it in place of any real driver.
pub fn command(program: &Path) -> Result<Command> {
    let mut command = Command::new(program);
    let folder = FOLDER.as_ref().map_err(|error| anyhow!("{error:#}"))?;
    command.env("KERNC_DEVICE", CUDA).env("LD_LIBRARY_PATH", folder);
    Ok(command)
}
