//! What each suite does with a file. `test_data/README.md` describes them for those who write tests.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use anyhow::{Context, Result, anyhow, ensure};
use tempfile::TempDir;

use super::case::{Case, Suite};
use super::{diagnostics, ptx, simulator};
use crate::judges::{DRIVERS, GCC, SPIRV_VAL};
use crate::process::{compare, run, succeed};
use crate::report::Report;
use crate::root;
use crate::tools::extension;

pub const LEVELS: [&str; 2] = ["-O0", "-O2"];
const CPU: &str = "cpu";
/// The CPU device under `--sanitize`.
const SANITIZER: &str = "sanitizer";
pub const CUDA: &str = "cuda";

pub struct Suites {
    kernc: PathBuf,
    bless: bool,
    scratch: TempDir,
    opencl_host: OnceLock<Result<PathBuf, String>>,
}

impl Suites {
    pub fn new(kernc: PathBuf, bless: bool) -> Result<Self> {
        Ok(Self { kernc, bless, scratch: TempDir::new()?, opencl_host: OnceLock::new() })
    }

    pub fn run(&self, case: &Case, report: &Report) {
        let result = TempDir::new_in(&self.scratch).map_err(anyhow::Error::from).and_then(|dir| {
            let is_device = |name: &&str| {
                [CPU, CUDA, SANITIZER].contains(name) || DRIVERS.iter().any(|driver| driver.0 == *name)
            };
            ensure!(case.setting("devices").iter().all(is_device), "`// devices:` names an unknown device");
            Job { suites: self, case, report, dir: dir.path() }.run();
            Ok(())
        });
        if result.is_err() {
            report.record(&case.name, result);
        }
    }

    /// The program that runs a module's kernel `test`.
    fn opencl_host(&self) -> Result<&Path> {
        let built = self.opencl_host.get_or_init(|| {
            let (source, host) =
                (root().join("test_data/support/opencl_host.c"), self.scratch.path().join("host"));
            let result = succeed(Command::new(&self.kernc).arg(source).arg("-o").arg(&host));
            result.map(|_| host).map_err(|error| error.to_string())
        });
        built.as_deref().map_err(|error| anyhow!("{error}"))
    }
}

/// The tests of one file.
struct Job<'a> {
    suites: &'a Suites,
    case: &'a Case,
    report: &'a Report,
    /// For its outputs.
    dir: &'a Path,
}

impl Job<'_> {
    fn run(&self) {
        match self.case.suite {
            Suite::Errors => self.report.record(&self.case.name, self.errors()),
            Suite::Snapshots => self.report.record(&self.case.name, self.snapshot()),
            Suite::Abi => LEVELS.into_iter().for_each(|level| self.abi(level)),
            Suite::Run => {
                let is_for_sanitizer = self.case.setting("devices") == [SANITIZER];
                LEVELS.into_iter().filter(|_| !is_for_sanitizer).for_each(|level| self.program(level));
                if is_for_sanitizer || (extension(&self.case.path) == "cu" && self.case.runs_on(CPU)) {
                    self.test(LEVELS[1], SANITIZER, || self.sanitized());
                }
            }
            Suite::OpenCl => LEVELS.into_iter().for_each(|level| self.opencl(level)),
        }
    }

    fn test(&self, level: &str, variant: &str, test: impl FnOnce() -> Result<()>) {
        self.report.record(format_args!("{} {level} {variant}", self.case.name), test())
    }

    fn compile(&self, args: &[&str], output: &Path) -> Result<()> {
        succeed(self.case.compiler(&self.suites.kernc, args).arg("-o").arg(output)).map(drop)
    }

    fn errors(&self) -> Result<()> {
        self.expect_messages(
            &mut self.case.compiler(&self.suites.kernc, &["check", "--message-format=short"]),
        )
    }

    fn sanitized(&self) -> Result<()> {
        let program = self.dir.join("sanitized");
        self.compile(&[LEVELS[1], "--sanitize"], &program)?;
        let mut command = Command::new(program);
        command.env_remove("KERNC_DEVICE");
        if diagnostics::expects_error(&self.case.text) {
            self.expect_messages(&mut command)
        } else {
            self.execute(command)
        }
    }

    /// The command must print what the file's comments say, and fail if one is an error.
    fn expect_messages(&self, command: &mut Command) -> Result<()> {
        let output = run(command)?;
        let mut problems = diagnostics::mismatches(self.case.file_name(), &self.case.text, &output.stderr);
        if output.status.code() != Some(diagnostics::expects_error(&self.case.text).into()) {
            problems.push(format!("unexpected {}", output.status));
        }
        ensure!(problems.is_empty(), problems.join("\n"));
        Ok(())
    }

    fn snapshot(&self) -> Result<()> {
        let (output, snapshot) = (self.dir.join("output"), self.case.path.with_added_extension("snap"));
        self.compile(&[], &output)?;
        let actual = fs::read(output)?;
        if self.suites.bless {
            return Ok(fs::write(snapshot, actual)?);
        }
        let expected = fs::read(snapshot).context("it has no snapshot; --bless writes one")?;
        compare(&expected, &actual).context("the output is not the snapshot; --bless rewrites that")
    }

    /// One half of the file comes from kernc and the other from GCC, both ways round.
    fn abi(&self, level: &str) {
        for (ours, theirs) in [("-DCALLER", "-DCALLEE"), ("-DCALLEE", "-DCALLER")] {
            self.test(level, ours, || {
                let (object, program) = (self.dir.join("gcc.o"), self.dir.join("program"));
                let language = if extension(&self.case.path) == "c" { "-xc" } else { "-xc++" };
                succeed(
                    self.case
                        .compiler(&GCC.clone()?, &[language, "-O2", "-c", theirs])
                        .arg("-o")
                        .arg(&object),
                )?;
                self.compile(&[level, ours, &object.to_string_lossy()], &program)?;
                self.execute(Command::new(program))
            });
        }
    }

    fn program(&self, level: &str) {
        let program = self.dir.join("program");
        if let Err(error) = self.compile(&[level], &program) {
            return self.test(level, "build", || Err(error));
        }
        if self.case.runs_on(CPU) {
            let mut command = Command::new(&program);
            command.env("KERNC_DEVICE", CPU);
            self.test(level, CPU, || self.execute(command));
        }
        // Device code is the same at every level.
        if extension(&self.case.path) == "cu" && level == LEVELS[0] {
            self.test(level, "ptxas", || ptx::assemble_all(&program));
        }
        if extension(&self.case.path) == "cu" && level == LEVELS[1] && self.case.runs_on(CUDA) {
            self.test(level, CUDA, || self.execute(simulator::command(&program)?));
        }
        if extension(&self.case.path) == "cu" && DRIVERS.iter().any(|driver| self.case.runs_on(driver.0)) {
            self.validate(level, &self.dir.join("module.spv"));
            self.on_drivers(level, || Ok(&program), &[]);
        }
    }

    fn opencl(&self, level: &str) {
        let module = self.dir.join(format!("module{level}.spv"));
        self.validate(level, &module);
        if module.exists() && self.case.text.contains("kernel void test(") {
            self.on_drivers(level, || self.suites.opencl_host(), &[&module]);
        }
    }

    fn validate(&self, level: &str, module: &Path) {
        self.test(level, "spirv-val", || {
            self.compile(&[level, "--emit=spirv"], module)?;
            succeed(Command::new(SPIRV_VAL.clone()?).arg(module)).map(drop)
        });
    }

    fn on_drivers<'p>(&self, level: &str, program: impl Fn() -> Result<&'p Path>, args: &[&Path]) {
        for (name, driver) in DRIVERS.iter().filter(|driver| self.case.runs_on(driver.0)) {
            self.test(level, name, || {
                let mut command = driver.as_ref().map_err(Clone::clone)?.command(program()?);
                command.args(args);
                self.execute(command)
            });
        }
    }

    /// The program must succeed, and print `NAME.out` if there is one.
    fn execute(&self, mut command: Command) -> Result<()> {
        let stdout = succeed(command.current_dir(self.dir))?;
        self.case
            .expected_output()
            .map_or(Ok(()), |expected| compare(&fs::read(expected)?, stdout.as_bytes()))
    }
}
