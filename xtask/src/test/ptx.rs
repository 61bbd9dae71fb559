//! Has NVIDIA's assembler judge the PTX in a program.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use crate::judges::PTXAS;
use crate::process::succeed;

/// Each module is a C string. It must assemble, without a warning, for the target that it states.
pub fn assemble_all(program: &Path) -> Result<()> {
    let (bytes, source) = (fs::read(program)?, program.with_extension("ptx"));
    let strings = bytes.split(|&byte| byte == 0).filter_map(|text| str::from_utf8(text).ok());
    for module in strings.filter(|text| text.starts_with(".version ")) {
        let target =
            module.lines().find_map(|line| line.strip_prefix(".target ")).context("it has no target")?;
        fs::write(&source, module)?;
        let mut command = Command::new(PTXAS.clone()?);
        command.args(["-O0", "--warning-as-error", "--suppress-stack-size-warning", "-arch", target]);
        succeed(command.arg(&source).arg("-o").arg(source.with_extension("cubin")))?;
    }
    Ok(())
}
