//! `kernc toolkit`: writes a folder that build systems take for a CUDA toolkit.
//!
//! It has a copy of the compiler, so that it stays of one version with its libraries.

use std::fs;
use std::path::Path;

use crate::args::Invocation;
use crate::output::{self, Mode, symlink};

/// Each compiler has its own of these, and the host's compiler has the toolkit's on its search path.
const COMPILER_HEADERS: [&str; 7] = ["bits/", "float.h", "iso646.h", "limits.h", "omp.h", "opencl-c", "std"];

/// The shared runtime is a linker script for the static one, of which a process uses one copy anyway. CMake
/// would give programs no run path to a real one, and by its name they could load NVIDIA's instead.
const SHARED_RUNTIME: &[u8] = b"INPUT(libcudart_static.a AS_NEEDED(-lpthread -ldl -lm))\n";

/// A header that no other toolkit has.
const OWN_HEADER: &str = "kernc/allocation.h";

/// Whether this is the `include` folder of one that kernc wrote.
pub fn is_include_dir(dir: &Path) -> bool {
    dir.join(OWN_HEADER).exists()
}

/// Gives what to tell the user.
pub fn write(invocation: &Invocation) -> Result<String, String> {
    let root = invocation.files().next().expect("the command takes one folder");
    let [bin, include, lib] = ["bin", "include", "lib64"].map(|name| root.join(name));
    let is_wanted = |name: &str| !COMPILER_HEADERS.iter().any(|start| name.starts_with(start));
    let mut headers: Vec<_> = kernc_headers::ALL.iter().filter(|(name, _)| is_wanted(name)).collect();
    let libraries = [
        ("libcudart_static.a", kernc_runtime::ARCHIVE),
        // What device code needs of a runtime is compiled into it.
        ("libcudadevrt.a", &kernc_link::write_archive(&[])?),
        ("libcudart.so", SHARED_RUNTIME),
        ("libcuda.so", SHARED_RUNTIME),
    ];
    // It goes first, so that an interrupted run leaves a folder that is known as kernc's.
    headers.sort_by_key(|(name, _)| *name != OWN_HEADER);
    let files: Vec<_> = (headers.into_iter().map(|&(name, text)| (include.join(name), text)))
        .chain(libraries.map(|(name, bytes)| (lib.join(name), bytes)))
        .collect();
    let nvcc = bin.join("nvcc");
    if !is_include_dir(&include)
        && let Some(taken) = files.iter().map(|(path, _)| path).chain([&nvcc]).find(|path| path.exists())
    {
        return Err(format!(
            "'{}' is no part of a toolkit that kernc wrote; choose a new folder",
            taken.display()
        ));
    }
    // CMake stops without the one, and Meson looks in the other.
    let (libdevice, target) = (root.join("nvvm/libdevice"), root.join("targets/x86_64-linux"));
    [&bin, &include, &lib, &libdevice, &target].into_iter().try_for_each(|dir| create(dir))?;
    symlink("../../include", &target.join("include"))?;
    symlink("../../lib64", &target.join("lib"))?;
    for (path, bytes) in &files {
        path.parent().map_or(Ok(()), create)?;
        output::write(path, bytes, Mode::Data)?;
    }

    let compiler =
        fs::read("/proc/self/exe").map_err(|error| format!("cannot read this program: {error}"))?;
    output::write(&bin.join("kernc"), &compiler, Mode::Program)?;
    symlink("kernc", &nvcc)?;
    let nvcc = bin.canonicalize().unwrap_or(bin).join("nvcc");
    Ok(format!("Wrote a toolkit. For CMake, set CUDACXX to {}, or put its folder on PATH.\n", nvcc.display()))
}

fn create(dir: &Path) -> Result<(), String> {
    fs::create_dir_all(dir).map_err(|error| output::cannot_write(dir, &error))
}
