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
use super::programs::{Dialect, Program};
use super::rows::Ratio;
use crate::test::judges::{self, Driver};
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

/// One measurement's files.
pub struct Trial<'a> {
    compilers: &'a Compilers,
    folder: TempDir,
}

impl<'a> Trial<'a> {
    pub fn new(compilers: &'a Compilers) -> Result<Self> {
        Ok(Self { compilers, folder: tempfile::tempdir()? })
    }

    /// kernc's time over its peer's. `all` has the OpenCL twin of a CUDA program.
    pub fn compare(&self, code: Code, program: &Program, all: &[Program]) -> Result<Ratio> {
        let (ours, theirs) = match code {
            Code::Gpu => {
                let ours = self.kernc_kernels(program, "cuda")?;
                let mut nvcc = Command::new(self.compilers.nvcc.as_ref().context("found no nvcc")?);
                nvcc.args(["-O3", "-arch=native", "-Xlinker", "--wrap=cudaLaunchKernel"]);
                let executable = self.build(nvcc.arg(probe("cuda.cu")), program)?;
                (ours, self.kernel_time(&mut Command::new(executable), program)?)
            }
            Code::Spirv(name) => {
                let mut application = self.application(program, driver(name)?)?;
                let theirs = self.kernel_time(&mut application, program)?;
                self.compile_recorded_sources(program)?;
                (self.rerun_kernels(&mut application)?, theirs)
            }
            Code::CpuDevice => {
                let is_twin = |it: &&Program| it.name == program.name && it.dialect == Dialect::OpenCl;
                let twin = all.iter().find(is_twin).context("no OpenCL program has its name")?;
                let theirs = self.kernel_time(&mut self.application(twin, driver("pocl")?)?, twin)?;
                (self.kernc_kernels(program, "cpu")?, theirs)
            }
            Code::Host => {
                let time = |compiler: &mut Command| {
                    let mut command = Command::new(self.build(compiler, program)?);
                    self.compilers.repeat(command.current_dir(&program.folder).args(&program.args))
                };
                // Unlike `g++`, `gcc` takes each file's language from its name.
                let mut gcc = Command::new("gcc");
                gcc.args(["-O2", "-Wl,--no-as-needed", "-lstdc++", "-lm"]);
                (time(&mut self.kernc())?.time, time(&mut gcc)?.time)
            }
        };
        Ok(Ratio::of_times(ours, theirs))
    }

    /// From a program's start to the end of its first kernel: the CPU device over PoCL.
    pub fn first_kernel(&self) -> Result<Ratio> {
        let (cuda, opencl) = (self.path("first-cuda"), self.path("first-opencl"));
        self.compilers.run(self.kernc().arg(probe("first.cu")).arg("-o").arg(&cuda))?;
        self.compilers.run(self.kernc().arg(probe("first.c")).args([OPENCL, "-o"]).arg(&opencl))?;
        let mut pocl = driver("pocl")?.command(&opencl);
        // This fills its cache.
        self.compilers.run(&mut pocl)?;
        let ours = self.compilers.repeat(Command::new(cuda).env("KERNC_DEVICE", "cpu"))?;
        Ok(Ratio::of_times(ours.time, self.compilers.repeat(&mut pocl)?.time))
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn kernc(&self) -> Command {
        let mut command = Command::new(&self.compilers.kernc);
        command.arg("-O2");
        command
    }

    fn build(&self, compiler: &mut Command, program: &Program) -> Result<PathBuf> {
        let executable = self.path("program");
        self.compilers
            .run(compiler.current_dir(&program.folder).args(&program.build).arg("-o").arg(&executable))?;
        Ok(executable)
    }

    fn kernc_kernels(&self, program: &Program, device: &str) -> Result<Duration> {
        let executable =
            self.build(self.kernc().arg("-Wl,--wrap=__kernc_launch").arg(probe("cuda.cu")), program)?;
        self.kernel_time(Command::new(executable).env("KERNC_DEVICE", device), program)
    }

    fn application(&self, program: &Program, driver: &Driver) -> Result<Command> {
        let library = self.path("probe.so");
        self.compilers
            .run(self.kernc().arg(probe("opencl.c")).args(["-shared", OPENCL, "-o"]).arg(&library))?;
        let mut command = driver.command(&self.build(self.kernc().arg(OPENCL), program)?);
        command.env("LD_PRELOAD", library);
        Ok(command)
    }

    fn compile_recorded_sources(&self, program: &Program) -> Result<()> {
        for source in tools::files(self.folder.path(), &["cl"]) {
            let options = fs::read_to_string(source.with_extension("options"))?;
            let mut kernc = self.kernc();
            kernc.current_dir(&program.folder).arg("-I.").args(options.split_whitespace()).arg(&source);
            self.compilers.run(kernc.arg("-o").arg(source.with_extension("spv")))?;
        }
        Ok(())
    }

    fn kernel_time(&self, command: &mut Command, program: &Program) -> Result<Duration> {
        command.current_dir(&program.folder).args(&program.args).env("PROBE_FOLDER", self.folder.path());
        self.rerun_kernels(command)
    }

    fn rerun_kernels(&self, command: &mut Command) -> Result<Duration> {
        let report = self.path("nanoseconds");
        let times = self.compilers.sample(|| {
            fs::write(&report, "0")?;
            self.compilers.run(command)?;
            let nanoseconds = fs::read_to_string(&report)?.parse()?;
            ensure!(nanoseconds > 0, "it ran no kernel");
            Ok(Duration::from_nanos(nanoseconds))
        })?;
        Ok(super::median(times))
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
