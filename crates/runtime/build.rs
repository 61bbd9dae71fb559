//! Compiles this crate's source again, optimized and with its C functions, into the archive that
//! programs link.
//!
//! rustc's own archive is some 8 MB of debug information and of helpers that libgcc also has. This one
//! holds only the object that link-time optimization leaves and `forwarding.s`, and exports only the
//! CUDA names, so it links quickly and cannot clash with a program's other Rust libraries. The programs
//! that it runs come with the linker that Rust needs anyway.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs};

/// Set to 0, it saves two thirds of this script's time, for builds whose programs need no speed.
const OPT_LEVEL: &str = "KERNC_RUNTIME_OPT_LEVEL";

fn main() {
    println!("cargo::rerun-if-changed=src");
    println!("cargo::rerun-if-env-changed={OPT_LEVEL}");
    println!("cargo::rustc-check-cfg=cfg(archive)");

    run(Command::new(variable("RUSTC"))
        .arg(format!("{}/src/lib.rs", variable("CARGO_MANIFEST_DIR")))
        .arg(format!("--remap-path-prefix={}=kernc-runtime", variable("CARGO_MANIFEST_DIR")))
        .arg(format!("--target={}", variable("TARGET")))
        .args(["--edition=2024", "--crate-name=kernc_runtime", "--crate-type=staticlib", "--cfg=archive"])
        // Every link copies all of it, and none of it is a kernel's inner loop.
        .arg(format!("-Copt-level={}", env::var(OPT_LEVEL).unwrap_or("s".into())))
        .args(["-Cpanic=abort", "-Clto=fat", "-Ccodegen-units=1"])
        // Without `link`, rustc leaves std out of the object.
        .arg("--emit=link=unused.a,obj=runtime.o"));
    run(Command::new("objcopy")
        .args(["--strip-debug", "--wildcard"])
        .args([".llvmbc", ".llvmcmd", ".group"].map(|section| format!("--remove-section={section}")))
        .args(
            ["cuda*", "cu[A-Z]*", "__cuda*", "__kernc_*", "kernc_choose_copy"]
                .map(|names| format!("--keep-global-symbol={names}")),
        )
        .arg("runtime.o"));
    forward_exports();
    run(Command::new("ar").args(["crsD", "libkernc_runtime.a", "runtime.o", "forwarding.o"]));
}

/// Renames each exported function, and gives its name to a jump in `forwarding.o`.
fn forward_exports() {
    let symbols = run(Command::new("nm").args(["-gP", "--defined-only", "runtime.o"]).env("LC_ALL", "C"));
    let mut names = Vec::new();
    for line in symbols.lines() {
        let (name, _) =
            line.split_once(" T ").unwrap_or_else(|| panic!("only functions can be exported: {line}"));
        names.extend((name != "kernc_choose_copy").then_some(name));
    }
    let renamings = names.iter().map(|name| format!("--redefine-sym={name}={name}.own"));
    run(Command::new("objcopy").args(renamings).arg("runtime.o"));

    let mut text = include_str!("forwarding.s").to_owned();
    text.extend(names.iter().enumerate().map(|(index, name)| format!("forward {name}, {index}\n")));
    fs::write(Path::new(&variable("OUT_DIR")).join("forwarding.s"), text).expect("OUT_DIR is writable");
    let mut hasher = DefaultHasher::new();
    (variable("CARGO_PKG_VERSION"), &names).hash(&mut hasher);
    let version = format!("VERSION={}", hasher.finish() as u32);
    run(Command::new("as").args(["--defsym", &version, "forwarding.s", "-o", "forwarding.o"]));
}

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_else(|error| panic!("cargo's {name}: {error}"))
}

/// Gives what it prints.
fn run(command: &mut Command) -> String {
    match command.current_dir(variable("OUT_DIR")).stderr(Stdio::inherit()).output() {
        Ok(output) if output.status.success() => String::from_utf8_lossy(&output.stdout).into(),
        Ok(_) => panic!("{command:?} failed"),
        Err(error) => panic!("cannot run {:?}: {error}; is binutils installed?", command.get_program()),
    }
}
