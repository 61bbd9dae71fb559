//! Random C++ programs, which hold kernc to the language and to GCC's ABI.
//!
//! A program has two halves, and each definition is in either. Whichever half kernc compiles, the program must
//! link, and print what it does when GCC compiles both. So it does only what C++17 or the Itanium ABI fixes.

mod classes;
mod lifetimes;
mod loops;
mod passing;
mod signatures;

use std::fs;
use std::path::Path;
use std::process::Command;
use std::sync::OnceLock;

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::Subject;
use super::random::Random;
use crate::judges::GCC;
use crate::process::{compare, succeed};
use crate::root;

const HALVES: [&str; 2] = ["first", "second"];
const ANY_LEVEL: &[&[&str]] = &[&["-O0"], &["-O0", "-g"], &["-O2", "-g"], &["-O2"], &["-O2"]];

/// What a program is about.
struct Topic {
    /// In `test_data/support/cxx`.
    header: &'static str,
    generate: fn(&mut Random, &mut Program),
    levels: &'static [&'static [&'static str]],
    /// The object of what the header defines under `SUPPORT`, which all rounds share.
    support: OnceLock<Vec<u8>>,
}

static CLASSES: Topic = Topic::new("classes.h", classes::generate, ANY_LEVEL);
static LIFETIMES: Topic = Topic::new("lifetimes.h", lifetimes::generate, ANY_LEVEL);
static LOOPS: Topic = Topic::new("loops.h", loops::generate, &[&["-O2"]]);
static PASSING: Topic = Topic::new("passing.h", passing::generate, ANY_LEVEL);
static SIGNATURES: Topic = Topic::new("signatures.h", signatures::generate, &[&["-O0"]]);
/// Seeds take these in turn.
static TOPICS: [&Topic; 10] =
    [&CLASSES, &PASSING, &LIFETIMES, &LOOPS, &SIGNATURES, &PASSING, &LOOPS, &LIFETIMES, &PASSING, &LOOPS];

impl Topic {
    const fn new(
        header: &'static str,
        generate: fn(&mut Random, &mut Program),
        levels: &'static [&'static [&'static str]],
    ) -> Self {
        Self { header, generate, levels, support: OnceLock::new() }
    }

    fn write_support(&self, gcc: &Path, dir: &Path) -> Result<()> {
        let object = dir.join("support.o");
        if let Some(bytes) = self.support.get() {
            return Ok(fs::write(object, bytes)?);
        }
        let header = root().join("test_data/support/cxx").join(self.header);
        let flags = ["-std=gnu++17", "-O1", "-w", "-DSUPPORT", "-c", "-x", "c++"];
        succeed(Command::new(gcc).args(flags).arg(header).arg("-o").arg(&object))?;
        let bytes = fs::read(object)?;
        self.support.get_or_init(|| bytes);
        Ok(())
    }
}

#[derive(Default)]
struct Program {
    declarations: String,
    /// What both halves have, in a namespace of their own.
    in_both: String,
    halves: [String; 2],
    /// The statements that each half runs.
    run: String,
}

impl Program {
    /// Declares a function, and defines it inline or in one half.
    fn define(&mut self, random: &mut Random, head: &str, body: &str) {
        if random.percent(15) {
            return self.declarations += &format!("inline {head} {{\n{body}}}\n");
        }
        self.declarations += &format!("{head};\n");
        self.halves[random.below(2)] += &format!("{head} {{\n{body}}}\n");
    }

    fn text(&self, header: &str) -> String {
        let Self { declarations, in_both, halves: [first, second], run } = self;
        format!(
            "#include \"cxx/{header}\"\n\
             {declarations}\nnamespace HALF {{\n{in_both}\nvoid run() {{\n{run}}}\n}}\n#ifdef IS_first\n{first}\
             namespace second {{ void run(); }}\nint main() {{ first::run(); second::run(); }}\n#else\n{second}#endif\n"
        )
    }
}

/// Replaces each `$` and the character after it by what `part` gives for that, from left to right.
fn expand(form: &str, mut part: impl FnMut(char) -> String) -> String {
    let mut pieces = form.split('$');
    let start = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(start, |text, piece| text + &part(piece.as_bytes()[0].into()) + &piece[1..])
}

pub fn run(Subject { kernc, .. }: &Subject, seed: u64) -> Result<()> {
    let (gcc, dir) = (GCC.clone()?, TempDir::new()?);
    let (mut program, mut random) = (Program::default(), Random(seed));
    let topic = TOPICS[seed as usize % TOPICS.len()];
    (topic.generate)(&mut random, &mut program);
    fs::write(dir.path().join("seeded.cpp"), program.text(topic.header))?;
    topic.write_support(&gcc, dir.path())?;
    let level = random.pick(topic.levels);
    check(kernc, &gcc, dir.path(), level).with_context(|| format!("{level:?} in {}", dir.keep().display()))
}

fn check(kernc: &Path, gcc: &Path, dir: &Path, level: &[&str]) -> Result<()> {
    let compile = |compiler: &Path, half: &str| {
        let mut command = Command::new(compiler);
        command.current_dir(dir).args(["-w", "seeded.cpp", "-I"]).arg(root().join("test_data/support"));
        command.arg(format!("-DHALF={half}")).arg(format!("-DIS_{half}"));
        command
    };
    let output = |program: &str| succeed(&mut Command::new(dir.join(program)));
    for half in HALVES {
        // Like kernc, GCC then elides only the copies that it must.
        let flags = ["-std=gnu++17", "-fno-elide-constructors", "-pipe", "-c", "-o"];
        succeed(compile(gcc, half).args(flags).arg(format!("{half}.o")))?;
    }
    // The system's linker would take a quarter of the round.
    succeed(Command::new(kernc).current_dir(dir).args([
        "first.o",
        "second.o",
        "support.o",
        "-o",
        "expected",
    ]))?;
    let expected = output("expected")?;
    for (ours, theirs) in HALVES.into_iter().zip(HALVES.into_iter().rev()) {
        let mut command = compile(kernc, ours);
        succeed(
            command
                .args(level)
                .args([&format!("{theirs}.o"), "support.o", "-o", ours])
                .env("KERNC_VERIFY", "1"),
        )?;
        compare(expected.as_bytes(), output(ours)?.as_bytes())
            .with_context(|| format!("./{ours} differs from ./expected"))?;
    }
    Ok(())
}
