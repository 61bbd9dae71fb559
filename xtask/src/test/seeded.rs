//! Random programs that hold kernc to GCC's C++ ABI, and the CPU device's lanes to its scalar code.
//!
//! A C++ program has two halves, and each definition is in either. Whichever half kernc compiles, the
//! program must link, and print what it does when GCC compiles both.

mod classes;
mod kernels;
mod signatures;

use std::fs;
use std::ops::Range;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use super::process::succeed;
use super::suites::compare;
use crate::judges::GCC;
use crate::{root, tools};

const HALVES: [&str; 2] = ["first", "second"];

/// Checks the program with this seed, given the compiler. A failure leaves its files behind.
type Run = fn(&Path, u64) -> Result<()>;

pub const KINDS: [(&str, Run); 2] = [("abi", run_halves), ("kernels", run_kernels)];

/// SplitMix64.
struct Random(u64);

impl Random {
    fn below(&mut self, end: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ mixed >> 31) % end as u64) as usize
    }

    fn percent(&mut self, chance: usize) -> bool {
        self.below(100) < chance
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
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

/// A few, unless `KERNC_SEEDS` is a range such as `0..500`.
pub fn seeds() -> Result<Range<u64>> {
    let Some(range) = tools::variable("KERNC_SEEDS") else { return Ok(0..12) };
    let (start, end) =
        range.to_str().and_then(|range| range.split_once("..")).context("KERNC_SEEDS is no range")?;
    Ok(start.parse()?..end.parse()?)
}

fn run_halves(kernc: &Path, seed: u64) -> Result<()> {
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

/// A CUDA program must print the same with lanes as without, which is at `-O0`.
fn run_kernels(kernc: &Path, seed: u64) -> Result<()> {
    let dir = TempDir::new()?;
    fs::write(dir.path().join("seeded.cu"), kernels::generate(seed))?;
    let output = |level: &str, has_lanes: bool| {
        let (mut command, program) = (Command::new(kernc), dir.path().join(&level[1..]));
        command.current_dir(&dir).args(["-w", "-fwrapv", "seeded.cu", level, "-o"]).arg(&program);
        succeed(command.arg("-I").arg(root().join("test_data/support")))?;
        let symbols = String::from_utf8_lossy(&fs::read(&program)?).matches(".device.lanes").count();
        ensure!((symbols > 0) == has_lanes, "at {level}, {symbols} kernels have lanes");
        succeed(Command::new(program).env("KERNC_DEVICE", "cpu"))
    };
    let check = || compare(output("-O0", false)?.as_bytes(), output("-O1", true)?.as_bytes());
    check().with_context(|| format!("-O1 differs from -O0 in {}", dir.keep().display()))
}
