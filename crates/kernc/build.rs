//! Links the command at a fixed address, as GCC's compilers are: relocating it would be a fifth of
//! its start-up.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-link-arg-bins=-no-pie");
}
