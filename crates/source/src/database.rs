//! The salsa database, and files as its inputs.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use salsa::{Durability, Setter};

use crate::Generations;

/// Not `LOW`, at which salsa collects the keys of queries: each use of one is then a dependency, and a rebuild
/// has twice as many to verify.
const OF_USERS: Durability = Durability::MEDIUM;

/// A path that the compiler asked for. A missing file is an input too: it may appear later.
#[salsa::input(debug)]
pub struct File {
    pub path: PathBuf,
    /// Whether it was first asked for as a system file. That depends on earlier builds, so no output may.
    #[returns(copy)]
    pub is_system: bool,
    /// The bytes, or why there are none.
    pub contents: Result<Arc<[u8]>, std::io::ErrorKind>,
}

/// Reads a file for the database.
pub type Loader = dyn Fn(&Path) -> Result<Arc<[u8]>, std::io::ErrorKind> + Send + Sync;

#[salsa::db]
pub trait Db: salsa::Database {
    /// The input for `path`, loaded at first use. System files are expected to change rarely.
    fn file(&self, path: &Path, is_system: bool) -> File;

    fn generations(&self) -> &Generations;
}

#[salsa::db]
#[derive(Clone)]
pub struct Database {
    storage: salsa::Storage<Self>,
    loader: Arc<Loader>,
    files: Arc<Mutex<FxHashMap<PathBuf, File>>>,
    executed: Arc<Mutex<FxHashMap<salsa::IngredientIndex, usize>>>,
    generations: Arc<Generations>,
}

impl Database {
    pub fn new(loader: Arc<Loader>) -> Self {
        let (files, executed, generations) = Default::default();
        Self { storage: salsa::Storage::new(None), loader, files, executed, generations }
    }

    /// One for [`Self::take_executed`]. Counting slows every use of a query, also of one that does not run.
    pub fn counting(loader: Arc<Loader>) -> Self {
        let executed: Arc<Mutex<FxHashMap<salsa::IngredientIndex, usize>>> = Arc::default();
        let counts = executed.clone();
        let count = move |event: salsa::Event| {
            if let salsa::EventKind::WillExecute { database_key } = event.kind {
                *counts.lock().entry(database_key.ingredient_index()).or_default() += 1;
            }
        };
        let storage = salsa::Storage::new(Some(Box::new(count)));
        Self { storage, loader, files: Arc::default(), executed, generations: Arc::default() }
    }

    fn load(&self, path: &Path, is_system: bool) -> File {
        let contents = (self.loader)(path);
        // System headers search the user's folders too, in vain, and have to stay durable.
        let durability = if is_system || contents.is_err() { Durability::HIGH } else { OF_USERS };
        File::builder(path.to_owned(), is_system, contents)
            .path_durability(Durability::HIGH)
            .is_system_durability(Durability::HIGH)
            .contents_durability(durability)
            .new(self)
    }

    /// Every path asked for so far, in no particular order.
    pub fn files(&self) -> Vec<File> {
        self.files.lock().values().copied().collect()
    }

    /// Loads `file` again, and says whether it changed. A change cancels running queries.
    pub fn reload(&mut self, file: File) -> bool {
        let contents = (self.loader)(file.path(self));
        let changed = contents != *file.contents(self);
        if changed {
            let durability = if file.is_system(self) { Durability::HIGH } else { OF_USERS };
            let _previous = file.set_contents(self).with_durability(durability).to(contents);
        }
        changed
    }

    /// How often each query ran since the last call, sorted by name.
    pub fn take_executed(&self) -> Vec<(String, usize)> {
        let counts = std::mem::take(&mut *self.executed.lock());
        let name = |index| salsa::Database::ingredient_debug_name(self, index).into_owned();
        let mut executed: Vec<_> = counts.into_iter().map(|(index, count)| (name(index), count)).collect();
        executed.sort();
        executed
    }
}

#[salsa::db]
impl salsa::Database for Database {}

#[salsa::db]
impl Db for Database {
    fn file(&self, path: &Path, is_system: bool) -> File {
        *self.files.lock().entry(path.to_owned()).or_insert_with(|| self.load(path, is_system))
    }

    fn generations(&self) -> &Generations {
        &self.generations
    }
}
