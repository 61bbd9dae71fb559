//! Which files make up a project, and which unit each is compiled in.

mod commands;
mod scan;

use std::cell::RefCell;
use std::cmp::Reverse;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use kernc_preprocess as preprocess;
use kernc_source::{Db, Language, Options, Unit, UnitData};
use rustc_hash::{FxHashMap, FxHashSet};
pub use scan::{Reach, Scan};

use self::commands::{Commands, NAMES, nearness};
use crate::files::real_path;
use crate::transport::Output;
use crate::workspace::{STAND_INS, Workspace};
use crate::{Configuration, Host};

/// A folder with more entries under it is no project, but something like a home folder.
const MAX_ENTRIES: usize = 200_000;
/// How many of the sources that seem to include a header are preprocessed to find one that does.
const MAX_INCLUDERS: usize = 8;
const HEADER_EXTENSIONS: [&str; 8] = ["h", "hh", "hpp", "hxx", "cuh", "clh", "inl", "inc"];

/// What tells one state of a file from another. `None` if it is missing.
pub type Stamp = Option<(u64, u64, i64, i64)>;

pub fn stamp(path: &Path) -> Stamp {
    path.metadata().ok().map(|it| (it.ino(), it.len(), it.ctime(), it.ctime_nsec()))
}

/// The unit that a file is checked in.
#[derive(Clone)]
pub struct Compilation {
    pub unit: Unit,
}

pub struct Project {
    pub host: Arc<dyn Host>,
    pub folders: Vec<PathBuf>,
    output: Output,
    /// Every place where commands were looked for.
    commands: RefCell<FxHashMap<PathBuf, (Stamp, Rc<Commands>)>>,
    compilations: RefCell<FxHashMap<PathBuf, Result<Compilation, String>>>,
    logged: RefCell<FxHashSet<String>>,
}

impl Project {
    pub fn new(host: Arc<dyn Host>, output: Output) -> Self {
        let (folders, commands, compilations, logged) = Default::default();
        Self { host, folders, output, commands, compilations, logged }
    }

    /// Forgets the unit of this file, and those of all headers.
    pub fn forget_units(&mut self, file: Option<&Path>) {
        self.compilations
            .get_mut()
            .retain(|path, _| Some(&**path) != file && self.host.language_of(path).is_some());
    }

    /// Says whether a file of commands has changed, come or gone.
    pub fn follow_disk(&mut self) -> bool {
        let has_changed =
            self.commands.get_mut().extract_if(|path, (known, _)| *known != stamp(path)).count() > 0;
        if has_changed {
            self.compilations.get_mut().clear();
        }
        has_changed
    }

    fn log_once(&self, message: String) {
        if self.logged.borrow_mut().insert(message.clone()) {
            self.output.warn(&message);
        }
    }

    fn commands_for(&self, file: &Path) -> Rc<Commands> {
        let read = |path: &PathBuf| {
            let found = stamp(path);
            let complain = |error| self.log_once(format!("cannot use '{}': {error}", path.display()));
            (
                found,
                Rc::new(found.and_then(|_| Commands::read(path).map_err(complain).ok()).unwrap_or_default()),
            )
        };
        let mut known = self.commands.borrow_mut();
        let places = file.ancestors().skip(1).flat_map(|folder| NAMES.map(|name| folder.join(name)));
        let mut all = places.map(|path| known.entry(path).or_insert_with_key(read).clone());
        all.find(|(found, _)| found.is_some()).map(|(_, commands)| commands).unwrap_or_default()
    }

    fn configure(
        &self,
        path: &Path,
        commands: &Commands,
        language: Language,
    ) -> Result<Configuration, String> {
        let command = commands
            .command(path, |source| self.host.language_of(source) == Some(language))
            .unwrap_or_default();
        let configuration = self.host.configure(&command.directory, &command.arguments, language)?;
        configuration.ignored.iter().for_each(|error| self.log_once(format!("a flag is ignored: {error}")));
        Ok(configuration)
    }

    /// The sources and headers in a folder, in order, and with `is_deep` those under it.
    fn tree(&self, folder: &Path, is_deep: bool) -> Result<Vec<PathBuf>, String> {
        let mut pending = vec![folder.to_owned()];
        let (mut files, mut count) = (Vec::new(), 0);
        while let Some(next) = pending.pop() {
            for entry in next.read_dir().into_iter().flatten().flatten() {
                let (path, Ok(kind)) = (entry.path(), entry.file_type()) else { continue };
                let is_header =
                    path.extension().is_some_and(|it| HEADER_EXTENSIONS.iter().any(|known| it == *known));
                if entry.file_name().as_encoded_bytes().starts_with(b".") {
                    continue;
                } else if kind.is_dir() {
                    pending.extend(is_deep.then_some(path));
                } else if (is_header || self.host.language_of(&path).is_some()) && path.is_file() {
                    files.push(if kind.is_symlink() { real_path(&path) } else { path });
                }
                count += 1;
            }
            if count > MAX_ENTRIES {
                return Err(format!(
                    "the workspace has more than {MAX_ENTRIES} files; open a smaller folder"
                ));
            }
        }
        files.sort();
        Ok(files)
    }
}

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

    fn on_its_own(&self, path: &Path, origin: &Path) -> Result<Compilation, String> {
        let configuration = self.configuration(path, origin)?;
        Ok(Compilation { unit: Unit::new(self.db.file(path, false), configuration.options) })
    }

    pub fn compilation(&self, path: &Path) -> Result<Compilation, String> {
        Ok(Compilation { unit: self.db.generations().current(self.find_compilation(path)?.unit) })
    }

    /// A file is read as part of a source that includes it, unless it has a command of its own.
    fn find_compilation(&self, path: &Path) -> Result<Compilation, String> {
        if let Some(known) = self.project.compilations.borrow().get(path) {
            return known.clone();
        }
        let has_command = self.project.commands_for(path).sources.contains_key(path);
        let includer = if has_command { None } else { self.includer(path) };
        let found = includer.map_or_else(|| self.on_its_own(path, path), Ok);
        self.project.compilations.borrow_mut().insert(path.to_owned(), found.clone());
        found
    }

    /// For a header, an open source or else the nearest. For a source, one in its own folder.
    fn includer(&self, file: &Path) -> Option<Compilation> {
        let reads_it = |it: &Compilation| {
            let files = readings(&self.db, it.unit)
                .into_iter()
                .flat_map(|unit| preprocess::files_read(&self.db, unit));
            files
                .map(|(read, _)| read.path(&self.db))
                .any(|path| path.file_name() == file.file_name() && real_path(path) == file)
        };
        let mut sources = if self.is_source(file) {
            self.project.tree(file.parent()?, false).ok()?
        } else {
            let open = self.documents.iter().filter(|document| self.is_source(&document.path));
            match open.filter_map(|document| self.compilation(&document.path).ok()).find(reads_it) {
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
