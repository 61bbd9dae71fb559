//! `cargo xtask trust`: seeded checks that kernc does not miscompile, go stale or crash.
//!
//! A seed decides all that one round of a check does, so a failure repeats. `docs/testing.md` has the long runs.

mod allowance;
mod crash;
mod csmith;
mod cxx;
mod edits;
mod kernels;
mod limits;
mod random;
mod runtime;

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result};

use crate::report::{Report, in_parallel};
use crate::{USAGE, tools};

const CHECKS: &[Check] = &[
    Check { name: "csmith", short: 40, run: csmith::run },
    Check { name: "cxx", short: 60, run: cxx::run },
    Check { name: "edits", short: 12, run: edits::run },
    Check { name: "kernels", short: 4, run: kernels::run },
    Check { name: "limits", short: limits::GROUPS, run: limits::run },
    Check { name: "mutants", short: 4, run: crash::compiler::run },
    Check { name: "parser", short: 1, run: crash::parser::run },
    Check { name: "runtime", short: 6, run: runtime::run },
    Check { name: "server", short: 4, run: crash::server::run },
];

struct Check {
    name: &'static str,
    /// How many seeds `cargo xtask test` gives it.
    short: u64,
    /// One round. A failure leaves its files behind, and says where.
    run: fn(&Subject, u64) -> Result<()>,
}

/// What is checked.
#[derive(Default)]
pub struct Subject {
    kernc: PathBuf,
    /// Programs to use in place of the project's own, for a check that takes any.
    paths: Vec<PathBuf>,
    /// What the rounds did, which a long run prints.
    counts: Mutex<BTreeMap<String, usize>>,
    /// The programs that run kernels.
    hosts: kernels::Hosts,
    is_short_run: bool,
}

impl Subject {
    /// By what every allowance of time is multiplied. A long run holds kernc to the times in its manual.
    /// The tests must pass on a slow machine too, so they only catch a hang or an explosion.
    fn patience(&self) -> u64 {
        if self.is_short_run { 5 } else { 1 }
    }

    fn count(&self, what: &str, amount: usize) {
        *self.counts.lock().expect("no round panics").entry(what.into()).or_default() += amount;
    }
}

/// The first few rounds of each check, as tests named `trust/CHECK/SEED`.
pub fn run_short(kernc: &Path, filter: &str, report: &Report) {
    let subject = Subject { kernc: kernc.to_owned(), is_short_run: true, ..Subject::default() };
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
    let subject = Subject { kernc: tools::kernc("quick")?, paths, ..Subject::default() };
    check.run_seeds(&subject, seeds, "", &report);
    for (what, count) in subject.counts.into_inner().expect("no round panics") {
        println!("{count} {what}");
    }
    Ok(report.finish())
}

impl Check {
    fn run_seeds(&self, subject: &Subject, seeds: Range<u64>, filter: &str, report: &Report) {
        let rounds = seeds.map(|seed| (format!("trust/{}/{seed}", self.name), seed));
        let chosen = rounds.filter(|(name, _)| name.contains(filter));
        in_parallel(chosen, |(name, seed)| report.record(name, (self.run)(subject, seed)));
    }
}
