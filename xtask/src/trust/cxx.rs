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
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use anyhow::{Context, Result, bail, ensure};
use tempfile::TempDir;

use super::Subject;
use super::random::Random;
use crate::judges::GCC;
use crate::process::{self, compare, succeed};
use crate::root;

const HALVES: [&str; 2] = ["first", "second"];
/// The status of a program that has destroyed an object twice or never, as GCC 12 does in some aggregates.
const UNBALANCED: i32 = 77;
const MAX_ATTEMPTS: usize = 10;
const ANY_LEVEL: &[&[&str]] = &[&["-O0"], &["-O0", "-g"], &["-O2", "-g"], &["-O2"], &["-O2"]];

/// What a program is about.
struct Topic {
    /// In `test_data/support/cxx`.
    header: &'static str,
    generate: fn(&mut Random, &mut Program),
    levels: &'static [&'static [&'static str]],
    halves: &'static [&'static str],
    /// The object of what the header defines under `SUPPORT`, which all rounds share.
    support: OnceLock<Vec<u8>>,
}

static CLASSES: Topic = Topic::new("classes.h", classes::generate, ANY_LEVEL);
static LIFETIMES: Topic = Topic::new("lifetimes.h", lifetimes::generate, ANY_LEVEL);
/// A second half would show nothing more of the optimizer.
static LOOPS: Topic = Topic::new("loops.h", loops::generate, &[&["-O2"]]).in_one_piece();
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
        Self { header, generate, levels, halves: &HALVES, support: OnceLock::new() }
    }

    const fn in_one_piece(mut self) -> Self {
        self.halves = &[HALVES[0]];
        self
    }

    fn write_support(&self, gcc: &Path, dir: &Path) -> Result<()> {
        let object = dir.join("support.o");
        if let Some(bytes) = self.support.get() {
            return Ok(fs::write(object, bytes)?);
        }
        let header = root().join("test_data/support/cxx").join(self.header);
        let flags = ["-std=gnu++17", "-O1", "-w", "-DSUPPORT", "-c", "-x", "c++"];
        succeed(
            Command::new(gcc)
                .args(flags)
                .arg(format!("-DUNBALANCED={UNBALANCED}"))
                .arg(header)
                .arg("-o")
                .arg(&object),
        )?;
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

    fn text(&self, topic: &Topic) -> String {
        let Self { declarations, in_both, halves: [first, second], run } = self;
        let definitions = match topic.halves {
            [_] => format!("{first}{second}int main() {{ first::run(); }}"),
            _ => format!(
                "#ifdef IS_first\n{first}namespace second {{ void run(); }}\n\
                 int main() {{ first::run(); second::run(); }}\n#else\n{second}#endif"
            ),
        };
        format!(
            "#include \"cxx/{}\"\n{declarations}namespace HALF {{\n{in_both}void run() {{\n{run}}}\n}}\n{definitions}\n",
            topic.header
        )
    }
}

/// Replaces each `$` and the character after it by what `part` gives for that, from left to right.
fn expand(form: &str, mut part: impl FnMut(char) -> String) -> String {
    let mut pieces = form.split('$');
    let start = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(start, |text, piece| text + &part(piece.as_bytes()[0].into()) + &piece[1..])
}

pub fn run(subject: &Subject, seed: u64) -> Result<()> {
    let (gcc, dir) = (GCC.clone()?, TempDir::new()?);
    let round = Round { subject, gcc, dir: dir.path().into(), topic: TOPICS[seed as usize % TOPICS.len()] };
    round.check(Random(seed)).with_context(|| format!("in {}", dir.keep().display()))
}

/// What comes of a program when GCC builds all of it.
enum Verdict {
    Prints(String),
    /// One of GCC's own.
    Fault(&'static str),
}

struct Round<'a> {
    subject: &'a Subject,
    gcc: PathBuf,
    dir: PathBuf,
    topic: &'a Topic,
}

impl Round<'_> {
    fn check(&self, mut random: Random) -> Result<()> {
        self.topic.write_support(&self.gcc, &self.dir)?;
        let expected = self.write_program(&mut random)?;
        let level = random.pick(self.topic.levels);
        for ours in self.topic.halves {
            let mut command = self.compile(&self.subject.kernc, ours);
            let theirs =
                self.topic.halves.iter().filter(|&half| half != ours).map(|half| format!("{half}.o"));
            succeed(
                command.args(level).args(theirs).args(["support.o", "-o", ours]).env("KERNC_VERIFY", "1"),
            )?;
            let actual = process::run(&mut Command::new(self.dir.join(ours)))?;
            compare(expected.as_bytes(), actual.stdout.as_bytes())
                .with_context(|| format!("./{ours}, built with {level:?}, differs from ./expected"))?;
            ensure!(actual.status.success(), "./{ours} ended with {}", actual.status);
        }
        Ok(())
    }

    /// Returns what it prints when GCC compiles all of it.
    fn write_program(&self, random: &mut Random) -> Result<String> {
        for _ in 0..MAX_ATTEMPTS {
            let mut program = Program::default();
            (self.topic.generate)(random, &mut program);
            fs::write(self.dir.join("seeded.cpp"), program.text(self.topic))?;
            match self.ask_gcc()? {
                Verdict::Prints(text) => return Ok(text),
                Verdict::Fault(why) => self.subject.count(&format!("programs replaced, since {why}"), 1),
            }
        }
        bail!("GCC gets each of {MAX_ATTEMPTS} programs wrong")
    }

    fn ask_gcc(&self) -> Result<Verdict> {
        for half in self.topic.halves {
            // Like kernc, GCC then elides only the copies that it must.
            let flags = ["-std=gnu++17", "-fno-elide-constructors", "-pipe", "-c", "-o"];
            match succeed(self.compile(&self.gcc, half).args(flags).arg(format!("{half}.o"))) {
                Err(error) if error.to_string().contains("internal compiler error") => {
                    return Ok(Verdict::Fault("GCC crashes"));
                }
                compiled => compiled?,
            };
        }
        // The system's linker would take a quarter of the round.
        let output = self.run_gccs_objects(&self.subject.kernc)?;
        Ok(match output.status.code() {
            Some(0) => Verdict::Prints(output.stdout),
            Some(UNBALANCED) => Verdict::Fault("GCC leaks an object"),
            None if self.run_gccs_objects(&self.gcc)?.status == output.status => {
                Verdict::Fault("GCC's build crashes")
            }
            _ => bail!("./expected ended with {}", output.status),
        })
    }

    fn run_gccs_objects(&self, linker: &Path) -> Result<process::Output> {
        let objects = self.topic.halves.iter().chain(&["support"]).map(|name| format!("{name}.o"));
        succeed(Command::new(linker).current_dir(&self.dir).args(objects).args(["-o", "expected"]))?;
        process::run(&mut Command::new(self.dir.join("expected")))
    }

    fn compile(&self, compiler: &Path, half: &str) -> Command {
        let mut command = Command::new(compiler);
        command.current_dir(&self.dir).args(["-w", "seeded.cpp", "-I"]).arg(root().join("test_data/support"));
        command.arg(format!("-DHALF={half}")).arg(format!("-DIS_{half}"));
        command
    }
}
