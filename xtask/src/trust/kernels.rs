//! Random kernels, which must compute the same however they are run.

mod generator;

use std::fs;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use super::Subject;
use crate::process::{compare, succeed};
use crate::root;

/// A CUDA program must print the same with lanes as without, which is at `-O0`.
pub fn run(Subject { kernc, .. }: &Subject, seed: u64) -> Result<()> {
    let dir = TempDir::new()?;
    fs::write(dir.path().join("seeded.cu"), generator::generate(seed))?;
    let output = |level: &str, has_lanes: bool| {
        let (mut command, program) = (Command::new(kernc), dir.path().join(&level[1..]));
        command.current_dir(&dir).args(["-w", "-fwrapv", "seeded.cu", level, "-o"]).arg(&program);
        succeed(command.arg("-I").arg(root().join("test_data/support")))?;
        let symbols = String::from_utf8_lossy(&fs::read(&program)?).matches(".device.lanes").count();
        ensure!((symbols > 0) == has_lanes, "at {level}, {symbols} kernels have lanes");
        succeed(Command::new(program).env("KERNC_DEVICE", "cpu"))
    };
    let check = || compare(output("-O0", false)?.as_bytes(), output("-O1", true)?.as_bytes());
    check().with_context(|| format!("-O1 differs from -O0 in {}", dir.keep().display()))
}
