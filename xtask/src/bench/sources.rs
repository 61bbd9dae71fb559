//! The files to measure: their style, and a fixed draw among them.

use std::path::Path;

use crate::editing::scan;
use crate::editing::source::Source;

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    OpenCl,
    C,
    Templates,
    Library,
}

impl Style {
    pub const ALL: [Style; 4] = [Style::OpenCl, Style::C, Style::Templates, Style::Library];
}

/// The C++ library's headers that do not make a file one "with libstdc++": those that wrap C's, and
/// the clock, by which nearly every benchmark times itself.
const LIGHT_HEADERS: &str = "cassert cctype cerrno cfloat chrono cinttypes climits cmath cstdarg cstddef \
                             cstdint cstdio cstdlib cstring ctime";

impl Source {
    /// With its folder, since many are called `main.cu`.
    pub fn name(&self) -> String {
        let folder = self.path.parent().and_then(Path::file_name).unwrap_or_default();
        format!("{}/{}", folder.display(), self.files[0].0)
    }

    pub fn lines(&self) -> usize {
        self.texts().map(|text| text.lines().count()).sum()
    }

    fn texts(&self) -> impl Iterator<Item = &str> {
        self.files.iter().map(|(_, text)| text.as_str())
    }

    /// `None` if it has no kernel.
    pub fn style(&self) -> Option<Style> {
        let functions: Vec<_> = self.texts().flat_map(|text| scan::outline(text).functions).collect();
        let is_heavy =
            |name: &str| !name.contains('.') && LIGHT_HEADERS.split(' ').all(|light| light != name);
        functions.iter().any(scan::Function::is_kernel).then(|| {
            if crate::tools::extension(&self.path) == "cl" {
                Style::OpenCl
            } else if self.texts().flat_map(scan::includes).any(is_heavy) {
                Style::Library
            } else if functions.iter().any(|function| function.says("template")) {
                Style::Templates
            } else {
                Style::C
            }
        })
    }
}

/// Cuts the files into `count` groups by size, or one for each. The first of a group that compiles is
/// measured. A hash of the name gives their order, so that nobody picks them and each run is alike.
pub fn draw(mut sources: Vec<&Source>, count: Option<usize>) -> Vec<Vec<&Source>> {
    sources.sort_by_cached_key(|source| source.lines());
    let count = count.map_or(sources.len(), |count| count.min(sources.len()));
    let fnv = |hash: u32, byte: u8| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
    let group = |index: usize| {
        let mut group = sources[index * sources.len() / count..(index + 1) * sources.len() / count].to_vec();
        group.sort_by_cached_key(|source| source.name().bytes().fold(0x811c_9dc5, fnv));
        group
    };
    (0..count).map(group).collect()
}
