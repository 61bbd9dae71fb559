//! Finds kernc and its peers, and times their commands.

use std::fs::{self, File};
use std::mem::MaybeUninit;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};

use super::median;
use crate::tools::{self, extension, on_path, variable};

/// A command is not repeated once it has taken this long in all.
const ENOUGH: Duration = Duration::from_millis(1500);

/// A virtual architecture makes nvcc stop at PTX.
const NVCC_FLAGS: &[&str] = &["-gencode", "arch=compute_75,code=compute_75"];
const CLANG_CUDA_FLAGS: &[&str] = &["--cuda-gpu-arch=sm_75"];
const CLANG_OPENCL_FLAGS: &[&str] = &["--target=spirv64"];

pub struct Cost {
    pub time: Duration,
    /// The peak of its largest process.
    pub bytes: u64,
}

impl Cost {
    fn median(costs: Vec<Self>) -> Self {
        let (times, sizes) = costs.iter().map(|cost| (cost.time, cost.bytes)).unzip();
        Self { time: median(times), bytes: median(sizes) }
    }
}

pub struct Peers {
    pub fastest: Duration,
    /// What the fastest wrote.
    object: PathBuf,
    pub clang_bytes: Option<u64>,
}

pub struct Compilers {
    pub kernc: PathBuf,
    pub nvcc: Option<PathBuf>,
    clang: Option<PathBuf>,
    toolkit: Option<PathBuf>,
    scratch: PathBuf,
    pub runs: usize,
}

impl Compilers {
    pub fn find(scratch: &Path, runs: usize) -> Result<Self> {
        let compilers = Self {
            kernc: tools::kernc("release")?,
            nvcc: variable("NVCC").or_else(|| on_path("nvcc")),
            clang: variable("CLANG").or_else(|| on_path("clang-22")).or_else(|| on_path("clang")),
            toolkit: variable("CUDA_ROOT"),
            scratch: scratch.into(),
            runs,
        };
        // This brings the peers into memory, so that the first file does not pay for it.
        let empty = scratch.join("empty.cu");
        fs::write(&empty, "")?;
        _ = compilers.peers(&empty);
        Ok(compilers)
    }

    /// What the figures depend on.
    pub fn print_setup(&self) {
        let cpus = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
        let model = cpus.lines().find_map(|line| line.strip_prefix("model name")?.split_once(": "));
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let (model, runs) = (model.map_or("an unknown processor", |(_, name)| name), self.runs);
        println!("Medians of up to {runs} runs on {cores} cores of {model}.\n");
        println!("| peer | version |\n| --- | --- |");
        for (name, program, flags) in [
            ("nvcc", &self.nvcc, NVCC_FLAGS),
            ("clang", &self.clang, CLANG_CUDA_FLAGS),
            ("clang", &self.clang, CLANG_OPENCL_FLAGS),
        ] {
            let version = program.as_deref().and_then(version).unwrap_or("not found".into());
            println!("| `{name} {} -O2 -c` | {version} |", flags.join(" "));
        }
        println!();
    }

    pub fn kernc(&self, source: &Path) -> Result<Cost> {
        self.repeat(&mut self.kernc_command(source, &[])).context("kernc")
    }

    /// Two sources, each with its flags. They take turns, so that a change in the machine's pace reaches both.
    pub fn kernc_in_turns(&self, jobs: [(&Path, &[&str]); 2]) -> Result<[Cost; 2]> {
        let [mut first, mut second] = jobs.map(|(source, flags)| self.kernc_command(source, flags));
        let turn = |_| Ok((self.run(&mut first)?, self.run(&mut second)?));
        let costs: (Vec<_>, Vec<_>) = (0..self.runs).map(turn).collect::<Result<_>>().context("kernc")?;
        Ok([costs.0, costs.1].map(Cost::median))
    }

    fn kernc_command(&self, source: &Path, flags: &[&str]) -> Command {
        compile(&self.kernc, flags, source, &self.scratch.join("kernc.o"))
    }

    pub fn clang_cuda_flags(&self) -> Vec<String> {
        let toolkit = self.toolkit.as_ref().map(|dir| format!("--cuda-path={}", dir.display()));
        CLANG_CUDA_FLAGS.iter().map(|&flag| flag.to_owned()).chain(toolkit).collect()
    }

    /// Fails if neither compiles the file.
    pub fn peers(&self, source: &Path) -> Result<Peers> {
        let is_cuda = extension(source) == "cu";
        let run = |name: &str, program: Option<&PathBuf>, flags: &[&str]| {
            let object = self.scratch.join(name).with_extension("o");
            let cost = self.repeat(&mut compile(program.context("not found")?, flags, source, &object))?;
            anyhow::Ok((cost, object))
        };
        let cuda_flags = self.clang_cuda_flags();
        let cuda_flags: Vec<_> = cuda_flags.iter().map(String::as_str).collect();
        let clang = run("clang", self.clang.as_ref(), if is_cuda { &cuda_flags } else { CLANG_OPENCL_FLAGS });
        let nvcc = run("nvcc", self.nvcc.as_ref().filter(|_| is_cuda), NVCC_FLAGS);
        let clang_bytes = clang.as_ref().ok().map(|(cost, _)| cost.bytes);
        let (cost, object) = match (clang, nvcc) {
            (Ok(clang), Ok(nvcc)) => std::cmp::min_by_key(clang, nvcc, |(cost, _)| cost.time),
            (Ok(one), Err(_)) | (Err(_), Ok(one)) => one,
            (Err(error), Err(_)) => return Err(error.context("clang")),
        };
        Ok(Peers { fastest: cost.time, object, clang_bytes })
    }

    /// How long it takes to link the latest object of a peer, if it is a whole program.
    pub fn peer_link(&self, peers: &Peers) -> Option<Duration> {
        let mut command = Command::new(self.clang.as_ref()?);
        command.arg("--driver-mode=g++").arg(&peers.object).arg("-o").arg(self.scratch.join("program"));
        let toolkit = self.toolkit.as_deref().unwrap_or(Path::new("/usr/local/cuda"));
        for folder in ["lib", "lib64"] {
            command.arg("-L").arg(toolkit.join(folder));
        }
        self.repeat(command.args(["-lcudart_static", "-ldl", "-lrt", "-pthread"])).ok().map(|cost| cost.time)
    }

    fn repeat(&self, command: &mut Command) -> Result<Cost> {
        let (start, mut costs) = (Instant::now(), Vec::new());
        while costs.is_empty() || (costs.len() < self.runs && start.elapsed() < ENOUGH) {
            costs.push(self.run(command)?);
        }
        Ok(Cost::median(costs))
    }

    pub fn run(&self, command: &mut Command) -> Result<Cost> {
        let log = self.scratch.join("messages");
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(File::create(&log)?);
        let (mut status, mut usage) = (0, MaybeUninit::<libc::rusage>::zeroed());
        let start = Instant::now();
        let child = command.spawn()?.id() as libc::pid_t;
        // SAFETY: both pointers are to locals, and all zeros is a valid `rusage`.
        let (waited, usage) =
            unsafe { (libc::wait4(child, &mut status, 0, usage.as_mut_ptr()), usage.assume_init()) };
        let time = start.elapsed();
        ensure!(waited == child, std::io::Error::last_os_error());
        if status != 0 {
            let messages = String::from_utf8_lossy(&fs::read(log)?).into_owned();
            bail!("{}", messages.lines().find(|line| line.contains("error")).unwrap_or("it failed"));
        }
        Ok(Cost { time, bytes: usage.ru_maxrss as u64 * 1024 })
    }
}

fn compile(compiler: &Path, flags: &[&str], source: &Path, object: &Path) -> Command {
    let mut command = Command::new(compiler);
    command.args(flags).args(["-O2", "-c"]).arg(source).arg("-o").arg(object);
    command
}

/// The first line of `--version` that has a dotted number.
fn version(program: &Path) -> Option<String> {
    let text = String::from_utf8(Command::new(program).arg("--version").output().ok()?.stdout).ok()?;
    let is_dotted = |bytes: &[u8]| matches!(bytes, [b'0'..=b'9', b'.', b'0'..=b'9']);
    text.lines().find(|line| line.as_bytes().windows(3).any(is_dotted)).map(String::from)
}
