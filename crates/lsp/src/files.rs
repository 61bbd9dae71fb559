//! The three names of a file: the editor's URI, the path that an `#include` spelled, and its real path,
//! by which the server tells that two of those are one file.

use std::ffi::OsString;
use std::hash::BuildHasher;
use std::io::Write;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::LazyLock;

use kernc_source::{Db, File, Location, Span};
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde_json::{Value, json};

use crate::text::{Encoding, Text};

/// Where copies of kernc's own headers go, since an editor opens only what is on the disk.
static HEADER_COPIES: LazyLock<PathBuf> = LazyLock::new(|| {
    let variable = |name| std::env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
    let cache = variable("XDG_CACHE_HOME").or(variable("HOME").map(|home| home.join(".cache")));
    let name = format!("kernc/headers-{:016x}", FxBuildHasher.hash_one(kernc_headers::ALL));
    resolved(&cache.unwrap_or_else(std::env::temp_dir).join(name))
});

/// Without links and `..`, as far as it exists.
fn resolved(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| match path.parent().zip(path.file_name()) {
        Some((parent, name)) => resolved(parent).join(name),
        None => path.to_owned(),
    })
}

pub fn is_embedded(path: &Path) -> bool {
    path.starts_with(kernc_headers::DIR)
}

pub fn real_path(path: &Path) -> PathBuf {
    if !is_embedded(path) {
        return resolved(path);
    }
    let mut real = PathBuf::new();
    path.iter().for_each(|name| if name == ".." { _ = real.pop() } else { real.push(name) });
    real
}

/// The real path. `None` unless it is a local file's URI.
pub fn path_of(uri: &Value) -> Option<PathBuf> {
    let rest = uri.as_str()?.strip_prefix("file:")?;
    let mut rest = rest.strip_prefix("//localhost").or(rest.strip_prefix("//")).unwrap_or(rest).as_bytes();
    let mut bytes = Vec::new();
    while let [first, after @ ..] = rest {
        let digits =
            after.get(..2).filter(|digits| *first == b'%' && digits.iter().all(u8::is_ascii_hexdigit));
        let escaped = digits.and_then(|digits| u8::from_str_radix(str::from_utf8(digits).ok()?, 16).ok());
        bytes.push(escaped.unwrap_or(*first));
        rest = &after[if escaped.is_some() { 2 } else { 0 }..];
    }
    let path = resolved(Some(&PathBuf::from(OsString::from_vec(bytes))).filter(|path| path.is_absolute())?);
    Some(
        path.strip_prefix(&*HEADER_COPIES)
            .map_or(path.clone(), |name| Path::new(kernc_headers::DIR).join(name)),
    )
}

fn encoded(path: &Path) -> String {
    let escape = |&byte: &u8| match byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    "file://".to_owned() + &path.as_os_str().as_bytes().iter().map(escape).collect::<String>()
}

/// `None` if it is none of kernc's headers, or cannot be written.
fn copy_of_header(path: &Path) -> Option<PathBuf> {
    let (text, copy) =
        (kernc_headers::find(path)?, HEADER_COPIES.join(path.strip_prefix(kernc_headers::DIR).ok()?));
    if std::fs::read(&copy).ok().as_deref() != Some(text) {
        std::fs::create_dir_all(copy.parent()?).ok()?;
        let mut file = tempfile::NamedTempFile::new_in(copy.parent()?).ok()?;
        file.write_all(text).ok()?;
        file.persist(&copy).ok()?.set_permissions(PermissionsExt::from_mode(0o444)).ok()?;
    }
    Some(copy)
}

/// A range of bytes in a file that is known by its real path.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    pub path: Rc<Path>,
    pub start: u32,
    pub end: u32,
}

/// Where a token is spelled: in a macro's definition, if it comes from one.
pub fn spelling(location: &Location) -> Span {
    location.expansions.last().map_or(location.span, |expansion| expansion.span)
}

/// How the editor names files and positions.
#[derive(Clone)]
pub struct Files {
    pub encoding: Encoding,
    /// Of the open documents, as the editor wrote them.
    pub uris: FxHashMap<PathBuf, String>,
}

/// Turns the compiler's places into the editor's, while no file changes.
pub struct Locator<'a> {
    pub db: &'a dyn Db,
    files: &'a Files,
    paths: FxHashMap<File, Rc<Path>>,
    /// One of the inputs for each path so far.
    inputs: FxHashMap<Rc<Path>, File>,
    texts: FxHashMap<File, Rc<Text>>,
}

impl<'a> Locator<'a> {
    pub fn new(db: &'a dyn Db, files: &'a Files) -> Self {
        let (paths, inputs, texts) = Default::default();
        Self { db, files, paths, inputs, texts }
    }

    pub fn path(&mut self, file: File) -> Rc<Path> {
        let path = self.paths.entry(file).or_insert_with(|| real_path(file.path(self.db)).into());
        self.inputs.entry(path.clone()).or_insert(file);
        path.clone()
    }

    pub fn place(&mut self, span: Span) -> Place {
        Place { path: self.path(span.file), start: span.start, end: span.end }
    }

    pub fn input(&self, path: &Path) -> File {
        self.inputs.get(path).copied().unwrap_or_else(|| self.db.file(path, false))
    }

    pub fn text(&mut self, path: &Path) -> Rc<Text> {
        let file = self.input(path);
        let read =
            || Text::new(file.contents(self.db).clone().unwrap_or_default(), self.files.encoding).into();
        self.texts.entry(file).or_insert_with(read).clone()
    }

    pub fn uri(&self, path: &Path) -> String {
        self.files
            .uris
            .get(path)
            .cloned()
            .unwrap_or_else(|| encoded(copy_of_header(path).as_deref().unwrap_or(path)))
    }

    pub fn range(&mut self, place: &Place) -> Value {
        self.text(&place.path).range(place.start, place.end)
    }

    pub fn location(&mut self, place: &Place) -> Value {
        json!({"uri": self.uri(&place.path), "range": self.range(place)})
    }

    /// For a message.
    pub fn show(&mut self, place: &Place) -> String {
        format!("{}:{}", place.path.display(), self.text(&place.path).line_at(place.start) + 1)
    }
}
