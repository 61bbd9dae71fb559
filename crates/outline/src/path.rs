//! Names as they are written in a declaration: `a`, `::n::A<T>::~A`, `operator new[]`.

use std::ops::Range;

use kernc_intern::{Symbol, sym};
use kernc_source::TokenKind::*;

use crate::cursor::Outliner;
use crate::keyword::Keyword;

#[derive(Clone, Debug, Default)]
pub(crate) struct Path {
    /// The tokens of the last component, without its template arguments. Empty if there is none.
    pub last: Range<usize>,
    pub has_arguments: bool,
    /// The component before the last, and whether it has template arguments.
    pub qualifier: Option<(Symbol, bool)>,
    pub is_qualified: bool,
    /// Whether it is an operator or a destructor, and so cannot be a type.
    pub is_special: bool,
    pub end: usize,
}

impl Path {
    /// Whether it ends in `::`, as the class of a pointer to member does.
    pub fn is_incomplete(&self) -> bool {
        self.last.is_empty()
    }

    pub fn is_plain(&self) -> bool {
        !self.is_qualified && !self.has_arguments && !self.is_incomplete()
    }
}

impl Outliner<'_> {
    pub fn starts_path(&self, at: usize) -> bool {
        match self.kind(at) {
            Identifier => matches!(self.keyword(at), None | Some(Keyword::Operator | Keyword::Cast)),
            kind => kind == ColonColon || kind == Tilde && self.dialect.is_cxx(),
        }
    }

    /// Outside expressions, a `<` after a name always opens arguments.
    pub fn path(&mut self, mut at: usize) -> Path {
        let mut path = Path::default();
        loop {
            if self.kind(at) == ColonColon {
                let previous = self.tokens[path.last.clone()].first().map(|it| (it.text, path.has_arguments));
                path = Path { qualifier: previous, is_qualified: true, ..Path::default() };
                at += 1 + usize::from(self.keyword(at + 1) == Some(Keyword::Template));
            }
            if self.kind(at) == Tilde {
                path.is_special = true;
                at += 1;
            }
            if self.kind(at) != Identifier || !self.starts_path(at) {
                break;
            }
            let is_operator = self.keyword(at) == Some(Keyword::Operator);
            path.is_special |= is_operator;
            path.last = at..if is_operator { self.operator_end(at + 1) } else { at + 1 };
            at = path.last.end;
            // In CUDA, `operator<<<T>` has the token `<<<`.
            let open = if self.kind(at - 1) == LessLessLess { at - 1 } else { at };
            if self.dialect.is_cxx()
                && matches!(self.kind(open), Less | LessLessLess)
                && let Some(end) = self.arguments(open)
            {
                (path.has_arguments, at) = (true, end);
            }
            if path.is_special || self.kind(at) != ColonColon {
                break;
            }
        }
        Path { end: at, ..path }
    }

    fn operator_end(&mut self, mut at: usize) -> usize {
        match self.kind(at) {
            Semicolon | LBrace | RBrace => at,
            String => at + 1 + usize::from(self.kind(at + 1) == Identifier),
            Identifier if self.is(at, sym!("new")) || self.is(at, sym!("delete")) => {
                let is_array = self.kind(at + 1) == LBracket && self.kind(at + 2) == RBracket;
                if is_array { at + 3 } else { at + 1 }
            }
            // A conversion function's type reaches to its parameters.
            Identifier | ColonColon => loop {
                at = match self.kind(at) {
                    Identifier
                        if self.keyword(at) == Some(Keyword::TypeOperator) && self.kind(at + 1) == LParen =>
                    {
                        self.after(at + 1)
                    }
                    Identifier | ColonColon | Star | Amp | AmpAmp => at + 1,
                    Less => self.arguments(at).unwrap_or(at + 1),
                    _ => return at,
                };
            },
            _ => self.after(at),
        }
    }

    /// The last component of a complete path.
    pub fn text(&self, path: &Path) -> Symbol {
        match &self.tokens[path.last.clone()] {
            [only] => only.text,
            [_, shift] if shift.kind == LessLessLess => sym!("operator<<"),
            parts => Symbol::from_bytes(
                &parts.iter().flat_map(|part| part.text.as_bytes()).copied().collect::<Vec<_>>(),
            ),
        }
    }
}
