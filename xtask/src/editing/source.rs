//! A source file, with the headers that stand beside it.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::scan;

#[derive(Clone)]
pub struct Source {
    pub path: PathBuf,
    /// The name and text of the file itself, and then of the headers that it includes from its folder.
    pub files: Vec<(String, String)>,
}

impl Source {
    pub fn read(path: &Path) -> Result<Self> {
        let read =
            |path: &Path| std::fs::read(path).map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let mut files = vec![(name, read(path)?)];
        let mut next = 0;
        while let Some((_, text)) = files.get(next) {
            next += 1;
            for name in scan::includes(text).map(String::from).collect::<Vec<_>>() {
                if !name.contains('/') && files.iter().all(|(known, _)| *known != name) {
                    files.extend(read(&path.with_file_name(&name)).map(|text| (name, text)));
                }
            }
        }
        Ok(Self { path: std::path::absolute(path)?, files })
    }
}
