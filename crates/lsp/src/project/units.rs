//! Which unit a file is checked in: its own, or that of a source that includes it.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use kernc_preprocess as preprocess;
use kernc_source::{Db, Language, Options, Unit, UnitData};

use super::Scan;
use super::commands::nearness;
use crate::Configuration;
use crate::files::real_path;
use crate::workspace::{STAND_INS, Workspace};

/// How many of the sources that seem to include a header are preprocessed to find one that does.
const MAX_INCLUDERS: usize = 8;

/// For a header that no source includes.
fn guess_language(path: &Path, text: &[u8]) -> Language {
    let has = |word: &str| memchr::memmem::find(text, word.as_bytes()).is_some();
    match path.extension().and_then(|extension| extension.to_str()) {
        Some("cuh") => Language::Cuda,
        Some("clh") => Language::OpenCl,
        _ if has("__global__") || has("__device__") => Language::Cuda,
        _ if has("__kernel ") || has("__global ") => Language::OpenCl,
        _ => Language::Cxx,
    }
}

/// The unit and its device pass, if it has one. If a header is missing, they go on without it.
pub fn readings(db: &dyn Db, mut unit: Unit) -> Vec<Unit> {
    if preprocess::ended_early(db, unit) {
        let mut options = unit.options.data().clone();
        options.standard_dirs.push(STAND_INS.into());
        unit = Unit::intern(UnitData { options: Options::intern(options), ..*unit });
    }
    let mut both = vec![unit, preprocess::device_unit(db, unit)];
    both.dedup();
    both
}

impl Workspace {
    /// The project's files that `file` is among: first the sources, nearest first, and then the headers.
    pub fn project_files(&self, file: &Path) -> Result<Vec<PathBuf>, String> {
        let mut files = match self.project.folders.iter().filter(|folder| file.starts_with(folder)).min() {
            Some(folder) => self.project.tree(folder, true)?,
            None => self.project.tree(file.parent().unwrap_or(file), false)?,
        };
        files.extend(self.project.commands_for(file).sources.keys().cloned());
        files.extend(
            self.documents.iter().map(|document| document.path.clone()).filter(|path| self.is_source(path)),
        );
        files.sort_by_cached_key(|path| (!self.is_source(path), Reverse(nearness(path, file)), path.clone()));
        files.dedup();
        Ok(files)
    }

    pub fn is_source(&self, path: &Path) -> bool {
        self.project.host.language_of(path).is_some()
    }

    /// How a file is compiled as a unit of its own. `origin` is a file of its project.
    pub fn configuration(&self, path: &Path, origin: &Path) -> Result<Configuration, String> {
        let language = self.project.host.language_of(path);
        let language = language.unwrap_or_else(|| guess_language(path, &self.peek(path).unwrap_or_default()));
        // A build may list sources outside its own tree.
        let commands = Some(self.project.commands_for(origin)).filter(|all| all.sources.contains_key(path));
        self.project.configure(path, &commands.unwrap_or_else(|| self.project.commands_for(path)), language)
    }

    fn on_its_own(&self, path: &Path, origin: &Path) -> Result<Unit, String> {
        Ok(self.unit(path, self.configuration(path, origin)?.options))
    }

    /// In the current generation, since an earlier one may have stale memos.
    pub fn unit(&self, main_file: &Path, options: Options) -> Unit {
        self.db.generations().current(Unit::new(self.db.file(main_file, false), options))
    }

    pub fn unit_of(&self, path: &Path) -> Result<Unit, String> {
        Ok(self.db.generations().current(self.find_unit(path)?))
    }

    /// A file is read as part of a source that includes it, unless it has a command of its own.
    fn find_unit(&self, path: &Path) -> Result<Unit, String> {
        if let Some(known) = self.project.units.borrow().get(path) {
            return known.clone();
        }
        let has_command = self.project.commands_for(path).sources.contains_key(path);
        let includer = if has_command { None } else { self.includer(path) };
        let found = includer.map_or_else(|| self.on_its_own(path, path), Ok);
        self.project.units.borrow_mut().insert(path.to_owned(), found.clone());
        found
    }

    /// For a header, an open source or else the nearest. For a source, one in its own folder.
    fn includer(&self, file: &Path) -> Option<Unit> {
        let reads_it = |&unit: &Unit| {
            let files =
                readings(&self.db, unit).into_iter().flat_map(|unit| preprocess::files_read(&self.db, unit));
            files
                .map(|(read, _)| read.path(&self.db))
                .any(|path| path.file_name() == file.file_name() && real_path(path) == file)
        };
        let mut sources = if self.is_source(file) {
            self.project.tree(file.parent()?, false).ok()?
        } else {
            let open = self.documents.iter().filter(|document| self.is_source(&document.path));
            match open.filter_map(|document| self.unit_of(&document.path).ok()).find(reads_it) {
                None => self.project_files(file).ok()?,
                found => return found,
            }
        };
        sources.retain(|source| self.is_source(source) && source != file);
        let mut scan = Scan::new(self, &|_| false);
        let may_read_it = |source: &PathBuf| {
            self.configuration(source, file)
                .is_ok_and(|it| scan.reach(source, it.options).files.contains(file))
        };
        let likely = sources.into_iter().filter(may_read_it).take(MAX_INCLUDERS);
        likely.filter_map(|source| self.on_its_own(&source, file).ok()).find(reads_it)
    }
}
