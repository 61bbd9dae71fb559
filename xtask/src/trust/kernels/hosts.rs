//! The programs that run kernels. They outlive a round, since a driver takes longer to start than a round should.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;

use anyhow::{Result, bail};
use tempfile::TempDir;

use crate::judges::{DRIVERS, GCC};
use crate::process::succeed;
use crate::root;
use crate::test::simulator;
use crate::trust::allowance;

/// A host is then replaced, since it keeps something of each module.
const MAX_REQUESTS: usize = 500;

/// What kernc's runtime sets, and the manual asks of other applications.
const DRIVER_SETTINGS: [(&str, &str); 3] = [
    ("POCL_PREGION_VALUE_REMAT", "0"),
    ("POCL_WORK_GROUP_METHOD", "cbs"),
    ("CL_CONFIG_USE_VECTORIZER", "false"),
];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Device {
    /// Coroutines, in code that GCC has compiled.
    Reference,
    Cpu,
    Simulator,
    /// One of [`DRIVERS`], under kernc's runtime.
    Driver(usize),
    /// The same, for a module of OpenCL C.
    BareDriver(usize),
}

pub fn support() -> PathBuf {
    root().join("test_data/support/kernels")
}

#[derive(Default)]
pub struct Hosts {
    idle: Mutex<BTreeMap<Device, Vec<Host>>>,
}

impl Hosts {
    /// `host.h` describes the request and the answer.
    pub fn ask(&self, kernc: &Path, device: Device, request: &str) -> Result<String> {
        let idle = || self.idle.lock().expect("no round panics");
        let known = idle().get_mut(&device).and_then(Vec::pop);
        let mut host = known.map_or_else(|| Host::start(kernc, device), Ok)?;
        let answer = host.ask(request)?;
        if host.requests < MAX_REQUESTS {
            idle().entry(device).or_default().push(host);
        }
        Ok(answer)
    }
}

struct Host {
    child: Child,
    requests: usize,
    dir: TempDir,
}

impl Host {
    fn start(kernc: &Path, device: Device) -> Result<Self> {
        let dir = TempDir::new()?;
        let program = dir.path().join("host");
        let (compiler, args): (_, &[_]) = match device {
            // The kernels' libraries take the threads and the math functions from it.
            Device::Reference => (GCC.clone()?, &["-rdynamic", "-Wl,--no-as-needed", "reference_host.cpp"]),
            Device::BareDriver(_) => (kernc.into(), &["opencl_host.c"]),
            _ => (kernc.into(), &["cuda_host.cu"]),
        };
        succeed(Command::new(compiler).current_dir(support()).args(args).args(["-O1", "-o"]).arg(&program))?;
        let mut command = Command::new(&program);
        match device {
            Device::Reference => {}
            Device::Cpu => _ = command.env("KERNC_DEVICE", "cpu"),
            Device::Simulator => command = simulator::command(&program)?,
            Device::Driver(index) | Device::BareDriver(index) => {
                DRIVERS[index].1.as_ref().map_err(Clone::clone)?.select(&mut command);
                command.env("POCL_CACHE_DIR", dir.path());
            }
        }
        if let Device::BareDriver(_) = device {
            command.envs(DRIVER_SETTINGS);
        }
        // PoCL leaves files in the working folder when it fails.
        command.current_dir(dir.path());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(File::create(dir.path().join("errors"))?);
        let child = command.spawn()?;
        allowance::limit(child.id(), libc::RLIMIT_DATA, allowance::MEMORY_BYTES)?;
        Ok(Self { child, requests: 0, dir })
    }

    fn ask(&mut self, request: &str) -> Result<String> {
        self.requests += 1;
        writeln!(self.child.stdin.as_mut().expect("it is piped"), "{request}")?;
        let mut answer = String::new();
        // Nothing follows the empty line, so the buffer takes nothing from the next answer.
        for line in BufReader::new(self.child.stdout.as_mut().expect("it is piped")).lines() {
            match line?.as_str() {
                "" => return Ok(answer),
                line => answer.extend([line, "\n"]),
            }
        }
        let status = self.child.wait()?;
        bail!("{status}\n{}", String::from_utf8_lossy(&fs::read(self.dir.path().join("errors"))?))
    }
}

impl Drop for Host {
    /// Waiting closes its input, which ends it.
    fn drop(&mut self) {
        _ = self.child.wait();
    }
}
