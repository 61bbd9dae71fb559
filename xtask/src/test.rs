//! `cargo xtask test`: every test of the project, with one count at the end.

mod bundle;
mod case;
mod diagnostics;
pub mod ptx;
pub mod simulator;
mod suites;
mod workflows;

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::Stdio;

use anyhow::{Result, bail};

use crate::report::{Report, in_parallel};
use crate::{USAGE, codegen, judges, tools, trust};
pub use case::Case;
use suites::Suites;

/// Returns whether the run is a success.
pub fn run(args: &[&str]) -> Result<bool> {
    let (mut only, mut bless, mut filter) = (None, false, "");
    let (bundle, args) = match args {
        ["--bundle", folder, rest @ ..] => (Some(Path::new(folder)), rest),
        _ => (None, args),
    };
    for &arg in args {
        match arg {
            "--files" | "--workflows" => only = Some(arg),
            "--bless" => bless = true,
            _ if !arg.starts_with('-') && filter.is_empty() => filter = arg,
            _ => bail!("{USAGE}"),
        }
    }
    let report = Report::default();
    if let Some(folder) = bundle {
        bundle::write(&tools::kernc("quick")?, Case::matching(filter)?, folder, &report)?;
        return Ok(report.finish());
    }
    // This comes first, since it leaves an unoptimized kernc where the optimized one goes.
    if only.is_none() {
        cargo_test(filter, &report)?;
        report.record("codegen --check", codegen::run(true));
    }
    let kernc = tools::kernc("quick")?;
    if only != Some("--workflows") {
        run_files(&kernc, bless, filter, &report)?;
    }
    if only != Some("--files") {
        let chosen = workflows::ALL.into_iter().filter(|(name, _)| name.contains(filter));
        in_parallel(chosen, |(name, workflow)| report.record(name, workflows::run(workflow, &kernc)));
    }
    Ok(report.finish())
}

fn run_files(kernc: &Path, bless: bool, filter: &str, report: &Report) -> Result<()> {
    let suites = Suites::new(kernc.to_owned(), bless)?;
    in_parallel(Case::matching(filter)?.into_iter(), |case| suites.run(&case, report));
    trust::run_short(kernc, filter, report);
    Ok(())
}

/// Runs the crates' own tests, and adds their counts to the report.
fn cargo_test(filter: &str, report: &Report) -> Result<()> {
    let mut child = tools::cargo()
        .args(["test", "--workspace", "--quiet", "--no-fail-fast"])
        .args(tools::unoptimized()?)
        .args(["--", filter])
        .envs(judges::variables())
        .stdout(Stdio::piped())
        .spawn()?;
    let mut counts = report.counts();
    for line in BufReader::new(child.stdout.take().expect("it is piped")).split(b'\n') {
        let line = String::from_utf8_lossy(&line?).into_owned();
        let Some(summary) = line.strip_prefix("test result:") else {
            if !line.is_empty() && !line.starts_with("running ") {
                println!("{line}");
            }
            continue;
        };
        let mut numbers = summary.split(' ').filter_map(|word| word.parse::<usize>().ok());
        let mut next = || numbers.next().unwrap_or(0);
        counts.passed += next();
        counts.failed += next();
        counts.skipped += next();
    }
    if !child.wait()?.success() {
        // A test that does not compile, or that crashes, prints no counts.
        counts.failed = counts.failed.max(1);
        counts.remarks.push("FAILED cargo test --workspace".into());
    }
    Ok(())
}
