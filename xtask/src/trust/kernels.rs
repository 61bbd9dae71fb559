//! Random kernels, which must compute what GCC's build of them does, however kernc compiles them and wherever they run.
//!
//! A round has several programs, which share each run of a compiler. All run on the CPU device in two builds and on
//! the simulated GPU. An OpenCL driver takes longer over one than all of that, so each driver gets only some.

mod generator;
mod hosts;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use self::generator::{Limits, Program};
pub use self::hosts::Hosts;
use self::hosts::{Device, support};
use super::Subject;
use crate::judges::{DRIVERS, GCC, SPIRV_VAL};
use crate::process::{compare, succeed};
use crate::test::ptx;

const PROGRAMS: usize = 10;
/// The program that is OpenCL C too.
const PORTABLE: usize = PROGRAMS - 1;
/// The flags that leave a kernel without lanes.
const SCALAR_BUILDS: [&str; 4] = ["-O0", "-G", "-O0", "--sanitize"];
const OPENCL_LEVELS: [&str; 3] = ["-O2", "-O0", "-O2"];
/// It judges one round in so many.
const ROUNDS_FOR_PTXAS: u64 = 19;

pub fn run(subject: &Subject, seed: u64) -> Result<()> {
    let (dir, scalar) = (TempDir::new()?, in_turn(&SCALAR_BUILDS, seed));
    let (mut programs, mut all) = (Vec::new(), String::from("#include \"device.h\"\n"));
    for index in 0..PROGRAMS {
        let limits = Limits { is_portable: index == PORTABLE, is_sanitized: scalar == "--sanitize" };
        let program =
            generator::generate(seed.wrapping_mul(PROGRAMS as u64).wrapping_add(index as u64), limits);
        fs::write(dir.path().join(format!("{index}.cu")), &program.text)?;
        all += &format!(
            "#define test test{index}\nnamespace p{index} {{\n#include \"{index}.cu\"\n}}\n#undef test\n"
        );
        programs.push(program);
    }
    fs::write(dir.path().join("all.cu"), all)?;
    let mut round = Round { subject, dir: dir.path(), programs, expected: Vec::new() };
    round.check(seed).with_context(|| format!("in {}", dir.keep().display()))
}

fn in_turn<T: Copy>(choices: &[T], turn: u64) -> T {
    choices[(turn % choices.len() as u64) as usize]
}

struct Round<'r> {
    subject: &'r Subject,
    dir: &'r Path,
    programs: Vec<Program>,
    /// What each program gives when GCC compiles it.
    expected: Vec<String>,
}

impl Round<'_> {
    fn check(&mut self, seed: u64) -> Result<()> {
        let flags = ["-xc++", "-shared", "-fPIC", "-nostdlib", "-pipe", "-ffp-contract=off", "all.cu"];
        let library = self.compile(&GCC.clone()?, &flags, "reference.so")?;
        self.expected =
            (0..PROGRAMS).map(|it| self.results(it, Device::Reference, &library)).collect::<Result<_>>()?;

        let flag = in_turn(&SCALAR_BUILDS, seed);
        let scalar = self.build(&["-fatbin", flag, "all.cu"], "scalar.fatbin")?;
        let architecture = in_turn(&["-arch=sm_75", "-arch=sm_90"], seed / 4);
        let optimized = self.build(&["-fatbin", "-O2", architecture, "all.cu"], "optimized.fatbin")?;
        let bytes = fs::read(&optimized)?;
        let symbols = String::from_utf8_lossy(&bytes);
        for index in 0..PROGRAMS {
            let lanes =
                if symbols.contains(&format!("test{index}.device.lanes")) { "with" } else { "without" };
            self.run(index, Device::Cpu, &scalar, &format!("the CPU device, {flag}"))?;
            self.run(index, Device::Cpu, &optimized, &format!("the CPU device, -O2 {lanes} lanes"))?;
            self.run(index, Device::Simulator, &optimized, "the simulated GPU")?;
        }
        let embedded = spirv_within(&bytes);
        ensure!(embedded.len() == PROGRAMS, "{} kernels have SPIR-V", embedded.len());
        for (index, module) in embedded.into_iter().enumerate() {
            let path = self.dir.join(format!("embedded{index}.spv"));
            fs::write(&path, module)?;
            self.validate(&path)?;
        }
        if seed.is_multiple_of(ROUNDS_FOR_PTXAS) {
            ptx::assemble_all(&optimized)?;
            self.subject.count("programs passed ptxas", PROGRAMS);
        }
        for (index, (name, _)) in DRIVERS.iter().enumerate() {
            self.run(index, Device::Driver(index), &optimized, &format!("{name}, as CUDA"))?;
        }
        self.check_opencl_c(seed)
    }

    fn check_opencl_c(&self, seed: u64) -> Result<()> {
        let (level, driver) = (in_turn(&OPENCL_LEVELS, seed), (seed % DRIVERS.len() as u64) as usize);
        let (name, source) = (format!("-Dtest=test{PORTABLE}"), format!("{PORTABLE}.cu"));
        let module = self.build(&["-x", "cl", "-cl-std=CL2.0", level, &name, &source], "opencl.spv")?;
        self.validate(&module)?;
        self.run(
            PORTABLE,
            Device::BareDriver(driver),
            &module,
            &format!("{}, as OpenCL C {level}", DRIVERS[driver].0),
        )
    }

    fn compile(&self, compiler: &Path, args: &[&str], output: &str) -> Result<PathBuf> {
        let mut command = Command::new(compiler);
        command.current_dir(self.dir).env("KERNC_VERIFY", "1").arg("-I").arg(support());
        succeed(command.args(args).args(["-w", "-o", output]))?;
        Ok(self.dir.join(output))
    }

    /// Rounds run side by side, so one thread is enough.
    fn build(&self, args: &[&str], output: &str) -> Result<PathBuf> {
        self.compile(&self.subject.kernc, &[args, &["-fmad=false", "-j1"]].concat(), output)
    }

    fn validate(&self, module: &Path) -> Result<()> {
        succeed(Command::new(SPIRV_VAL.clone()?).arg(module))?;
        self.subject.count("modules passed spirv-val", 1);
        Ok(())
    }

    fn results(&self, index: usize, device: Device, module: &Path) -> Result<String> {
        let request = format!("{} test{index} {}", self.programs[index].shapes, module.display());
        self.subject.hosts.ask(&self.subject.kernc, device, &request)
    }

    fn run(&self, index: usize, device: Device, module: &Path, way: &str) -> Result<()> {
        let results = self.results(index, device, module);
        let compared =
            results.and_then(|results| compare(self.expected[index].as_bytes(), results.as_bytes()));
        compared.with_context(|| format!("{index}.cu on {way}"))?;
        self.subject.count(&format!("programs agreed with GCC on {way}"), 1);
        Ok(())
    }
}

/// The SPIR-V modules in a file. Each ends with a function that no other follows.
fn spirv_within(file: &[u8]) -> Vec<&[u8]> {
    const MAGIC: u32 = 0x0723_0203;
    const HEADER_BYTES: usize = 20;
    const FUNCTION: u32 = 5 << 16 | 54;
    const FUNCTION_END: u32 = 1 << 16 | 56;
    let word = |at: usize| Some(u32::from_le_bytes(*file.get(at..)?.first_chunk()?));
    let module = |start: usize| {
        let mut at = start + HEADER_BYTES;
        while word(at)? != FUNCTION_END || word(at + 4) == Some(FUNCTION) {
            at += 4 * (word(at)? as usize >> 16).max(1);
        }
        Some(&file[start..at + 4])
    };
    (0..file.len()).step_by(4).filter(|&at| word(at) == Some(MAGIC)).filter_map(module).collect()
}
