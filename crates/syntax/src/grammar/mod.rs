//! The rules, by recursive descent. `kernc.ungram` gives the shape of what each builds.
//!
//! Every rule returns on any input, and leaves an error wherever the tree lacks something.

mod ambiguity;
mod attributes;
mod classes;
mod declarations;
mod declarators;
mod expressions;
mod names;
mod primaries;
mod specifiers;
mod statements;
mod templates;

pub(crate) use names::SavedPath;

use kernc_intern::Symbol;

use crate::SyntaxKind::Eof;
use crate::parser::Parser;
use crate::scopes::Owner;

/// Where specifiers and declarators stand.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    File,
    Block,
    Member { class: Owner, name: Option<Symbol> },
    Parameter,
    TemplateParameter,
    TypeName,
}

#[derive(Clone, Copy)]
struct Context {
    place: Place,
    /// Whether `template <...>` comes before the declaration.
    is_template: bool,
}

impl From<Place> for Context {
    fn from(place: Place) -> Self {
        Self { place, is_template: false }
    }
}

impl Context {
    fn class(self) -> Option<Owner> {
        if let Place::Member { class, .. } = self.place { Some(class) } else { None }
    }
}

impl Parser<'_> {
    pub(crate) fn item(&mut self) {
        self.sequence(Eof, |p| p.declaration(Place::File.into()));
    }

    pub(crate) fn body(&mut self) {
        self.function_body();
        if !self.at(Eof) {
            self.error("expected the end of the function body");
        }
    }
}
