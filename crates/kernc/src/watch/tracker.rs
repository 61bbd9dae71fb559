//! Watches the folders in which a change would alter what a path reads as.
//!
//! Folders are watched rather than files, since a save by rename puts another file in the place.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use notify::{RecommendedWatcher, RecursiveMode, Watcher};
use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::output::MAX_LINKS;

pub struct Tracker {
    /// What is under these is taken not to change.
    standard_dirs: Vec<PathBuf>,
    state: Mutex<State>,
}

struct State {
    watcher: RecommendedWatcher,
    folders: FxHashSet<PathBuf>,
    /// For an entry of a watched folder, the paths that were asked for and lead through it.
    entries: FxHashMap<PathBuf, Vec<PathBuf>>,
    error: Option<String>,
}

impl Tracker {
    pub fn new(watcher: RecommendedWatcher, standard_dirs: Vec<PathBuf>) -> Self {
        let state =
            State { watcher, folders: FxHashSet::default(), entries: FxHashMap::default(), error: None };
        Self { standard_dirs, state: Mutex::new(state) }
    }

    /// Follows `path` as the kernel would, and watches each folder and link on the way, and the entry
    /// where it ends: the file, or the first name that is missing.
    pub fn track(&self, path: &Path) {
        if self.standard_dirs.iter().any(|dir| path.starts_with(dir)) {
            return;
        }
        let names = |path: &Path| path.iter().rev().map(OsString::from).collect::<Vec<_>>();
        let mut state = self.state.lock();
        // It may have been renamed. Once it is deleted, only absolute paths lead anywhere.
        let mut folder = std::env::current_dir().unwrap_or_else(|_| "/".into());
        let mut rest = names(path);
        let mut links = 0;
        while let Some(name) = rest.pop() {
            if name == ".." {
                folder.pop();
            }
            if name == "." || name == ".." {
                continue;
            }
            let entry = folder.join(&name);
            // The watch comes first, so that no change falls between it and the look.
            state.watch(&folder);
            if !rest.is_empty() && entry.symlink_metadata().is_ok_and(|entry| entry.is_dir()) {
                folder = entry;
                continue;
            }
            state.remember(&folder, &entry, path);
            if let Ok(target) = entry.read_link()
                && links < MAX_LINKS
            {
                links += 1;
                rest.extend(names(&target));
            } else {
                return;
            }
        }
    }

    /// The paths that lead through `entry`.
    pub fn files_at(&self, entry: &Path) -> Vec<PathBuf> {
        self.state.lock().entries.get(entry).cloned().unwrap_or_default()
    }

    /// For an entry that is gone or replaced: ends the watches at and under it, and gives the paths
    /// that have to be tracked again.
    pub fn forget(&self, entry: &Path) -> Vec<PathBuf> {
        let State { watcher, folders, entries, .. } = &mut *self.state.lock();
        let gone: Vec<PathBuf> = folders.extract_if(|folder| folder.starts_with(entry)).collect();
        if gone.is_empty() {
            return entries.get(entry).cloned().unwrap_or_default();
        }
        gone.iter().for_each(|folder| _ = watcher.unwatch(folder));
        entries.extract_if(|known, _| known.starts_with(entry)).flat_map(|(_, paths)| paths).collect()
    }

    pub fn forget_all(&self) -> Vec<PathBuf> {
        self.forget(Path::new("/"))
    }

    /// Why some folder could not be watched.
    pub fn take_error(&self) -> Option<String> {
        self.state.lock().error.take()
    }
}

impl State {
    fn watch(&mut self, folder: &Path) {
        if !self.folders.contains(folder) {
            match self.watcher.watch(folder, RecursiveMode::NonRecursive) {
                Ok(()) => _ = self.folders.insert(folder.to_owned()),
                Err(error) if matches!(error.kind, notify::ErrorKind::MaxFilesWatch) => {
                    self.error = Some(error.to_string())
                }
                Err(_) => {}
            }
        }
    }

    fn remember(&mut self, folder: &Path, entry: &Path, asked: &Path) {
        if let Some(parent) = folder.parent().filter(|_| !self.folders.contains(folder)) {
            // The folder has just gone, or may not be listed: the one above tells when that changes.
            self.watch(parent);
            return self.remember(parent, folder, asked);
        }
        let paths = self.entries.entry(entry.to_owned()).or_default();
        if !paths.iter().any(|path| path == asked) {
            paths.push(asked.to_owned());
        }
    }
}
