//! How fast the code that kernc makes runs, beside other compilers' code for the same programs.
//!
//! Kernels are timed by the device's clock, through the files in `probes/`, so that neither the host's
//! work nor a driver's compiler counts.

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use super::compilers::Compilers;
use super::median;
use super::programs::{Dialect, Program};
use super::rows::Ratio;
use crate::judges::{self, Driver};
use crate::{root, tools};

/// The loader by its own name, which needs no development package.
const OPENCL: &str = "-l:libOpenCL.so.1";

#[derive(Clone, Copy, PartialEq)]
pub enum Code {
    Gpu,
    /// On the driver of this name.
    Spirv(&'static str),
    CpuDevice,
    Host,
}

impl Code {
    pub fn dialect(self) -> Dialect {
        match self {
            Code::Gpu | Code::CpuDevice => Dialect::Cuda,
            Code::Spirv(_) => Dialect::OpenCl,
            Code::Host => Dialect::Host,
        }
    }
}

/// kernc's time over its peer's. `all` has the OpenCL twin of a CUDA program.
pub fn compare(compilers: &Compilers, code: Code, program: &Program, all: &[Program]) -> Result<Ratio> {
    let (ours, theirs) = (Contender::new(compilers)?, Contender::new(compilers)?);
    let commands = match code {
        Code::Gpu => {
            let mut nvcc = Command::new(compilers.nvcc.as_ref().context("found no nvcc")?);
            nvcc.args(["-O3", "-arch=native", "-Xlinker", "--wrap=cudaLaunchKernel"]).arg(probe("cuda.cu"));
            [ours.cuda(program, "cuda")?, theirs.build(&mut nvcc, program)?]
        }
        Code::Spirv(name) => [ours.through_spirv(program, name)?, theirs.opencl(program, name)?],
        Code::CpuDevice => {
            let is_twin = |it: &&Program| it.name == program.name && it.dialect == Dialect::OpenCl;
            let twin = all.iter().find(is_twin).context("no OpenCL program has its name")?;
            [ours.cuda(program, "cpu")?, theirs.opencl(twin, "pocl")?]
        }
        Code::Host => {
            // Unlike `g++`, `gcc` takes each file's language from its name.
            let mut gcc = Command::new("gcc");
            gcc.args(["-O2", "-Wl,--no-as-needed", "-lstdc++", "-lm"]);
            [ours.build(&mut ours.kernc(), program)?, theirs.build(&mut gcc, program)?]
        }
    };
    let time = if code == Code::Host { Contender::whole_time } else { Contender::kernel_time };
    race([&ours, &theirs], commands, time)
}

/// From a program's start to the end of its first kernel: the CPU device over PoCL.
pub fn first_kernel(compilers: &Compilers) -> Result<Ratio> {
    let (ours, theirs) = (Contender::new(compilers)?, Contender::new(compilers)?);
    let program = |dialect, file: &str| Program {
        name: file.into(),
        dialect,
        folder: probe(""),
        build: vec![file.into()],
        args: Vec::new(),
    };
    let mut cuda = ours.build(&mut ours.kernc(), &program(Dialect::Cuda, "first.cu"))?;
    let mut opencl = theirs.build(theirs.kernc().arg(OPENCL), &program(Dialect::OpenCl, "first.c"))?;
    cuda.env("KERNC_DEVICE", "cpu");
    driver("pocl")?.select(&mut opencl);
    // This fills its cache.
    compilers.run(&mut opencl)?;
    race([&ours, &theirs], [cuda, opencl], Contender::whole_time)
}

/// The two take turns, so that a change in the machine's pace reaches both.
fn race<'a>(
    [ours, theirs]: [&Contender<'a>; 2],
    [mut our_command, mut their_command]: [Command; 2],
    time: fn(&Contender<'a>, &mut Command) -> Result<Duration>,
) -> Result<Ratio> {
    let turn = |_| Ok((time(ours, &mut our_command)?, time(theirs, &mut their_command)?));
    let (our_times, their_times) = (0..ours.compilers.runs).map(turn).collect::<Result<_>>()?;
    Ok(Ratio::of_times(median(our_times), median(their_times)))
}

/// One side of a comparison, with a folder for its files.
struct Contender<'a> {
    compilers: &'a Compilers,
    folder: TempDir,
}

impl<'a> Contender<'a> {
    fn new(compilers: &'a Compilers) -> Result<Self> {
        Ok(Self { compilers, folder: tempfile::tempdir()? })
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn kernc(&self) -> Command {
        let mut command = Command::new(&self.compilers.kernc);
        command.arg("-O2");
        command
    }

    /// Gives the command that runs it.
    fn build(&self, compiler: &mut Command, program: &Program) -> Result<Command> {
        let executable = self.path("program");
        self.compilers
            .run(compiler.current_dir(&program.folder).args(&program.build).arg("-o").arg(&executable))?;
        let mut command = Command::new(executable);
        command.current_dir(&program.folder).args(&program.args).env("PROBE_FOLDER", self.folder.path());
        Ok(command)
    }

    fn cuda(&self, program: &Program, device: &str) -> Result<Command> {
        let mut command =
            self.build(self.kernc().arg("-Wl,--wrap=__kernc_launch").arg(probe("cuda.cu")), program)?;
        command.env("KERNC_DEVICE", device);
        Ok(command)
    }

    fn opencl(&self, program: &Program, driver_name: &str) -> Result<Command> {
        let library = self.path("probe.so");
        self.compilers
            .run(self.kernc().arg(probe("opencl.c")).args(["-shared", OPENCL, "-o"]).arg(&library))?;
        let mut command = self.build(self.kernc().arg(OPENCL), program)?;
        driver(driver_name)?.select(command.env("LD_PRELOAD", library));
        Ok(command)
    }

    /// A first run leaves the sources, whose modules the later ones load.
    fn through_spirv(&self, program: &Program, driver_name: &str) -> Result<Command> {
        let mut command = self.opencl(program, driver_name)?;
        self.compilers.run(&mut command)?;
        for source in tools::files(self.folder.path(), &["cl"]) {
            let options = fs::read_to_string(source.with_extension("options"))?;
            let mut kernc = self.kernc();
            kernc.current_dir(&program.folder).arg("-I.").args(options.split_whitespace()).arg(&source);
            self.compilers.run(kernc.arg("-o").arg(source.with_extension("spv")))?;
        }
        Ok(command)
    }

    fn whole_time(&self, command: &mut Command) -> Result<Duration> {
        Ok(self.compilers.run(command)?.time)
    }

    fn kernel_time(&self, command: &mut Command) -> Result<Duration> {
        let report = self.path("nanoseconds");
        fs::write(&report, "0")?;
        self.compilers.run(command)?;
        let nanoseconds = fs::read_to_string(&report)?.parse()?;
        ensure!(nanoseconds > 0, "it ran no kernel");
        Ok(Duration::from_nanos(nanoseconds))
    }
}

fn probe(name: &str) -> PathBuf {
    root().join("xtask/src/bench/probes").join(name)
}

fn driver(name: &str) -> Result<&'static Driver> {
    let (_, driver) =
        judges::DRIVERS.iter().find(|(known, _)| *known == name).expect("rows name known drivers");
    Ok(driver.as_ref().map_err(Clone::clone)?)
}
