//! `#include`: finding a file, entering it and leaving it.

use std::ffi::OsStr;
use std::hash::BuildHasher;
use std::io::ErrorKind;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::Arc;

use kernc_intern::Symbol;
use kernc_source::{File, Options, TokenKind, libraries, packages};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::encoding::encoding_fault;
use crate::lexer::{Lexeme, Lexer};
use crate::macros::{Macro, MacroKind};
use crate::places::Place;
use crate::reader::{OpenFile, Reader};

const MAX_DEPTH: u32 = 200;
/// How many times one run may enter a file.
const MAX_INCLUSIONS: usize = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Found {
    pub file: File,
    pub is_system: bool,
    /// The index in the search path at which `#include_next` goes on.
    pub next_folder: u32,
}

pub(crate) struct SearchPath {
    /// Each with whether it holds system headers.
    folders: Vec<(&'static Path, bool)>,
    /// By name and first folder searched.
    results: FxHashMap<(Symbol, u32), Option<Found>>,
}

impl SearchPath {
    pub fn new(options: Options) -> Self {
        let options = options.data();
        let system = || options.system_dirs.iter().chain(&options.standard_dirs);
        // As in GCC, `-I/usr/include` leaves that folder where it is, or `#include_next` would fail.
        let user = options.include_dirs.iter().filter(|&folder| !system().any(|known| known == folder));
        let mut folders = Vec::new();
        for (folder, is_system) in user.map(|it| (it, false)).chain(system().map(|it| (it, true))) {
            if !is_system || !folders.contains(&(folder.as_path(), true)) {
                folders.push((folder.as_path(), is_system));
            }
        }
        Self { folders, results: FxHashMap::default() }
    }
}

impl<'a> Reader<'a> {
    pub fn include_depth(&self) -> u32 {
        self.outer_files + self.open_files.len() as u32
    }

    /// Reads `<name>` or `"name"`, which may come from macros. The flag says which.
    pub fn header_name(&mut self) -> Option<(Symbol, bool)> {
        if !self.expander.has_pending()
            && let Some(name) = self.lexer.header_name()
        {
            return Some(name);
        }
        let first = self.next_expanded()?;
        if let [b'"', name @ .., b'"'] = first.text.as_bytes() {
            return Some((Symbol::from_bytes(name), false));
        }
        (first.kind == TokenKind::Less).then_some(())?;
        let mut parts = Vec::new();
        loop {
            match self.next_expanded()? {
                close if close.kind == TokenKind::Greater => break,
                part => parts.push(part),
            }
        }
        Some((Symbol::from_bytes(&self.spell(&parts, false)), true))
    }

    pub fn probe(&self, path: &Path, is_system: bool, next_folder: u32) -> Option<Found> {
        let file = self.db.file(path, is_system);
        let is_absent = matches!(
            file.contents(self.db),
            Err(ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::IsADirectory)
        );
        (!is_absent).then_some(Found { file, is_system, next_folder })
    }

    pub fn find(&mut self, name: Symbol, is_angled: bool, is_next: bool) -> Option<Found> {
        let path = Path::new(OsStr::from_bytes(name.as_bytes()));
        let current = self.current_file();
        if path.is_absolute() {
            return self.probe(path, self.in_system_header(), 0);
        }
        if let Some(current) = current.filter(|_| !is_angled && !is_next) {
            let beside = current.file.path(self.db).parent().unwrap_or(Path::new("")).join(path);
            if let Some(found) = self.probe(&beside, current.is_system, current.next_folder) {
                return Some(found);
            }
        }
        if !is_angled && !is_next {
            let mut quote_dirs = self.options.data().quote_dirs.iter();
            if let Some(found) = quote_dirs.find_map(|folder| self.probe(&folder.join(path), false, 0)) {
                return Some(found);
            }
        }
        let first = current.filter(|_| is_next).map_or(0, |current| current.next_folder);
        if let Some(&known) = self.search.results.get(&(name, first)) {
            return known;
        }
        let found = self.search_folders(path, first as usize);
        self.search.results.insert((name, first), found);
        found
    }

    fn search_folders(&self, path: &Path, first: usize) -> Option<Found> {
        let mut folders = self.search.folders.iter().zip(1..).skip(first);
        folders.find_map(|(&(folder, is_system), next)| self.probe(&folder.join(path), is_system, next))
    }

    /// Includes one of kernc's own headers, which a header of that name under `-I` does not replace.
    pub fn include_implicit(&mut self, name: &str) {
        let standard =
            |&(folder, _): &(&Path, bool)| self.options.standard_dirs.iter().any(|it| it == folder);
        let Some(first) = self.search.folders.iter().position(standard) else { return };
        self.include(Symbol::new(name), self.search_folders(Path::new(name), first), None);
    }

    pub fn include_directive(&mut self, directive: Lexeme, is_next: bool) {
        let name = self.header_name();
        self.end_directive();
        let Some((name, is_angled)) = name.filter(|(name, _)| !name.as_bytes().is_empty()) else {
            return self.error(directive.place, "expected \"FILENAME\" or <FILENAME>");
        };
        if self.expander.in_arguments {
            return self.error(directive.place, "#include cannot appear within a macro's arguments");
        }
        let found = self.find(name, is_angled, is_next);
        // A name in quotes is more likely the user's own file, however much it resembles another.
        if found.is_none()
            && is_angled
            && libraries::of_header(name.as_str()).is_none()
            && packages::advice_for_header(name.as_str(), self.dialect.is_cxx()).is_empty()
            && let Some(meant) = kernc_source::closest_header(name.as_str())
            && self.find(Symbol::new(meant), true, false).is_some()
        {
            return self
                .fatal(Some(directive.place), format!("'{name}' file not found; did you mean '{meant}'?"));
        }
        self.include(name, found, Some(directive.place));
    }

    pub fn include(&mut self, name: Symbol, found: Option<Found>, at: Option<Place>) {
        let Some(found) = found else {
            if let Some(library) = libraries::of_header(name.as_str()) {
                return self.fatal(at, format!("'{name}' belongs to {library}, which kernc does not have"));
            }
            let advice = || packages::advice_for_header(name.as_str(), self.dialect.is_cxx());
            let hint = if self.dialect.is_opencl() { String::new() } else { advice() };
            return self.fatal(at, format!("'{name}' file not found{hint}"));
        };
        let guard = self.record.environment.guards.get(&found.file).copied();
        if guard.is_some_and(|guard| self.lookup(guard).is_some()) || self.record.ended_early {
            return;
        }
        if self.is_marked_once(found.file) {
            // It may be a copy, which stops being one when it is edited.
            self.note_file(found);
        } else if !self.try_as_header(found, at) {
            self.enter_file(found, at);
        }
    }

    /// `#pragma once` defines two macros that no program can spell, so that it reaches other runs as
    /// macros do. The first stands for the file's name, and spares most files the second, which stands
    /// for its contents too: one file has many paths.
    fn once_mark(&self, file: File, with_contents: bool) -> Symbol {
        let name = file.path(self.db).file_name().unwrap_or_default().as_bytes();
        let hash = if with_contents { FxBuildHasher.hash_one(file.contents(self.db)) } else { 0 };
        Symbol::from_bytes(&[b"#once ", name, &hash.to_le_bytes()].concat())
    }

    fn is_marked_once(&mut self, file: File) -> bool {
        [false, true]
            .into_iter()
            .all(|with_contents| self.lookup(self.once_mark(file, with_contents)).is_some())
    }

    pub fn mark_once(&mut self, file: File) {
        for mark in [false, true].map(|with_contents| self.once_mark(file, with_contents)) {
            self.set_macro(mark, Some(Macro::without_body(mark, MacroKind::Object)));
        }
    }

    /// Records that the tokens depend on this file.
    pub fn note_file(&mut self, found: Found) {
        self.record.files.push((found.file, found.is_system));
    }

    pub fn enter_file(&mut self, found: Found, at: Option<Place>) {
        let path = found.file.path(self.db);
        if self.include_depth() >= MAX_DEPTH {
            return self.fatal(at, format!("#include nested more than {MAX_DEPTH} deep"));
        }
        if self.record.files.len() >= MAX_INCLUSIONS {
            return self.fatal(at, format!("more than {MAX_INCLUSIONS} files are included"));
        }
        self.note_file(found);
        let text = match found.file.contents(self.db) {
            Ok(text) => text,
            Err(reason) => return self.fatal(at, format!("cannot read '{}': {reason}", path.display())),
        };
        self.has_foreign_text |= !found.is_system && !text.is_ascii();
        match encoding_fault(text) {
            Some(fault) => self.fatal(at, format!("'{}' {fault}", path.display())),
            None => self.enter_text(Some(found), Symbol::from_bytes(path.as_os_str().as_bytes()), text, at),
        }
    }

    pub fn enter_text(&mut self, found: Option<Found>, name: Symbol, text: &'a Arc<[u8]>, at: Option<Place>) {
        let file = found.map(|found| found.file);
        let Some(base) = self.record.places.add_inclusion(file, name, text.clone(), at) else {
            return self.fatal(at, "the included files exceed 2 GiB in all".to_owned());
        };
        self.note_system_range();
        let includer = std::mem::replace(&mut self.lexer, Lexer::new(text, base, self.dialect));
        self.lexer.peek();
        self.open_files.push(OpenFile {
            found,
            includer,
            first_token: self.lexer.place(),
            conditionals: Vec::new(),
        });
    }

    pub fn leave_file(&mut self) {
        self.note_system_range();
        let Some(file) = self.open_files.pop() else { return };
        if let Some(comment) = self.lexer.open_comment {
            self.error(comment, "unterminated /* comment");
        }
        if let Some(conditional) = file.conditionals.last() {
            self.error(conditional.place, "unterminated conditional directive");
        }
        if !self.record.ended_early {
            self.record.end = Some(self.lexer.place());
            self.lexer = file.includer;
        }
    }
}
