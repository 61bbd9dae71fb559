//! Where tokens come from. A place is one number: each inclusion of a file takes a range of them, one
//! for each byte, and each expansion of a macro takes one for each token of its body.

use std::sync::{Arc, OnceLock};

use kernc_intern::Symbol;
use kernc_source::{Dialect, Expansion, File, Location, Span};

use crate::lexer::Lexer;
use crate::macros::Macro;

pub(crate) type Place = u32;

/// The places of files are below this, those of expansions from it upwards.
const FIRST_EXPANDED: Place = 1 << 31;

/// One reading of a file, or of the command line's macros.
struct Inclusion {
    first: Place,
    file: Option<File>,
    name: Symbol,
    text: Arc<[u8]>,
    included_at: Option<Place>,
    line_starts: OnceLock<Vec<u32>>,
    renumberings: Vec<Renumbering>,
}

/// What a `#line` directive says about the lines after the one at `offset`.
struct Renumbering {
    offset: u32,
    line: u32,
    name: Symbol,
}

struct MacroUse {
    first: Place,
    at: Place,
    definition: Arc<Macro>,
}

#[derive(Default)]
pub(crate) struct Places {
    inclusions: Vec<Inclusion>,
    uses: Vec<MacroUse>,
}

impl Inclusion {
    fn physical_line(&self, offset: u32) -> u32 {
        let find = || memchr::memchr_iter(b'\n', &self.text).map(|at| at as u32 + 1).collect();
        self.line_starts.get_or_init(find).partition_point(|&start| start <= offset) as u32 + 1
    }
}

impl Places {
    /// The place of the text's first byte, unless places have run out.
    pub fn add_inclusion(
        &mut self,
        file: Option<File>,
        name: Symbol,
        text: Arc<[u8]>,
        included_at: Option<Place>,
    ) -> Option<Place> {
        let first = self.inclusions.last().map_or(0, |last| last.first + last.text.len() as u32 + 1);
        (first as usize + text.len() < FIRST_EXPANDED as usize).then(|| {
            let (line_starts, renumberings) = Default::default();
            self.inclusions.push(Inclusion {
                first,
                file,
                name,
                text,
                included_at,
                line_starts,
                renumberings,
            });
            first
        })
    }

    /// The place of the body's first token.
    pub fn add_use(&mut self, definition: Arc<Macro>, at: Place) -> Place {
        let first =
            self.uses.last().map_or(FIRST_EXPANDED, |last| last.first + last.definition.body.len() as u32);
        self.uses.push(MacroUse { first, at, definition });
        first
    }

    /// Gives the line after the one at `place` this number, and perhaps its file another name.
    pub fn renumber(&mut self, place: Place, line: u32, name: Option<Symbol>) {
        let name = name.unwrap_or_else(|| self.presumed(place).0);
        let index = self.inclusion_index(place);
        let inclusion = &mut self.inclusions[index];
        inclusion.renumberings.push(Renumbering { offset: place - inclusion.first, line, name });
    }

    fn inclusion_index(&self, place: Place) -> usize {
        self.inclusions.partition_point(|inclusion| inclusion.first <= place) - 1
    }

    /// The expansions that produced `place`, innermost first, each with the index in its body.
    fn expansions(&self, mut place: Place) -> impl Iterator<Item = (&MacroUse, usize)> {
        std::iter::from_fn(move || {
            let index =
                (place >= FIRST_EXPANDED).then(|| self.uses.partition_point(|it| it.first <= place))?;
            let found = &self.uses[index - 1];
            let token = std::mem::replace(&mut place, found.at) - found.first;
            Some((found, token as usize))
        })
    }

    /// The inclusion and offset of `place`, or of the outermost macro use that produced it.
    fn written(&self, place: Place) -> (&Inclusion, u32) {
        let place = self.expansions(place).last().map_or(place, |(outermost, _)| outermost.at);
        let inclusion = &self.inclusions[self.inclusion_index(place)];
        (inclusion, place - inclusion.first)
    }

    /// What `__FILE__` and `__LINE__` are at `place`.
    pub fn presumed(&self, place: Place) -> (Symbol, u32) {
        let (inclusion, offset) = self.written(place);
        let line = inclusion.physical_line(offset);
        let earlier = inclusion.renumberings.partition_point(|it| it.offset < offset);
        match inclusion.renumberings[..earlier].last() {
            Some(it) => {
                (it.name, it.line.wrapping_add(line - inclusion.physical_line(it.offset)).wrapping_sub(1))
            }
            None => (inclusion.name, line),
        }
    }

    /// The presumed file and line of `place`, and its column in bytes, from 1.
    pub fn position(&self, place: Place) -> (Symbol, u32, u32) {
        let ((file, line), (inclusion, offset)) = (self.presumed(place), self.written(place));
        let before = &inclusion.text[..offset as usize];
        (file, line, offset + 1 - memchr::memrchr(b'\n', before).map_or(0, |at| at as u32 + 1))
    }

    /// Whether `second` is written right after `first`, a token of this length.
    pub fn touch(first: Place, length: usize, second: Place) -> bool {
        second < FIRST_EXPANDED && first as usize + length == second as usize
    }

    pub fn location(&self, place: Place, dialect: Dialect) -> Option<Location> {
        let span_at = |place| {
            let (inclusion, start) = self.written(place);
            let mut lexer = Lexer::new(&inclusion.text[start as usize..], start, dialect);
            lexer.in_directive = true;
            lexer.next();
            Some(Span { file: inclusion.file?, start, end: lexer.place() })
        };
        let step = |(used, token): (&MacroUse, usize)| {
            let lexeme = used.definition.body[token];
            let end = lexeme.place + lexeme.text.as_bytes().len() as u32;
            let span = Span { file: used.definition.origin?.0, start: lexeme.place, end };
            Some(Expansion { name: used.definition.name, span })
        };
        let mut expansions: Vec<_> = self.expansions(place).filter_map(step).collect();
        expansions.reverse();
        let includer = |&place: &Place| self.written(place).0.included_at;
        let mut includes: Vec<_> =
            std::iter::successors(includer(&place), includer).filter_map(span_at).collect();
        includes.reverse();
        Some(Location { span: span_at(place)?, expansions, includes })
    }
}
