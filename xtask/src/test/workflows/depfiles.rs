//! Make and Ninja read from kernc's rules exactly the headers that it read, whatever their paths hold.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;
use std::time::{Duration, SystemTime};

use anyhow::{Result, ensure};

use crate::judges::NINJA;
use crate::process::succeed;

const HEADERS: [&str; 6] =
    ["a b/c d.h", "$a/b$(c).h", "#a/b#.h", "café/größe.h", "10:30/a.h", "a, (b) %/c.h"];

/// The output's own name has to be escaped too.
const MAKEFILE: &str = "é\\ $$\\#.o: a.c\n\t\"$$KERNC\" -c -MD -MP -MF a.d a.c -o '$@'\n-include a.d\n";
const NINJA_FILE: &str = "rule compile
  command = \"$$KERNC\" -c -MD -MF a.d a.c -o $out
  depfile = a.d
  description = kernc -c
build é$ $$#.o: compile a.c
";

pub fn with_make(kernc: &Path, dir: &Path) -> Result<()> {
    fs::write(dir.join("Makefile"), MAKEFILE)?;
    rebuild(Path::new("make"), kernc, dir)
}

pub fn with_ninja(kernc: &Path, dir: &Path) -> Result<()> {
    fs::write(dir.join("build.ninja"), NINJA_FILE)?;
    rebuild(&NINJA.clone()?, kernc, dir)
}

fn rebuild(tool: &Path, kernc: &Path, dir: &Path) -> Result<()> {
    let (now, hour) = (SystemTime::now(), Duration::from_secs(3600));
    let save = |header: &str, time| -> Result<()> {
        let path = dir.join(header);
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        Ok(File::create(path)?.set_modified(time)?)
    };
    let compiles =
        || succeed(Command::new(tool).current_dir(dir).env("KERNC", kernc)).map(|log| log.contains(" -c"));
    fs::write(dir.join("a.c"), HEADERS.map(|header| format!("#include \"{header}\"\n")).concat())?;
    HEADERS.iter().try_for_each(|header| save(header, now - hour))?;
    ensure!(compiles()? && !compiles()?, "the second build is not up to date");
    for header in HEADERS {
        save(header, now + hour)?;
        ensure!(compiles()?, "an edit to '{header}' is missed");
        save(header, now - hour)?;
    }
    Ok(())
}
