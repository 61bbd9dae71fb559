//! The database, with the editor's texts in the place of what the disk has for them.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use kernc_source::{Database, File};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use crate::Host;
use crate::files::{Files, Locator, is_embedded, path_of, real_path};
use crate::project::{Project, Stamp, stamp};
use crate::text::{Encoding, Text};
use crate::transport::Output;

/// A folder that has every header, empty. Searched last, it lets a unit go on after a missing one.
pub const STAND_INS: &str = "/<kernc>/stand-ins";

pub struct Document {
    pub path: PathBuf,
    pub version: Value,
    pub text: Text,
    /// The diagnostics that the editor has for it.
    pub published: Arc<Mutex<Value>>,
}

/// What the database's loader reads, and what it notes.
#[derive(Default)]
struct Overlay {
    /// By real path.
    texts: FxHashMap<PathBuf, Arc<[u8]>>,
    /// Of each path that was read from the disk, just before.
    stamps: FxHashMap<PathBuf, Stamp>,
}

pub struct Workspace {
    pub db: Database,
    pub files: Files,
    pub project: Project,
    /// The one that changed last comes first.
    pub documents: Vec<Document>,
    /// Whether the editor's diagnostics may be out of date.
    pub needs_check: bool,
    output: Output,
    overlay: Arc<Mutex<Overlay>>,
    /// The paths that have a text on trial.
    on_trial: Vec<PathBuf>,
}

fn load(host: &dyn Host, overlay: &Mutex<Overlay>, path: &Path) -> Result<Arc<[u8]>, ErrorKind> {
    if path.starts_with(STAND_INS) {
        return Ok(Arc::default());
    }
    let mut overlay = overlay.lock();
    let found = stamp(path);
    // Most paths are a search's misses, which are not worth resolving.
    let may_be_open =
        found.is_some() || overlay.texts.keys().any(|open| open.file_name() == path.file_name());
    if let Some(text) = may_be_open.then(|| overlay.texts.get(&real_path(path)).cloned()).flatten() {
        overlay.stamps.remove(path);
        return Ok(text);
    }
    overlay.stamps.insert(path.to_owned(), found);
    host.load(path)
}

impl Workspace {
    /// `params` are those of `initialize`.
    pub fn new(host: Arc<dyn Host>, output: Output, params: &Value) -> Self {
        let offered = params["capabilities"]["general"]["positionEncodings"].as_array();
        let has_utf8 = offered.is_some_and(|all| all.contains(&Encoding::Utf8.name().into()));
        let overlay = Arc::<Mutex<Overlay>>::default();
        let shared = (host.clone(), overlay.clone());
        let mut workspace = Self {
            db: Database::new(Arc::new(move |path| load(&*shared.0, &shared.1, path))),
            files: Files {
                encoding: if has_utf8 { Encoding::Utf8 } else { Encoding::Utf16 },
                uris: FxHashMap::default(),
            },
            project: Project::new(host, output.clone()),
            documents: Vec::new(),
            needs_check: false,
            output,
            overlay,
            on_trial: Vec::new(),
        };
        workspace.set_folders(params);
        workspace
    }

    pub fn set_folders(&mut self, initialize: &Value) {
        self.project.folders = match initialize["workspaceFolders"].as_array() {
            Some(folders) => folders.iter().filter_map(|folder| path_of(&folder["uri"])).collect(),
            None => Vec::from_iter(path_of(&initialize["rootUri"])),
        };
    }

    pub fn locator(&self) -> Locator<'_> {
        Locator::new(&self.db, &self.files)
    }

    /// `identifier` has its `uri`.
    pub fn index_of(&self, identifier: &Value) -> Option<usize> {
        let path = path_of(&identifier["uri"])?;
        self.documents.iter().position(|document| document.path == path)
    }

    /// What a file reads as, without making it an input of the database.
    pub fn peek(&self, path: &Path) -> Option<Arc<[u8]>> {
        let open = self.overlay.lock().texts.get(path).cloned();
        open.or_else(|| self.project.host.load(path).ok())
    }

    /// Without a text, the file is the disk's again.
    fn put(&mut self, path: &Path, text: Option<Arc<[u8]>>) {
        self.cancel_check();
        let mut overlay = self.overlay.lock();
        match text.filter(|_| !is_embedded(path)) {
            Some(text) => overlay.texts.insert(path.to_owned(), text),
            None => overlay.texts.remove(path),
        };
        // A link may give the file another name, but not another stamp.
        let own = stamp(path);
        let is_it = |file: &File| {
            let spelled = file.path(&self.db);
            let may_be = match overlay.stamps.get(spelled) {
                Some(None) => spelled.file_name() == path.file_name(),
                other => other.is_none_or(|other| *other == own) || spelled.file_name() == path.file_name(),
            };
            may_be && real_path(spelled) == path
        };
        let inputs: Vec<File> = self.db.files().into_iter().filter(is_it).collect();
        drop(overlay);
        inputs.into_iter().for_each(|file| _ = self.db.reload(file));
    }

    /// Returns once the check that is under way has stopped.
    pub fn cancel_check(&mut self) {
        salsa::Database::trigger_cancellation(&mut self.db);
        self.needs_check = true;
    }

    pub fn open(&mut self, item: &Value) -> Option<()> {
        let (path, bytes) = (path_of(&item["uri"])?, Arc::<[u8]>::from(item["text"].as_str()?.as_bytes()));
        self.put(&path, Some(bytes.clone()));
        self.files.uris.insert(path.clone(), item["uri"].as_str()?.into());
        self.documents.retain(|document| document.path != path);
        let text = Text::new(bytes, self.files.encoding);
        self.documents
            .insert(0, Document { path, version: item["version"].clone(), text, published: Arc::default() });
        self.reconsider(item);
        Some(())
    }

    pub fn change(&mut self, identifier: &Value, changes: &Value) -> Option<()> {
        let index = self.index_of(identifier)?;
        self.documents[..=index].rotate_right(1);
        let document = &mut self.documents[0];
        let apply = |change: &Value| {
            let (text, new) = (&document.text, change["text"].as_str()?);
            let bytes = match &change["range"] {
                Value::Null => new.as_bytes().into(),
                range => text.replaced(text.offset(&range["start"])?, text.offset(&range["end"])?, new),
            };
            document.text = Text::new(bytes, self.files.encoding);
            Some(())
        };
        let applied = changes.as_array()?.iter().try_for_each(apply);
        document.version = identifier["version"].clone();
        let (path, bytes) = (document.path.clone(), document.text.bytes.clone());
        self.put(&path, Some(bytes));
        applied
    }

    pub fn close(&mut self, identifier: &Value) -> Option<()> {
        let Document { path, .. } = self.documents.remove(self.index_of(identifier)?);
        self.put(&path, None);
        let uri = self.files.uris.remove(&path);
        self.output.notify("textDocument/publishDiagnostics", json!({"uri": uri, "diagnostics": []}));
        Some(())
    }

    /// As `didOpen` gives them, oldest first.
    pub fn open_documents(&self) -> Vec<Value> {
        let item = |Document { path, version, text, .. }: &Document| {
            let text = String::from_utf8_lossy(&text.bytes);
            json!({"uri": self.files.uris[path], "version": version, "text": text})
        };
        self.documents.iter().rev().map(item).collect()
    }

    /// Gives a file another text until the request ends.
    pub fn try_text(&mut self, path: &Path, text: Arc<[u8]>) {
        self.on_trial.push(path.to_owned());
        self.put(path, Some(text));
    }

    pub fn end_trial(&mut self) {
        while let Some(path) = self.on_trial.pop() {
            let open = self.documents.iter().find(|document| document.path == path);
            self.put(&path, open.map(|document| document.text.bytes.clone()));
        }
    }

    /// Reads again what has changed on the disk, apart from system headers.
    pub fn follow_disk(&mut self) {
        let has_changed = |file: &File| {
            let path = file.path(&self.db);
            !file.is_system(&self.db)
                && self.overlay.lock().stamps.get(path).is_some_and(|known| *known != stamp(path))
        };
        for file in self.db.files().into_iter().filter(has_changed).collect::<Vec<_>>() {
            self.needs_check |= self.db.reload(file);
        }
        self.needs_check |= self.project.follow_disk();
    }

    /// Also decides anew which source each header, and this document, is read for.
    pub fn reconsider(&mut self, identifier: &Value) {
        self.follow_disk();
        self.project.forget_units(path_of(&identifier["uri"]).as_deref());
        self.needs_check = true;
    }
}
