//! Builds `test_data/cmake`, which knows nothing of kernc, and runs its tests.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use super::{copy, toolkit};
use crate::judges::{CMAKE, NINJA};
use crate::process::succeed;
use crate::root;

pub fn with_ninja(kernc: &Path, dir: &Path) -> Result<()> {
    let ninja = format!("-DCMAKE_MAKE_PROGRAM={}", NINJA.clone()?.display());
    build(kernc, dir, &["-GNinja", &ninja, "-DCMAKE_BUILD_TYPE=Release", "-DCMAKE_CUDA_ARCHITECTURES=70;80"])
}

pub fn with_make(kernc: &Path, dir: &Path) -> Result<()> {
    build(
        kernc,
        dir,
        &["-GUnix Makefiles", "-DCMAKE_BUILD_TYPE=Debug", "-DCMAKE_CUDA_RUNTIME_LIBRARY=Shared"],
    )
}

fn build(kernc: &Path, dir: &Path, settings: &[&str]) -> Result<()> {
    let (program, nvcc) = (CMAKE.clone()?, toolkit(kernc, &dir.join("a toolkit"))?);
    let project = dir.join("project");
    copy(&root().join("test_data/cmake"), &["."], &project)?;
    let cmake = |args: &[&str]| {
        let mut command = Command::new(&program);
        command.env("CUDACXX", &nvcc).env("KERNC_DEVICE", "cpu").env("CTEST_OUTPUT_ON_FAILURE", "1");
        succeed(command.current_dir(&project).args(args))
    };
    cmake(&[&["-B", "build"], settings].concat())?;
    cmake(&["--build", "build"])?;
    cmake(&["--build", "build", "--target", "test"])?;

    // Only the device side of one file reads this header.
    fs::write(project.join("device_only.h"), "#define OFFSET 0 * 1\n")?;
    let log = cmake(&["--build", "build"])?;
    let compiled: Vec<_> = log.lines().filter(|line| line.contains("Building")).collect();
    ensure!(matches!(compiled[..], [only] if only.ends_with("scaled.cu.o")), "after an edit:\n{log}");
    Ok(())
}
