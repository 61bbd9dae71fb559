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
    ensure!(
        cargo().args(["build", "--profile", profile, "--package", "kernc"]).status()?.success(),
        "kernc does not build"
    );
    Ok(root().join(variable("CARGO_TARGET_DIR").unwrap_or("target".into())).join(profile).join("kernc"))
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
