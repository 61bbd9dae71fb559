//! A quick look at which of the user's files a source may read, so that most are never compiled.
//!
//! It follows every `#include` line, whatever the conditions around it, and no macro.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use kernc_source::Options;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::files::real_path;
use crate::workspace::Workspace;
use crate::written::included_name;

struct Scanned {
    /// Each name, and whether it is in angle brackets.
    includes: Vec<(String, bool)>,
    is_match: bool,
}

pub struct Scan<'a> {
    workspace: &'a Workspace,
    test: &'a dyn Fn(&[u8]) -> bool,
    /// By real path. `None` if there is no such file.
    files: FxHashMap<PathBuf, Option<Rc<Scanned>>>,
    real_paths: FxHashMap<PathBuf, PathBuf>,
}

/// What a source may read.
#[derive(Default)]
pub struct Reach {
    pub files: FxHashSet<PathBuf>,
    /// Those whose text passes the scan's test.
    pub matches: Vec<PathBuf>,
}

impl<'a> Scan<'a> {
    pub fn new(workspace: &'a Workspace, test: &'a dyn Fn(&[u8]) -> bool) -> Self {
        Self { workspace, test, files: FxHashMap::default(), real_paths: FxHashMap::default() }
    }

    fn file(&mut self, path: PathBuf) -> Option<(PathBuf, Rc<Scanned>)> {
        let path = self.real_paths.entry(path).or_insert_with_key(|path| real_path(path)).clone();
        let scan = || {
            let text = self.workspace.peek(&path)?;
            let lines = text.split(|&byte| byte == b'\n');
            let includes =
                lines.filter_map(included_name).map(|(name, is_angled)| (name.to_owned(), is_angled));
            Some(Rc::new(Scanned { includes: includes.collect(), is_match: (self.test)(&text) }))
        };
        let scanned = self.files.entry(path.clone()).or_insert_with(scan).clone()?;
        Some((path, scanned))
    }

    pub fn reach(&mut self, source: &Path, options: Options) -> Reach {
        let mut reach = Reach::default();
        let first = options.forced_includes.iter().map(PathBuf::as_path).chain([source]);
        let mut pending: Vec<_> = first.filter_map(|path| self.file(path.to_owned())).collect();
        while let Some((path, scanned)) = pending.pop() {
            if !reach.files.insert(path.clone()) {
                continue;
            }
            for (name, is_angled) in &scanned.includes {
                let quoted = path.parent().into_iter().chain(options.quote_dirs.iter().map(PathBuf::as_path));
                let mut folders =
                    quoted.filter(|_| !is_angled).chain(options.include_dirs.iter().map(PathBuf::as_path));
                pending.extend(folders.find_map(|folder| self.file(folder.join(name))));
            }
            reach.matches.extend(scanned.is_match.then_some(path));
        }
        reach
    }
}
