//! What kernc says and assumes when it is called as `nvcc`, in the forms that CMake and sccache parse.

use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};

use kernc_link::Toolchain;

use crate::args::{Invocation, Product};
use crate::toolkit;

/// The CUDA release that kernc stands in for, as its predefined macros say too.
const MAJOR: u32 = 12;
const MINOR: u32 = 9;

fn is_named_nvcc(path: impl AsRef<Path>) -> bool {
    path.as_ref().file_name().is_some_and(|name| name == "nvcc")
}

pub fn is_the_name() -> bool {
    std::env::args_os().next().is_some_and(is_named_nvcc)
}

pub fn version() -> String {
    format!(
        "nvcc: kernc {} Cuda compiler driver\nCuda compilation tools, release {MAJOR}.{MINOR}, V{MAJOR}.{MINOR}.0\n",
        env!("CARGO_PKG_VERSION")
    )
}

/// The flags that go before the user's.
pub fn implied_flags() -> Vec<OsString> {
    let mut flags = Vec::new();
    // By these, in a C file, sccache knows to ask for `--dryrun`, and then asks the same of the program in
    // the answer. So that must have another name.
    if !std::env::current_exe().is_ok_and(is_named_nvcc) {
        let parts = [("MAJOR", MAJOR), ("MINOR", MINOR), ("BUILD", 0)];
        flags.push("-D__NVCC__".into());
        flags.extend(parts.map(|(part, number)| format!("-D__CUDACC_VER_{part}__={number}").into()));
    }
    // Objects must suit the C++ library of the compiler that links them.
    let search_path = std::env::var_os("PATH").unwrap_or_default();
    if std::env::split_paths(&search_path).any(|dir| dir.join("g++").is_file()) {
        flags.push("-ccbin=g++".into());
    }
    flags
}

/// The toolkit that this program is part of.
fn root() -> Option<PathBuf> {
    let root = std::env::current_exe().ok()?.ancestors().nth(2)?.to_owned();
    toolkit::is_include_dir(&root.join("include")).then_some(root)
}

fn quote(word: &str) -> String {
    shlex::try_quote(word).expect("an argument has no NUL").into()
}

fn folder_flag(flag: &str, dir: PathBuf) -> String {
    quote(&format!("{flag}{}", dir.display()))
}

fn show(line: &str) {
    _ = writeln!(std::io::stderr(), "#$ {line}");
}

/// CMake asks for these with a file that does not exist, so they come before the command line is read.
pub fn show_folders() {
    if !std::env::args_os().any(|arg| ["-v", "--verbose", "-dryrun", "--dryrun"].iter().any(|it| arg == *it))
    {
        return;
    }
    // sccache looks here for the programs of the steps.
    show(&format!("PATH={}", std::env::var("PATH").unwrap_or_default()));
    let Some(root) = root() else {
        _ = writeln!(
            std::io::stderr(),
            "kernc: note: this nvcc is in no toolkit; 'kernc toolkit DIR' writes one"
        );
        return;
    };
    show(&format!("TOP={}", root.display()));
    show(&format!("INCLUDES={}", folder_flag("-I", root.join("include"))));
    show(&format!("LIBRARIES={}", folder_flag("-L", root.join("lib64"))));
}

/// For `-v` and `--dryrun`: the one step that kernc takes, and how another linker would do its part.
pub fn show_steps(invocation: &Invocation) -> Result<(), String> {
    let program = std::env::current_exe().map_err(|error| format!("cannot find this program: {error}"))?;
    let words = [program.display().to_string()].into_iter().chain(invocation.step());
    let step = words.map(|word| quote(&word)).collect::<Vec<_>>().join(" ");
    if invocation.is_dry_run && step.contains('\n') {
        return Err("'--dryrun' cannot show an argument that has a line break".into());
    }
    show(&step);
    let links = invocation.emit.is_none() && invocation.product == Product::Linked;
    if let Some(root) = root().filter(|_| links && is_the_name()) {
        let linker = match &invocation.toolchain {
            Toolchain::Compiler(dir) if dir.is_dir() => dir.join("g++"),
            Toolchain::Compiler(name) => name.clone(),
            _ => "g++".into(),
        };
        let (linker, folder) = (quote(&linker.to_string_lossy()), folder_flag("-L", root.join("lib64")));
        show(&format!(
            "ARCH=-arch compute_{}",
            invocation.options(kernc_source::Language::Cuda).cuda_arch / 10
        ));
        show(&format!("{linker} OBJECTS {folder} -lcudadevrt -lcudart_static -lrt -lpthread -ldl -lstdc++"));
    }
    Ok(())
}
