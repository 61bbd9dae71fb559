//! Finds programs and source files, and builds kernc.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::root;

pub fn cargo() -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    command.current_dir(root());
    command
}

/// `$KERNC`, or else a fresh build with this profile.
pub fn kernc(profile: &str) -> Result<PathBuf> {
    if let Some(path) = variable("KERNC") {
        return path.canonicalize().with_context(|| format!("cannot find KERNC={}", path.display()));
    }
    Ok(build("kernc", profile)?.join("kernc"))
}

/// Builds a package, and gives the folder of its outputs.
pub fn build(package: &str, profile: &str) -> Result<PathBuf> {
    let status = cargo().args(["build", "--profile", profile, "--package", package]).status()?;
    ensure!(status.success(), "{package} does not build");
    Ok(target_dir().join(profile))
}

pub fn target_dir() -> PathBuf {
    root().join(variable("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

/// The packages in `crates/`, which are named after their folders.
pub fn crate_names() -> Result<Vec<String>> {
    let name = |folder: String| if folder == "kernc" { folder } else { format!("kernc-{folder}") };
    root()
        .join("crates")
        .read_dir()?
        .map(|entry| Ok(name(entry?.file_name().to_string_lossy().into())))
        .collect()
}

/// Cargo's flags for a debug build of kernc's own crates, over the dependencies that `quick` has built.
pub fn unoptimized() -> Result<Vec<String>> {
    // A packaged crate has lost the workspace's profiles.
    let mut settings = vec!["inherits='release'".into(), "lto=false".into(), "codegen-units=16".to_owned()];
    for name in crate_names()?.into_iter().chain(["xtask".into()]) {
        let own = ["opt-level=0", "debug-assertions=true", "overflow-checks=true"];
        settings.extend(own.map(|setting| format!("package.{name}.{setting}")));
    }
    let settings = settings.iter().map(|setting| format!("--config=profile.quick.{setting}"));
    Ok(settings.chain(["--profile=quick".into()]).collect())
}

/// The environment variable, unless it is empty.
pub fn variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

pub fn on_path(program: &str) -> Option<PathBuf> {
    env::split_paths(&env::var_os("PATH")?).map(|dir| dir.join(program)).find(|path| path.is_file())
}

pub fn extension(path: &Path) -> &str {
    path.extension().and_then(|extension| extension.to_str()).unwrap_or_default()
}

/// The files at or under `path` with one of these extensions, sorted.
pub fn files(path: &Path, extensions: &[&str]) -> Vec<PathBuf> {
    let Ok(entries) = path.read_dir() else {
        let wanted = path.is_file() && extensions.contains(&extension(path));
        return wanted.then(|| path.to_owned()).into_iter().collect();
    };
    let mut found: Vec<_> = entries.flatten().flat_map(|entry| files(&entry.path(), extensions)).collect();
    found.sort();
    found
}
