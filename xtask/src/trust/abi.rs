//! Random programs that hold kernc to GCC's C++ ABI.
//!
//! A C++ program has two halves, and each definition is in either. Whichever half kernc compiles, the
//! program must link, and print what it does when GCC compiles both.

mod classes;
mod signatures;

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::Subject;
use super::random::Random;
use crate::judges::GCC;
use crate::process::{compare, succeed};
use crate::root;

const HALVES: [&str; 2] = ["first", "second"];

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
    fn generate(seed: u64) -> String {
        let (mut program, mut random) = (Self::default(), Random(seed));
        classes::generate(&mut random, &mut program);
        signatures::generate(&mut random, &mut program);
        let Self { declarations, in_both, halves: [first, second], run } = program;
        format!(
            "#include \"seeded.h\"\n{declarations}\nnamespace HALF {{\n{in_both}\nvoid run() {{\n{run}}}\n}}\n\
             #ifdef IS_first\n{first}int main() {{ first::run(); second::run(); }}\n#else\n{second}#endif\n"
        )
    }
}

pub fn run(Subject { kernc, .. }: &Subject, seed: u64) -> Result<()> {
    let (gcc, dir) = (GCC.clone()?, TempDir::new()?);
    fs::write(dir.path().join("seeded.cpp"), Program::generate(seed))?;
    let level = if seed.is_multiple_of(2) { "-O0" } else { "-O2" };
    check(kernc, &gcc, dir.path(), level).with_context(|| format!("in {}", dir.keep().display()))
}

fn check(kernc: &Path, gcc: &Path, dir: &Path, level: &str) -> Result<()> {
    let compile = |compiler: &Path, half: &str, args: &[&str]| {
        let mut command = Command::new(compiler);
        command.current_dir(dir).args(["-w", "seeded.cpp", "-I"]).arg(root().join("test_data/support"));
        succeed(command.arg(format!("-DHALF={half}")).arg(format!("-DIS_{half}")).args(args))
    };
    let output = |program: &str| succeed(&mut Command::new(dir.join(program)));
    for half in HALVES {
        compile(gcc, half, &["-c", "-o", &format!("{half}.o")])?;
    }
    succeed(Command::new(gcc).current_dir(dir).args(["first.o", "second.o", "-o", "expected"]))?;
    let expected = output("expected")?;
    for (ours, theirs) in HALVES.into_iter().zip(HALVES.into_iter().rev()) {
        compile(kernc, ours, &[level, &format!("{theirs}.o"), "-o", ours])?;
        compare(expected.as_bytes(), output(ours)?.as_bytes())
            .with_context(|| format!("./{ours} differs from ./expected"))?;
    }
    Ok(())
}
