//! System headers as queries of their own, and how the run over a unit's files steps over them.
//!
//! A header's key names the header before it, whose macros it inherits, and those of the user's macros
//! that it reads. Which those are shows only by reading it. So it is first read without any, and then
//! again with each that it asked for, until it asks for no more. Nearly always the first try stands.
//! After an edit every try is a memo.

use std::ops::Range;
use std::sync::Arc;

use kernc_intern::{Symbol, interned};
use kernc_source::{Db, Location, Options, Token};
use rustc_hash::FxHashMap;

use crate::editor::Mention;
use crate::include::Found;
use crate::macros::Macro;
use crate::places::Place;
use crate::pragma::PragmaState;
use crate::predefined::predefined;
use crate::reader::{Reader, Record};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct HeaderKey {
    options: Options,
    previous: Option<Header>,
    found: Found,
    /// What the user defined or undefined, without places, sorted by name.
    macros: Vec<(Symbol, Option<Arc<Macro>>)>,
    pragmas: PragmaState,
    /// `__COUNTER__` and the depth of inclusion, if the header reads either.
    position: Option<(u32, u32)>,
}

interned! {
    /// A system header as read at one `#include`, with all that it includes. It does not name the
    /// unit, and stays the same while the headers before it and the macros that it reads do.
    pub struct Header(HeaderKey);
}

pub(crate) struct HeaderRun {
    pub tokens: Vec<Token>,
    pub record: Record,
    /// Whether it holds whole declarations, so that it can be outlined alone.
    stands_alone: bool,
}

#[salsa::tracked(no_eq)]
pub(crate) fn preprocess_header(db: &dyn Db, header: Header, _: ()) -> HeaderRun {
    let _span = tracing::info_span!("preprocess_header").entered();
    let before = match header.previous {
        Some(previous) => &preprocess_header(db, previous, ()).record,
        None => predefined(db, header.options, ()),
    };
    let mut reader = Reader::new(db, header.options, before.environment.clone());
    for (name, definition) in &header.macros {
        reader.record.environment.macros.set(*name, definition.clone());
    }
    reader.record.pragmas = header.pragmas.clone();
    (reader.record.counter, reader.outer_files) = header.position.unwrap_or((0, 1));
    reader.enter_file(header.found, None);
    reader.run();
    reader.trim();
    HeaderRun { stands_alone: reader.is_between_declarations(), tokens: reader.tokens, record: reader.record }
}

/// A `#define` or `#undef` that the user's run has made, and that no header has overridden.
struct OwnMacro {
    definition: Option<Arc<Macro>>,
    /// Whether a header has read it, so that later headers inherit it.
    is_inherited: bool,
}

/// Where the user's run included a header.
pub(crate) struct HeaderUse {
    pub header: Header,
    pub at: Option<Place>,
    pub tokens_before: u32,
    pub files_before: usize,
}

#[derive(Default)]
pub(crate) struct UserState {
    macros: FxHashMap<Symbol, OwnMacro>,
    pub headers: Vec<HeaderUse>,
    pub system_ranges: Vec<Range<u32>>,
    /// Only a run for an editor keeps these.
    pub mentions: Option<Vec<Mention>>,
    /// How many tokens `system_ranges` accounts for.
    classified: u32,
}

impl UserState {
    pub fn note_macro(&mut self, name: Symbol, definition: Option<Arc<Macro>>) {
        self.macros.insert(name, OwnMacro { definition, is_inherited: false });
    }
}

/// Extends a location in a header by the `#include` lines that lead to that header.
pub(crate) fn add_includer(location: &mut Location, includer: Option<&Location>) {
    if let Some(includer) = includer {
        location.includes.splice(0..0, includer.includes.iter().copied().chain([includer.span]));
    }
}

impl<'a> Reader<'a> {
    /// Records whether the tokens since the last change of file are a system header's.
    pub fn note_system_range(&mut self) {
        let (is_system, end) = (self.in_system_header(), self.tokens.len() as u32);
        let Some(user) = &mut self.user else { return };
        let start = std::mem::replace(&mut user.classified, end);
        match user.system_ranges.last_mut() {
            _ if !is_system || start == end => {}
            Some(last) if last.end == start => last.end = end,
            _ => user.system_ranges.push(start..end),
        }
    }

    /// Steps over `found` as a [`Header`], if it can be one.
    pub fn try_as_header(&mut self, found: Found, at: Option<Place>) -> bool {
        if !found.is_system || self.in_system_header() || !self.is_between_declarations() {
            return false;
        }
        let Some((header, run)) =
            self.settle_header(found).filter(|(_, run)| run.stands_alone || run.record.ended_early)
        else {
            return false;
        };
        let includer = at.filter(|_| !run.record.diagnostics.is_empty()).and_then(|at| self.location(at));
        for mut diagnostic in run.record.diagnostics.iter().cloned() {
            match &mut diagnostic.location {
                Some(location) => add_includer(location, includer.as_ref()),
                None => diagnostic.location = includer.clone(),
            }
            self.record.diagnostics.push(diagnostic);
        }
        if run.record.ended_early {
            self.stop();
        }
        let (Some(user), record) = (&mut self.user, &mut self.record) else { return false };
        let (tokens_before, files_before) = (self.tokens.len() as u32, record.files.len());
        user.headers.push(HeaderUse { header, at, tokens_before, files_before });
        record.environment = run.record.environment.clone();
        record.pragmas = run.record.pragmas.clone();
        if run.record.read_position {
            record.counter = run.record.counter;
        }
        user.macros.retain(|&name, _| !run.record.written.contains(name));
        for (&name, own) in &mut user.macros {
            own.is_inherited |= run.record.read.contains(name);
            record.environment.macros.set(name, own.definition.clone());
        }
        true
    }

    /// Finds the key under which `found` reads just as it would read here.
    fn settle_header(&self, found: Found) -> Option<(Header, &'a HeaderRun)> {
        let user = self.user.as_ref()?;
        let mut key = HeaderKey {
            options: self.options,
            previous: user.headers.last().map(|used| used.header),
            found,
            macros: Vec::new(),
            pragmas: self.record.pragmas.clone(),
            position: None,
        };
        loop {
            let header = Header::intern(key.clone());
            let run = preprocess_header(self.db, header, ());
            for (&name, own) in &user.macros {
                if !own.is_inherited
                    && run.record.read.contains(name)
                    && header.macros.iter().all(|it| it.0 != name)
                {
                    key.macros.push((name, own.definition.as_ref().map(|it| Arc::new(it.placeless()))));
                }
            }
            key.macros.sort_by_key(|(name, _)| name.as_bytes());
            if run.record.read_position {
                key.position = Some((self.record.counter, self.include_depth().max(1)));
            }
            if key == *header {
                return Some((header, run));
            }
        }
    }
}
