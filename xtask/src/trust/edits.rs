//! Random edits under `kernc watch`, after each of which its outputs and messages must be a clean build's.

mod builds;
mod change;
mod files;
mod program;
mod words;

use std::fs;
use std::thread::sleep;
use std::time::Duration;

use anyhow::{Context, Result};
use tempfile::TempDir;

use self::builds::{Builds, Outcome};
use self::change::Changes;
use self::files::Files;
use self::program::Program;
use super::Subject;
use super::random::Random;

/// How many comparisons a round makes. In a longer one, little would be left of the program.
const STEPS: usize = 40;
/// How many programs a round may draw until it has one that builds.
const DRAWS: usize = 50;

pub fn run(subject: &Subject, seed: u64) -> Result<()> {
    let mut random = Random(seed);
    for _ in 0..DRAWS {
        let (dir, program) = (TempDir::new()?, Program::draw(&subject.paths, &mut random)?);
        program.files.save(&Files::default(), dir.path(), &mut random)?;
        let builds = Builds::new(&subject.kernc, dir.path(), &program.args);
        let mut log = Vec::new();
        let checked = match builds.clean(&mut random) {
            Ok(first) if !first.is_ok => continue,
            first => first.and_then(|first| {
                edit(subject, &builds, &program, &Changes::new(seed), first, &mut random, &mut log)
            }),
        };
        return checked.with_context(|| {
            let (origin, args) = (program.origin.display(), program.args.join(" "));
            format!("{origin} in {}\nflags: {args}\nedits: {}\n", dir.keep().display(), log.join(", "))
        });
    }
    anyhow::bail!("none of {DRAWS} programs builds")
}

/// `log` gets the name of each edit.
fn edit(
    subject: &Subject,
    builds: &Builds,
    program: &Program,
    changes: &Changes,
    first: Outcome,
    random: &mut Random,
    log: &mut Vec<&'static str>,
) -> Result<()> {
    let mut watch = builds.watch(random)?;
    if random.percent(80) {
        watch.expect(&first)?;
    }
    let (mut files, mut read) = (program.files.clone(), first.files_read());
    // The states that built, and how many since the last of them did not.
    let (mut good, mut broken) = (vec![files.clone()], 0);
    let mut last = first;
    for _ in 0..STEPS {
        let (before, saves) = (files.clone(), if random.percent(15) { 2 + random.below(2) } else { 1 });
        let (mut saved, repairs) = (0, broken > 0 && random.percent(40 + 30 * broken));
        while saved < saves || files == before {
            let (name, next) = match saved {
                0 if repairs => ("repair", good[good.len() - 1].clone()),
                _ if random.percent(3) => ("go back", random.pick(&good)),
                _ => changes.draw(&files, &read, program, random),
            };
            if saved > 0 {
                // Some saves come before the build has begun, and others far into it.
                sleep(Duration::from_micros(100 << random.below(9)));
            }
            next.save(&files, builds.dir, random)?;
            log.push(name);
            (files, saved) = (next, saved + 1);
        }
        let compared = builds.clean(random).and_then(|clean| Ok((watch.expect(&clean)?, clean)));
        let (cancelled, clean) = compared.or_else(|error| {
            fs::create_dir(builds.dir.join("before"))?;
            before.save(&Files::default(), &builds.dir.join("before"), random)?;
            Err(error.context("the files of the last comparison are in before/"))
        })?;
        subject.count("edits compared", 1);
        subject.count("edits that built", usize::from(clean.is_ok));
        subject.count("edits that changed the outputs or messages", usize::from(clean != last));
        subject.count("builds cancelled by a save", cancelled);
        broken = if clean.is_ok { 0 } else { broken + 1 };
        if clean.is_ok {
            good.push(files.clone());
            read = clean.files_read();
        }
        last = clean;
    }
    Ok(())
}
