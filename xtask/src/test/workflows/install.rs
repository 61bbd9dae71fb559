//! Installs kernc from a copy of the sources, removes that copy, and runs a CUDA program.
//!
//! Each install compiles all of kernc's crates again, unoptimized. Their dependencies are not built again:
//! it gets a target folder of links to those of the `quick` profile.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::copy;
use crate::process::succeed;
use crate::{root, tools};

const SOURCES: [&str; 6] = ["Cargo.toml", "Cargo.lock", "README.md", "crates", "examples", "xtask"];

pub fn from_git(_: &Path, dir: &Path) -> Result<()> {
    let repository = tempfile::Builder::new().prefix("kernc-install-").tempdir_in(dir)?;
    copy(root(), &SOURCES, repository.path())?;
    for args in ["init", "add .", "-c user.name=test -c user.email=test@localhost commit -m sources"] {
        let mut git = Command::new("git");
        // In a hook, these would lead to the checkout's own repository.
        git.env_remove("GIT_DIR").env_remove("GIT_INDEX_FILE").env_remove("GIT_WORK_TREE");
        succeed(git.env("GIT_CONFIG_GLOBAL", "/dev/null").args(args.split(' ')).current_dir(&repository))?;
    }
    let installed =
        install(dir, &["--git".into(), format!("file://{}", repository.path().display()), "kernc".into()]);
    // Cargo keeps a clone and a checkout, which it names after the repository.
    let home = tools::variable("CARGO_HOME").or(tools::variable("HOME").map(|home| home.join(".cargo")));
    let (home, name) =
        (home.context("cargo has no home")?, repository.path().file_name().unwrap_or_default());
    let own = format!("{}-", name.to_string_lossy());
    for entry in
        ["git/db", "git/checkouts"].iter().flat_map(|it| home.join(it).read_dir()).flatten().flatten()
    {
        if entry.file_name().to_string_lossy().starts_with(&own) {
            fs::remove_dir_all(entry.path())?;
        }
    }
    repository.close()?;
    installed.and_then(|()| run_a_program(dir))
}

pub fn from_crates(_: &Path, dir: &Path) -> Result<()> {
    let unpacked = dir.join("unpacked");
    let package =
        "package --quiet --workspace --exclude xtask --no-verify --allow-dirty --locked --target-dir";
    succeed(tools::cargo().args(package.split(' ')).arg(&unpacked))?;
    let mut args = Vec::new();
    for name in tools::crate_names()? {
        let stem = format!("{name}-{}", env!("CARGO_PKG_VERSION"));
        succeed(Command::new("tar").args(["-xf", &format!("package/{stem}.crate")]).current_dir(&unpacked))?;
        let path = unpacked.join(stem).display().to_string();
        // The unpacked crates stand in for a registry's.
        let patch = format!("patch.crates-io.{name}.path={}", serde_json::to_string(&path)?);
        args.extend(if name == "kernc" { ["--path".into(), path] } else { ["--config".into(), patch] });
    }
    install(dir, &args)?;
    fs::remove_dir_all(unpacked)?;
    run_a_program(dir)
}

fn install(dir: &Path, source: &[String]) -> Result<()> {
    let target = tempfile::tempdir_in(tools::target_dir())?;
    let quick = target.path().join("quick");
    fs::create_dir(&quick)?;
    let mut link = Command::new("cp");
    succeed(
        link.args(["-al", ".fingerprint", "build", "deps"])
            .arg(quick)
            .current_dir(tools::target_dir().join("quick")),
    )?;
    let mut cargo = tools::cargo();
    cargo.args(["install", "--quiet", "--locked"]).args(source).args(tools::unoptimized()?);
    cargo.arg("--root").arg(dir).arg("--target-dir").arg(target.path());
    cargo.envs([("CARGO_INCREMENTAL", "0"), ("KERNC_RUNTIME_OPT_LEVEL", "0")]);
    // It may take longer than the limit for a test's programs.
    let output = cargo.output()?;
    ensure!(output.status.success(), "{cargo:?}\n{}", String::from_utf8_lossy(&output.stderr));
    Ok(())
}

fn run_a_program(dir: &Path) -> Result<()> {
    copy(&root().join("examples"), &["saxpy.cu"], dir)?;
    let mut kernc = Command::new(dir.join("bin/kernc"));
    let printed = succeed(kernc.args(["run", "saxpy.cu"]).current_dir(dir).env("KERNC_DEVICE", "cpu"))?;
    ensure!(printed.contains("with 0 of"), "the program printed {printed}");
    Ok(())
}
