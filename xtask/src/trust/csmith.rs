//! Csmith's random C and C++ programs, which must print what they do when GCC compiles them.

use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use tempfile::TempDir;

use super::Subject;
use super::random::Random;
use crate::judges::{CSMITH, GCC};
use crate::process::{self, compare, succeed};
use crate::root;

/// The status of a reference build that has jumped too often.
const ENDLESS: i32 = 77;
const MAX_ATTEMPTS: usize = 50;
/// A shorter program does little more than return.
const MIN_BYTES: usize = 4000;

/// Each is given with this chance in a hundred. Leaving features out makes the others meet more often.
const OPTIONS: [(&str, usize); 16] = [
    ("--no-arrays", 10),
    ("--no-bitfields", 25),
    ("--no-comma-operators", 20),
    ("--no-consts", 30),
    ("--no-divs", 15),
    ("--no-embedded-assigns", 15),
    ("--no-jumps", 25),
    ("--no-math64", 10),
    ("--no-packed-struct", 30),
    ("--no-pointers", 15),
    ("--no-structs", 10),
    ("--no-unions", 30),
    ("--no-volatiles", 50),
    ("--no-volatile-pointers", 30),
    ("--inline-function", 30),
    ("--float", 10),
];

struct Recipe {
    file: &'static str,
    /// For Csmith.
    options: Vec<String>,
    /// For both compilers.
    flags: Vec<&'static str>,
}

impl Recipe {
    fn choose(random: &mut Random) -> Self {
        let mut options: Vec<String> =
            OPTIONS.iter().filter(|(_, chance)| random.percent(*chance)).map(|it| it.0.into()).collect();
        let is_large = random.percent(2);
        for (option, small, large) in [
            ("--max-funcs", 2..5, 10),
            ("--max-block-depth", 2..5, 5),
            ("--max-block-size", 3..5, 4),
            ("--max-expr-complexity", 2..9, 10),
            ("--max-array-dim", 1..3, 3),
            ("--max-array-len-per-dim", 3..9, 10),
            ("--max-pointer-depth", 1..4, 4),
            ("--max-struct-fields", 2..9, 10),
        ] {
            let limit = if is_large { large } else { small.start + random.below(small.len()) };
            options.extend([option.into(), limit.to_string()]);
        }
        options.extend(["--seed".into(), random.below(1 << 31).to_string()]);
        let is_cxx = random.percent(30);
        let mut flags = Vec::new();
        if is_cxx {
            options.extend(["--lang-cpp".into(), "--cpp11".into()]);
            flags.push("-Wno-narrowing");
        }
        // The macros know no floats, and their text grows fast.
        if random.percent(15) && !is_large && !options.iter().any(|option| option == "--float") {
            flags.push("-DMATH_IN_MACROS");
        }
        Self { file: if is_cxx { "seeded.cpp" } else { "seeded.c" }, options, flags }
    }

    fn compile(&self, compiler: &Path, dir: &Path, output: &str) -> Command {
        let mut command = Command::new(compiler);
        command.current_dir(dir).args(["-w", "-x", if self.file.ends_with(".c") { "c" } else { "c++" }]);
        command.args([self.file, "-o", output]).args(&self.flags);
        command.arg("-I").arg(root().join("test_data/support"));
        command
    }

    /// Writes the program, and returns what it prints. `None` if it is trivial, invalid, undefined or endless.
    fn expected(&self, csmith: &Path, gcc: &Path, dir: &Path) -> Result<Option<String>> {
        let mut generate = Command::new(csmith);
        let text = succeed(generate.current_dir(dir).args(["--concise", "--no-argc"]).args(&self.options))?;
        if text.len() < MIN_BYTES {
            return Ok(None);
        }
        std::fs::write(dir.join(self.file), text)?;
        let mut compile = self.compile(gcc, dir, "expected");
        // Linking only the C library is much quicker.
        compile.args(["-pipe", "-fno-use-linker-plugin", "-fno-exceptions", "-nodefaultlibs", "-lc"]);
        // Csmith converts floats to integers that cannot hold them, which is undefined.
        compile.args(["-fsanitize=float-cast-overflow", "-fsanitize-undefined-trap-on-error"]);
        // Some of Csmith's C++ is not valid.
        if !process::run(compile.arg(format!("-DENDLESS={ENDLESS}")))?.status.success() {
            return Ok(None);
        }
        let output = process::run(&mut Command::new(dir.join("expected")))?;
        if output.status.code() == Some(ENDLESS) || output.status.signal() == Some(libc::SIGILL) {
            return Ok(None);
        }
        ensure!(output.status.success(), "./expected ended with {}", output.status);
        Ok(Some(output.stdout))
    }
}

pub fn run(Subject { kernc, .. }: &Subject, seed: u64) -> Result<()> {
    let (csmith, gcc, dir) = (CSMITH.clone()?, GCC.clone()?, TempDir::new()?);
    check(kernc, &csmith, &gcc, dir.path(), seed).with_context(|| format!("in {}", dir.keep().display()))
}

fn check(kernc: &Path, csmith: &Path, gcc: &Path, dir: &Path, seed: u64) -> Result<()> {
    let mut random = Random(seed);
    for _ in 0..MAX_ATTEMPTS {
        let recipe = Recipe::choose(&mut random);
        let Some(expected) = recipe.expected(csmith, gcc, dir)? else { continue };
        let level = random.pick::<&[&str]>(&[
            &["-O0"],
            &["-O0", "-g"],
            &["-O1"],
            &["-O2", "-g"],
            &["-O2"],
            &["-O2"],
            &["-O2"],
            &["-O3"],
        ]);
        succeed(recipe.compile(kernc, dir, "actual").args(level).env("KERNC_VERIFY", "1"))?;
        let actual = succeed(&mut Command::new(dir.join("actual")))?;
        return compare(expected.as_bytes(), actual.as_bytes())
            .with_context(|| format!("{} with {level:?} and {:?}", recipe.file, recipe.flags));
    }
    bail!("none of {MAX_ATTEMPTS} programs compiles with GCC and ends")
}
