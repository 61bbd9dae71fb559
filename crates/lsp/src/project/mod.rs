//! Which files make up a project, and the flags of each.

mod commands;
mod scan;
mod units;

use std::cell::RefCell;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use kernc_source::{Language, Unit};
use rustc_hash::{FxHashMap, FxHashSet};
pub use scan::{Reach, Scan};
pub use units::readings;

use self::commands::{Commands, NAMES};
use crate::files::real_path;
use crate::transport::Output;
use crate::{Configuration, Host};

/// A folder with more entries under it is no project, but something like a home folder.
const MAX_ENTRIES: usize = 200_000;
const HEADER_EXTENSIONS: [&str; 8] = ["h", "hh", "hpp", "hxx", "cuh", "clh", "inl", "inc"];

/// What tells one state of a file from another. `None` if it is missing.
pub type Stamp = Option<(u64, u64, i64, i64)>;

pub fn stamp(path: &Path) -> Stamp {
    path.metadata().ok().map(|it| (it.ino(), it.len(), it.ctime(), it.ctime_nsec()))
}

pub struct Project {
    pub host: Arc<dyn Host>,
    pub folders: Vec<PathBuf>,
    output: Output,
    /// Every place where commands were looked for.
    commands: RefCell<FxHashMap<PathBuf, (Stamp, Rc<Commands>)>>,
    units: RefCell<FxHashMap<PathBuf, Result<Unit, String>>>,
    logged: RefCell<FxHashSet<String>>,
}

impl Project {
    pub fn new(host: Arc<dyn Host>, output: Output) -> Self {
        let (folders, commands, units, logged) = Default::default();
        Self { host, folders, output, commands, units, logged }
    }

    /// Forgets the unit of this file, and those of all headers.
    pub fn forget_units(&mut self, file: Option<&Path>) {
        self.units.get_mut().retain(|path, _| Some(&**path) != file && self.host.language_of(path).is_some());
    }

    /// Says whether a file of commands has changed, come or gone.
    pub fn follow_disk(&mut self) -> bool {
        let has_changed =
            self.commands.get_mut().extract_if(|path, (known, _)| *known != stamp(path)).count() > 0;
        if has_changed {
            self.units.get_mut().clear();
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
