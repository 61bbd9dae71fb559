//! `cargo xtask test --bundle DIR`: the CUDA programs, built, for a machine that has only NVIDIA's driver.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use anyhow::Result;

use super::case::{Case, Suite};
use super::suites::{CUDA, LEVELS};
use crate::process::succeed;
use crate::report::{Report, in_parallel};
use crate::tools::extension;

const RUNNER: &str = include_str!("bundle.sh");

/// Each program that builds counts as a test that passes.
pub fn write(kernc: &Path, mut cases: Vec<Case>, folder: &Path, report: &Report) -> Result<()> {
    fs::create_dir_all(folder)?;
    let folder = folder.canonicalize()?;
    let is_wanted =
        |case: &Case| matches!(case.suite, Suite::Run) && extension(&case.path) == "cu" && case.runs_on(CUDA);
    cases.retain(is_wanted);
    let name =
        |case: &Case, level: &str| format!("{}{level}", case.name.trim_end_matches(".cu").replace('/', "."));
    let jobs = || cases.iter().flat_map(|case| LEVELS.map(|level| (case, level)));
    in_parallel(jobs(), |(case, level)| {
        report.record(
            format_args!("{} {level} build", case.name),
            build(kernc, case, level, &folder.join(name(case, level))),
        );
    });
    // The list keeps what an earlier bundle has left in the folder out of the run.
    fs::write(
        folder.join("tests.txt"),
        jobs().map(|(case, level)| name(case, level) + "\n").collect::<String>(),
    )?;
    fs::write(folder.join("run"), RUNNER)?;
    Ok(fs::set_permissions(folder.join("run"), fs::Permissions::from_mode(0o755))?)
}

fn build(kernc: &Path, case: &Case, level: &str, program: &Path) -> Result<()> {
    succeed(case.compiler(kernc, &[level]).arg("-o").arg(program))?;
    if let Some(expected) = case.expected_output() {
        fs::copy(expected, program.with_added_extension("out"))?;
    }
    Ok(())
}
