//! `cargo xtask trust`: seeded checks that kernc does not miscompile, go stale or crash.
//!
//! A seed decides all that one round of a check does, so a failure repeats. `docs/testing.md` has the long runs.

mod abi;
mod kernels;
mod random;

use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::report::{Report, in_parallel};
use crate::{USAGE, tools};

const CHECKS: &[Check] = &[
    Check { name: "abi", short: 12, run: abi::run },
    Check { name: "kernels", short: 12, run: kernels::run },
];

struct Check {
    name: &'static str,
    /// How many seeds `cargo xtask test` gives it.
    short: u64,
    /// One round. A failure leaves its files behind, and says where.
    run: fn(&Subject, u64) -> Result<()>,
}

/// What is checked.
pub struct Subject {
    kernc: PathBuf,
    /// Programs to use in place of the project's own, for a check that takes any.
    #[expect(dead_code)]
    paths: Vec<PathBuf>,
}

/// The first few rounds of each check, as tests named `trust/CHECK/SEED`.
pub fn run_short(kernc: &Path, filter: &str, report: &Report) {
    let subject = Subject { kernc: kernc.to_owned(), paths: Vec::new() };
    for check in CHECKS {
        check.run_seeds(&subject, 0..check.short, filter, report);
    }
}

/// Returns whether the run is a success.
pub fn run_long(name: &str, seeds: &str, paths: &[&str]) -> Result<bool> {
    let names = || CHECKS.iter().map(|check| check.name).collect::<Vec<_>>().join(", ");
    let check = CHECKS.iter().find(|check| check.name == name);
    let check = check.with_context(|| format!("the checks are {}", names()))?;
    let (first, end) = seeds.split_once("..").context(USAGE)?;
    let seeds = first.parse().context(USAGE)?..end.parse().context(USAGE)?;
    let found = |path: &&str| Path::new(path).canonicalize().with_context(|| format!("cannot find {path}"));
    let paths = paths.iter().map(found).collect::<Result<_>>()?;
    let report = Report::default();
    check.run_seeds(&Subject { kernc: tools::kernc("quick")?, paths }, seeds, "", &report);
    Ok(report.finish())
}

impl Check {
    fn run_seeds(&self, subject: &Subject, seeds: Range<u64>, filter: &str, report: &Report) {
        let rounds = seeds.map(|seed| (format!("trust/{}/{seed}", self.name), seed));
        let chosen = rounds.filter(|(name, _)| name.contains(filter));
        in_parallel(chosen, |(name, seed)| report.record(name, (self.run)(subject, seed)));
    }
}
