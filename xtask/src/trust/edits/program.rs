//! Draws a program to edit, and the flags to build it with.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::files::{FOLDERS, Files};
use crate::editing::scan;
use crate::editing::source::Source;
use crate::root;
use crate::tools::{self, extension};
use crate::trust::random::Random;

const HOST_AND_CUDA: &[&str] = &["cu", "cpp", "c"];
/// A folder with more sources than this is a collection of programs.
const MAX_SOURCES: usize = 5;

pub struct Program {
    /// The source that was drawn.
    pub origin: PathBuf,
    pub files: Files,
    /// The sources and the flags, but for those that name outputs.
    pub args: Vec<String>,
}

impl Program {
    /// Each of the paths is as likely as the others.
    pub fn draw(paths: &[PathBuf], random: &mut Random) -> Result<Self> {
        let path = if paths.is_empty() { root().join("test_data/edits") } else { random.pick(paths) };
        let found = tools::files(&path, &[HOST_AND_CUDA, &["cl"]].concat());
        ensure!(!found.is_empty(), "{} has no source", path.display());
        let origin = random.pick(&found);
        let sources = if random.percent(60) { with_siblings(&origin)? } else { vec![Source::read(&origin)?] };

        let mut files = Files::default();
        let header_folder = random.pick(&FOLDERS);
        for (index, (name, text)) in sources.iter().flat_map(|source| source.files.iter().enumerate()) {
            let folder = if index == 0 { FOLDERS[0] } else { header_folder };
            files.0.insert(format!("{folder}/{name}"), text.as_str().into());
        }
        let mut args: Vec<_> = sources.iter().map(|it| format!("{}/{}", FOLDERS[0], it.files[0].0)).collect();
        // The original folder has the headers that were not copied, and stands in for any that is deleted.
        let original = origin.with_file_name("");
        args.extend(
            FOLDERS[1..].iter().map(Path::new).chain([&*original]).map(|it| format!("-I{}", it.display())),
        );
        args.extend(flags(extension(&origin), sources.len(), random));
        Ok(Self { origin, files, args })
    }

    pub fn is_source(&self, path: &str) -> bool {
        self.args.iter().any(|arg| arg == path)
    }

    pub fn is_cxx(&self) -> bool {
        matches!(extension(&self.origin), "cu" | "cpp")
    }
}

/// The sources of its folder that no other includes, or else itself alone.
fn with_siblings(path: &Path) -> Result<Vec<Source>> {
    let extensions = if extension(path) == "cl" { &["cl"] } else { HOST_AND_CUDA };
    let mut paths = tools::files(&path.with_file_name(""), extensions);
    paths.retain(|other| other.parent() == path.parent());
    if paths.len() > MAX_SOURCES {
        paths = vec![path.to_owned()];
    }
    let sources: Vec<_> = paths.iter().map(|path| Source::read(path)).collect::<Result<_>>()?;
    let texts = sources.iter().flat_map(|source| &source.files).map(|(_, text)| text.as_str());
    let included: Vec<_> = texts.flat_map(scan::includes).collect();
    Ok(sources.iter().filter(|source| !included.contains(&&*source.files[0].0)).cloned().collect())
}

fn flags(extension: &str, sources: usize, random: &mut Random) -> Vec<String> {
    let mut choices: Vec<&[&str]> = vec![
        &["", "-O0", "-O2", "-O2"],
        &["", "", "-g"],
        &["", "-Wall", "-Wall -Wextra"],
        &["-MD", "-MMD", "-MMD -MP"],
    ];
    choices.extend::<&[&[&str]]>(match extension {
        "cl" if sources > 1 => &[&["-cl-std=CL2.0", ""], &["-c", "", "-create-library"]],
        "cl" => &[&["-cl-std=CL2.0", ""], &["-c"]],
        "cu" => &[
            &["", "", "", "", "", "", "-G", "-lineinfo", "--use_fast_math", "--sanitize", "-arch=sm_80"],
            &["-c", "-c", "-c", "-c", "-c", "-c", "-dc", "-dc", "", "-rdc=true", "-lib"],
        ],
        _ => &[&["-c", "-c", "-c", "-c", "-c", ""]],
    });
    choices.into_iter().flat_map(|each| random.pick(each).split_whitespace()).map(String::from).collect()
}
