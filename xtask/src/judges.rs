//! The outside programs that judge kernc's output. Each is found, or installed, when first needed.

use std::fmt;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};

use crate::root;
use crate::tools::{on_path, variable};

/// A judge that is not here, and why.
#[derive(Clone, Debug)]
pub struct Missing(String);

impl fmt::Display for Missing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Missing {}

type Judge<T> = LazyLock<Result<T, Missing>>;

pub static GCC: Judge<PathBuf> =
    LazyLock::new(|| on_path("g++").ok_or(Missing("g++: it is not on PATH".into())));

pub static CSMITH: Judge<PathBuf> = LazyLock::new(|| {
    let has_headers = |program: &PathBuf| {
        program.canonicalize().is_ok_and(|program| program.with_file_name("../include/csmith").is_dir())
    };
    on_path("csmith")
        .filter(has_headers)
        .ok_or(Missing("csmith: it is not on PATH, or has no headers".into()))
});

pub static SPIRV_VAL: Judge<PathBuf> = LazyLock::new(|| {
    let known = variable("SPIRV_VAL").or_else(|| on_path("spirv-val"));
    known.map_or_else(|| install("spirv-tools", "bin/spirv-val", "SPIRV_VAL"), Ok)
});

/// A later one knows no architecture before `sm_75`.
pub static PTXAS: Judge<PathBuf> = LazyLock::new(|| {
    variable("PTXAS").map_or_else(|| install("cuda-nvcc-tools=12.9", "bin/ptxas", "PTXAS"), Ok)
});

pub static CMAKE: Judge<PathBuf> = LazyLock::new(|| program("cmake", "CMAKE"));
pub static NINJA: Judge<PathBuf> = LazyLock::new(|| program("ninja", "NINJA"));
pub static CCACHE: Judge<PathBuf> = LazyLock::new(|| program("ccache", "CCACHE"));
pub static SCCACHE: Judge<PathBuf> = LazyLock::new(|| program("sccache", "SCCACHE"));

static POCL: Judge<Driver> = LazyLock::new(|| {
    let vendors = vendors("pocl-cpu", "POCL_VENDORS")?;
    Ok(Driver { libraries: libraries_beside(&vendors), vendors })
});

static INTEL: Judge<Driver> = LazyLock::new(|| {
    let vendors = vendors("intel-opencl-rt", "INTEL_VENDORS")?;
    Ok(Driver { libraries: variable("INTEL_LIBS").unwrap_or(libraries_beside(&vendors)), vendors })
});

pub static DRIVERS: [(&str, &Judge<Driver>); 2] = [("pocl", &POCL), ("intel", &INTEL)];

/// An OpenCL driver that runs SPIR-V on the CPU.
#[derive(Clone)]
pub struct Driver {
    vendors: PathBuf,
    /// Its own loader and libstdc++. A C++ program would load the system's first, which may be too old.
    libraries: PathBuf,
}

impl Driver {
    /// A command that sees this driver alone.
    pub fn command(&self, program: &Path) -> Command {
        let mut command = Command::new(program);
        self.select(&mut command);
        command
    }

    pub fn select(&self, command: &mut Command) {
        command
            .env("KERNC_DEVICE", "opencl")
            .env("OCL_ICD_VENDORS", &self.vendors)
            .env_remove("OCL_ICD_FILENAMES");
        command.env("LD_LIBRARY_PATH", &self.libraries);
    }
}

/// How the crates' own tests find the judges.
pub fn variables() -> Vec<(&'static str, PathBuf)> {
    let all = [
        ("SPIRV_VAL", SPIRV_VAL.clone().ok()),
        ("NVIM_BIN", program("nvim", "NVIM_BIN").ok()),
        ("POCL_VENDORS", POCL.clone().ok().map(|driver| driver.vendors)),
        ("INTEL_VENDORS", INTEL.clone().ok().map(|driver| driver.vendors)),
        ("INTEL_LIBS", INTEL.clone().ok().map(|driver| driver.libraries)),
    ];
    all.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
}

/// The one on `PATH` is passed over, since distributions' are often too old.
fn program(name: &str, setting: &str) -> Result<PathBuf, Missing> {
    variable(setting).map_or_else(|| install(name, &format!("bin/{name}"), setting), Ok)
}

fn vendors(package: &str, setting: &str) -> Result<PathBuf, Missing> {
    variable(setting).map_or_else(|| install(package, "etc/OpenCL/vendors", setting), Ok)
}

fn libraries_beside(vendors: &Path) -> PathBuf {
    vendors.join("../../../lib")
}

/// The path of `part` of a conda-forge package. `setting` is the variable that would replace it.
fn install(package: &str, part: &str, setting: &str) -> Result<PathBuf, Missing> {
    let cache = variable("XDG_CACHE_HOME").or(variable("HOME").map(|home| home.join(".cache")));
    let prefix =
        cache.map_or(root().join("target"), |cache| cache.join("kernc")).join("judges").join(package);
    match create_environment(package, &prefix) {
        Ok(()) => Ok(prefix.join(part)),
        Err(error) => Err(Missing(format!("{package}: {error:#}, and {setting} is not set"))),
    }
}

fn create_environment(package: &str, prefix: &Path) -> Result<()> {
    fs::create_dir_all(prefix.parent().expect("it is inside the cache"))?;
    let lock = File::create(prefix.with_extension("lock"))?;
    lock.lock()?;
    let stamp = prefix.join(".complete");
    if stamp.exists() {
        return Ok(());
    }
    let micromamba = on_path("micromamba").context("micromamba, which would install it, is not on PATH")?;
    eprintln!("installing {package} into {}", prefix.display());
    // An interrupted installation starts over.
    if prefix.exists() {
        fs::remove_dir_all(prefix)?;
    }
    let mut command = Command::new(micromamba);
    command.args(["create", "--yes", "--quiet", "--channel", "conda-forge", package, "--prefix"]).arg(prefix);
    ensure!(command.status()?.success(), "micromamba could not install it");
    Ok(fs::write(stamp, "")?)
}
