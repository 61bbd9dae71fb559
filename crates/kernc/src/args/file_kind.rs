//! Tells a source's language, or that a file is for the linker.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use kernc_source::Language;

/// For names such as `kernel.cu_o`.
fn is_object_or_archive(path: &Path) -> bool {
    let mut magic = [0; 4];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut magic)).is_ok()
        && matches!(&magic, b"\x7fELF" | b"!<ar")
}

/// What a source's name says.
pub fn implied_language(path: &Path) -> Option<Language> {
    let extension = path.extension()?.to_str()?;
    match extension.to_ascii_lowercase().as_str() {
        _ if extension == "C" => Some(Language::Cxx),
        "cu" => Some(Language::Cuda),
        "cl" => Some(Language::OpenCl),
        "ii" if path.to_string_lossy().ends_with(".cu.cpp.ii") => Some(Language::Cuda),
        "c" | "i" => Some(Language::C),
        "cpp" | "cc" | "cxx" | "c++" | "ii" => Some(Language::Cxx),
        _ => None,
    }
}

/// `None` is an input for the linker.
pub(super) fn language_of(path: &Path, stated: Option<Language>) -> Result<Option<Language>, String> {
    let extension = path.extension().and_then(|extension| extension.to_str()).unwrap_or_default();
    let is_versioned_library = extension.parse::<u32>().is_ok() && path.to_string_lossy().contains(".so.");
    if matches!(extension, "o" | "obj" | "a" | "so" | "spv") || is_versioned_library {
        return Ok(None);
    }
    let implied = implied_language(path);
    if stated.or(implied).is_none() && is_object_or_archive(path) {
        return Ok(None);
    }
    let unknown =
        || format!("cannot tell what '{}' is from its name; say so with -x cu|cl|c|c++", path.display());
    stated.or(implied).map(Some).ok_or_else(unknown)
}
