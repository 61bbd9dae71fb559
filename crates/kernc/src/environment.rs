//! What the machine adds to the flags: its headers and libraries, the time, and the current folder.

use std::path::{Path, PathBuf};
use std::sync::{LazyLock, OnceLock};
use std::time::UNIX_EPOCH;

use kernc_link::System;
use kernc_source::{DebugLevel, Language, OptionsData, Side};

use crate::args::Invocation;
use crate::toolkit;

/// Looked for only when needed: OpenCL C compiles on a machine without it.
pub fn system(invocation: &Invocation) -> Result<&'static System, String> {
    static SYSTEM: OnceLock<Result<System, String>> = OnceLock::new();
    SYSTEM.get_or_init(|| System::find(&invocation.toolchain)).as_ref().map_err(String::clone)
}

/// The folders that are searched after the user's.
pub fn standard_dirs(invocation: &Invocation, language: Language) -> Result<Vec<PathBuf>, String> {
    let own = PathBuf::from(kernc_headers::DIR);
    if language == Language::OpenCl || invocation.is_preprocessed {
        return Ok(vec![own]);
    }
    // As with GCC, the compiler's headers come between the C++ library's and the C library's.
    let system = system(invocation)?;
    let c_dirs = system.include_dirs(false)?;
    let mut dirs = if language == Language::C { c_dirs.clone() } else { system.include_dirs(true)? };
    dirs.insert(dirs.len() - c_dirs.len(), own);
    Ok(dirs)
}

/// Builds name a toolkit's headers with `-I`, which must not hide those that kernc carries.
fn is_toolkit(dir: &Path) -> bool {
    dir.join("crt/host_config.h").exists() || toolkit::is_include_dir(dir)
}

/// What `__DATE__` and its kin show. It is one time for all units, so that they can share headers.
fn build_time() -> Result<u64, String> {
    static NOW: LazyLock<u64> = LazyLock::new(|| UNIX_EPOCH.elapsed().unwrap_or_default().as_secs());
    match std::env::var("SOURCE_DATE_EPOCH") {
        Ok(seconds) if !seconds.is_empty() => {
            seconds.parse().map_err(|_| "SOURCE_DATE_EPOCH is not a count of seconds".into())
        }
        _ => Ok(*NOW),
    }
}

/// All that a source in `language` is compiled with.
pub fn options(invocation: &Invocation, language: Language) -> Result<OptionsData, String> {
    let mut options = invocation.options(language);
    options.standard_dirs = standard_dirs(invocation, language)?;
    for dirs in [&mut options.include_dirs, &mut options.system_dirs] {
        options.standard_dirs.extend(dirs.extract_if(.., |dir| is_toolkit(dir)));
    }
    options.standard_dirs.extend_from_slice(&invocation.last_include_dirs);
    options.build_time = build_time()?;
    if options.debug_level(Side::Host).max(options.debug_level(Side::Device)) > DebugLevel::None {
        options.debug.directory = std::env::current_dir().unwrap_or_else(|_| ".".into());
    }
    Ok(options)
}
