//! What an editor asks of the preprocessor: the tokens of a text as it is written, what the macros are
//! and where they are named, and where an `#include` leads. No compile runs any of it.

use std::sync::Arc;

use kernc_intern::Symbol;
use kernc_source::{Db, Dialect, File, Location, Options, Span, TokenKind, Unit};

use crate::include::Found;
use crate::lexer::{Flags, Lexeme, Lexer};
use crate::macros::{Macro, MacroKind};
use crate::reader::Reader;
use crate::unit::{UnitRun, preprocess_unit, read_unit};

/// A token before any directive or macro has acted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WrittenToken {
    pub kind: TokenKind,
    pub text: Symbol,
    pub start: u32,
    pub end: u32,
    pub starts_line: bool,
}

pub fn written_tokens(text: &[u8], dialect: Dialect) -> Vec<WrittenToken> {
    let mut lexer = Lexer::new(text, 0, dialect);
    let next = || {
        let Lexeme { kind, text, place, flags, .. } = lexer.next()?;
        Some(WrittenToken {
            kind,
            text,
            start: place,
            end: lexer.place(),
            starts_line: flags.contains(Flags::LINE_START),
        })
    };
    std::iter::from_fn(next).collect()
}

/// A macro's name in the user's files: expanded, tested, defined or undefined.
pub(crate) struct Mention {
    name: Lexeme,
    definition: Option<Arc<Macro>>,
}

impl Reader<'_> {
    #[inline]
    pub(crate) fn note_mention(&mut self, name: Lexeme) {
        if let Some(mentions) = self.user.as_mut().and_then(|user| user.mentions.as_mut()) {
            mentions
                .push(Mention { name, definition: self.record.environment.macros.get(name.text).cloned() });
        }
    }
}

#[salsa::tracked(no_eq)]
fn run_with_mentions(db: &dyn Db, unit: Unit, _: ()) -> UnitRun {
    read_unit(db, unit, Some(Vec::new()))
}

/// One definition of a macro.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Definition(Arc<Macro>);

impl Definition {
    pub fn name(&self) -> Symbol {
        self.0.name
    }

    pub fn takes_arguments(&self) -> bool {
        matches!(self.0.kind, MacroKind::Function { .. })
    }

    /// Its name in the `#define`. `None` if it is predefined, or comes from `-D`.
    pub fn span(&self) -> Option<Span> {
        let (file, start) = self.0.origin?;
        Some(Span { file, start, end: start + self.0.name.as_bytes().len() as u32 })
    }

    /// The tokens that it expands to.
    pub fn replacement(&self) -> String {
        self.0.body.iter().map(|lexeme| lexeme.text.as_str()).collect::<Vec<_>>().join(" ")
    }
}

/// Where the user's files name the macro `name`, and which definition each means. A test that comes
/// before any, as in an include guard, means the next.
pub fn macro_mentions(db: &dyn Db, unit: Unit, name: Symbol) -> Vec<(Location, Definition)> {
    let run = run_with_mentions(db, unit, ());
    let (mut found, mut next) = (Vec::new(), None);
    for mention in run.mentions.iter().rev().filter(|mention| mention.name.text == name) {
        next = mention.definition.clone().or(next);
        let location = run.record.places.location(mention.name.place, unit.dialect());
        found.extend(location.zip(next.clone().map(Definition)));
    }
    found.reverse();
    found
}

/// The macros at the end of the unit, in no particular order.
pub fn macros(db: &dyn Db, unit: Unit) -> impl Iterator<Item = Definition> {
    let all = preprocess_unit(db, unit, ()).record.environment.macros.iter();
    all.filter(|it| !it.name.as_bytes().starts_with(b"#")).cloned().map(Definition)
}

/// What `name` is at the end of the unit.
pub fn macro_named(db: &dyn Db, unit: Unit, name: Symbol) -> Option<Definition> {
    preprocess_unit(db, unit, ()).record.environment.macros.get(name).cloned().map(Definition)
}

/// The file that an `#include` of `name` in `includer` reads.
pub fn included_file(
    db: &dyn Db,
    options: Options,
    includer: File,
    name: Symbol,
    is_angled: bool,
) -> Option<File> {
    let mut reader = Reader::new(db, options, Default::default());
    reader.enter_file(Found { file: includer, is_system: includer.is_system(db), next_folder: 0 }, None);
    reader.find(name, is_angled, false).map(|found| found.file)
}
