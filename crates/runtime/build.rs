//! Compiles this crate's source again, optimized and with its C functions, into the archive that
//! programs link.
//!
//! rustc's own archive is some 8 MB of debug information and of helpers that libgcc also has. This one
//! holds only the object that link-time optimization leaves, and exports only the CUDA names, so it
//! links quickly and cannot clash with a program's other Rust libraries. `objcopy` and `ar` come with
//! the linker that Rust needs anyway.

use std::env;
use std::process::Command;

fn main() {
    println!("cargo::rerun-if-changed=src");
    println!("cargo::rustc-check-cfg=cfg(archive)");

    run(Command::new(variable("RUSTC"))
        .arg(format!("{}/src/lib.rs", variable("CARGO_MANIFEST_DIR")))
        .arg(format!("--remap-path-prefix={}=kernc-runtime", variable("CARGO_MANIFEST_DIR")))
        .arg(format!("--target={}", variable("TARGET")))
        .args(["--edition=2024", "--crate-name=kernc_runtime", "--crate-type=staticlib", "--cfg=archive"])
        // Every link copies all of it, and none of it is a kernel's inner loop.
        .args(["-Copt-level=s", "-Cpanic=abort", "-Clto=fat", "-Ccodegen-units=1"])
        // Without `link`, rustc leaves std out of the object.
        .arg("--emit=link=unused.a,obj=runtime.o"));
    run(Command::new("objcopy")
        .args(["--strip-debug", "--wildcard"])
        .args([".llvmbc", ".llvmcmd", ".group"].map(|section| format!("--remove-section={section}")))
        .args(
            ["cuda*", "cu[A-Z]*", "__cuda*", "__kernc_*"]
                .map(|names| format!("--keep-global-symbol={names}")),
        )
        .arg("runtime.o"));
    run(Command::new("ar").args(["crsD", "libkernc_runtime.a", "runtime.o"]));
}

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_else(|error| panic!("cargo's {name}: {error}"))
}

fn run(command: &mut Command) {
    match command.current_dir(variable("OUT_DIR")).status() {
        Ok(status) => assert!(status.success(), "{command:?} failed"),
        Err(error) => panic!("cannot run {:?}: {error}", command.get_program()),
    }
}
