//! `cargo xtask bench`: cold compiles and rebuilds after edits, beside nvcc and clang.
//!
//! Every figure is a median of wall-clock times taken from outside. A ratio is the faster peer's cold
//! compile of the same file over kernc's time, since neither peer recompiles less than a file.

mod edits;
mod inputs;
mod table;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};

use crate::tools::{self, extension, on_path, variable};
use crate::{USAGE, root};
use edits::{Edit, Watch};

const DEFAULT_RUNS: usize = 5;

/// The figures of one file. One that could not be taken is absent.
struct Measurement {
    name: String,
    is_cuda: bool,
    lines: usize,
    /// In the order of [`COMPILERS`].
    cold: [Option<Duration>; 3],
    /// In the order of [`Edit::ALL`].
    edits: [Option<Duration>; 3],
    /// Why figures are absent.
    problems: Vec<String>,
}

const COMPILERS: [&str; 3] = ["kernc", "nvcc", "clang"];
/// Whether it is CUDA, and its name.
const LANGUAGES: [(bool, &str); 2] = [(true, "CUDA"), (false, "OpenCL C")];
const TOOLKIT: &str = "--cuda-path=";

pub fn run(args: &[&str]) -> Result<()> {
    let (runs, paths) = match args {
        ["--runs", runs, paths @ ..] => (runs.parse().ok().filter(|&runs| runs > 0).context(USAGE)?, paths),
        paths => (DEFAULT_RUNS, paths),
    };
    let scratch = tempfile::tempdir()?;
    let mut sources = Vec::new();
    for path in paths {
        ensure!(Path::new(path).exists(), "cannot find {path}\n{USAGE}");
        sources.extend(tools::files(Path::new(path), &["cu", "cl"]));
    }
    if paths.is_empty() {
        sources = tools::files(&root().join("examples"), &["cu", "cl"]);
        sources.extend(inputs::write(scratch.path())?);
    }
    ensure!(!sources.is_empty(), "found no .cu or .cl file");

    let bench = Bench {
        kernc: tools::kernc()?,
        nvcc: variable("NVCC").or_else(|| on_path("nvcc")),
        clang: variable("CLANG").or_else(|| on_path("clang-22")).or_else(|| on_path("clang")),
        scratch: scratch.path(),
        runs,
    };
    let measurements = sources.iter().map(|source| bench.measure(source)).collect::<Result<Vec<_>>>()?;
    bench.print_setup();
    table::print(&measurements);
    Ok(())
}

struct Bench<'a> {
    kernc: PathBuf,
    nvcc: Option<PathBuf>,
    clang: Option<PathBuf>,
    scratch: &'a Path,
    runs: usize,
}

impl Bench<'_> {
    /// What the figures depend on.
    fn print_setup(&self) {
        let cpus = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
        let model = cpus.lines().find_map(|line| line.strip_prefix("model name")?.split_once(": "));
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let (model, runs) = (model.map_or("an unknown processor", |(_, name)| name), self.runs);
        println!("Medians of {runs} runs on {cores} cores of {model}.\n");
        println!("| language | command | version |\n| --- | --- | --- |");
        for (is_cuda, language) in LANGUAGES {
            for (index, command) in self.commands(is_cuda) {
                let Some(command) = command else { continue };
                let args = command.get_args().map(|arg| arg.to_string_lossy());
                let args: String =
                    args.filter(|arg| !arg.starts_with(TOOLKIT)).map(|arg| arg + " ").collect();
                let version = version(Path::new(command.get_program())).unwrap_or_default();
                println!("| {language} | `{} {args}-O2 -c` | {version} |", COMPILERS[index]);
            }
        }
        println!();
    }

    fn measure(&self, source: &Path) -> Result<Measurement> {
        let name =
            [root(), self.scratch].iter().find_map(|dir| source.strip_prefix(dir).ok()).unwrap_or(source);
        eprintln!("measuring {}", name.display());
        let text = String::from_utf8_lossy(&std::fs::read(source)?).into_owned();
        let mut measurement = Measurement {
            name: name.display().to_string(),
            is_cuda: extension(source) == "cu",
            lines: text.lines().count(),
            cold: [None; 3],
            edits: [None; 3],
            problems: Vec::new(),
        };
        self.measure_cold(source, &mut measurement);
        if measurement.cold[0].is_some()
            && let Err(error) = self.measure_edits(source, &text, &mut measurement)
        {
            measurement.problems.push(format!("kernc watch: {error:#}"));
        }
        Ok(measurement)
    }

    /// The compilers take turns, so that a busy moment costs them all.
    fn measure_cold(&self, source: &Path, measurement: &mut Measurement) {
        let mut compilers = Vec::new();
        for (index, command) in self.commands(measurement.is_cuda) {
            // This first run is not timed: it brings the compiler and the headers into memory.
            let result = command.context("not found").and_then(|mut command| {
                command.args(["-O2", "-c"]).arg(source).arg("-o").arg(self.scratch.join("cold.o"));
                time(&mut command).map(|_| command)
            });
            match result {
                Ok(command) => compilers.push((index, command, Vec::new())),
                Err(error) => measurement.problems.push(format!("{}: {error:#}", COMPILERS[index])),
            }
            // kernc comes first, and without its time the peers' are of no use.
            if compilers.is_empty() {
                return;
            }
        }
        for _ in 0..self.runs {
            compilers.iter_mut().for_each(|(_, command, times)| times.push(time(command)));
        }
        for (index, _, times) in compilers {
            match times.into_iter().collect() {
                Ok(times) => measurement.cold[index] = Some(median(times)),
                Err(error) => measurement.problems.push(format!("{}: {error:#}", COMPILERS[index])),
            }
        }
    }

    /// Those that compile the language, by index in [`COMPILERS`].
    fn commands(&self, is_cuda: bool) -> Vec<(usize, Option<Command>)> {
        let command = |program: Option<&PathBuf>, args: &[&str]| {
            let mut command = Command::new(program?);
            command.args(args);
            Some(command)
        };
        let kernc = command(Some(&self.kernc), &[]);
        if !is_cuda {
            return vec![(0, kernc), (2, command(self.clang.as_ref(), &["--target=spirv64"]))];
        }
        // A virtual architecture makes nvcc stop at PTX.
        let nvcc = command(self.nvcc.as_ref(), &["-gencode", "arch=compute_75,code=compute_75"]);
        let toolkit = variable("CUDA_ROOT").map(|dir| format!("{TOOLKIT}{}", dir.display()));
        let clang_args: Vec<_> =
            toolkit.iter().map(String::as_str).chain(["--cuda-gpu-arch=sm_75"]).collect();
        vec![(0, kernc), (1, nvcc), (2, command(self.clang.as_ref(), &clang_args))]
    }

    fn measure_edits(&self, source: &Path, text: &str, measurement: &mut Measurement) -> Result<()> {
        let watch = Watch::start(&self.kernc, source, text)?;
        for (index, edit) in Edit::ALL.into_iter().enumerate() {
            if edit == Edit::Main && edit.apply(text, 1).is_none() {
                continue;
            }
            match watch.time(edit, text, self.runs) {
                Ok(times) => measurement.edits[index] = Some(median(times)),
                Err(error) => measurement.problems.push(format!("{}: {error:#}", edit.name())),
            }
        }
        Ok(())
    }
}

fn time(command: &mut Command) -> Result<Duration> {
    let start = Instant::now();
    let output = command.output()?;
    let elapsed = start.elapsed();
    if !output.status.success() {
        let stderr = String::from_utf8_lossy(&output.stderr);
        bail!("{}", stderr.lines().find(|line| line.contains("error")).unwrap_or(&output.status.to_string()));
    }
    Ok(elapsed)
}

/// The first line of `--version` that has a dotted number.
fn version(program: &Path) -> Option<String> {
    let text = String::from_utf8(Command::new(program).arg("--version").output().ok()?.stdout).ok()?;
    let is_dotted = |bytes: &[u8]| matches!(bytes, [b'0'..=b'9', b'.', b'0'..=b'9']);
    text.lines().find(|line| line.as_bytes().windows(3).any(is_dotted)).map(String::from)
}

fn median(mut times: Vec<Duration>) -> Duration {
    times.sort();
    times[times.len() / 2]
}
