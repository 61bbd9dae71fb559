//! Telling types from expressions, and declarations from statements.

use super::Place;
use super::declarators::Form;
use super::names::PathInfo;
use crate::SyntaxKind::{self, *};
use crate::parser::{Guess, Parser};
use crate::{NameClass, T};

/// What the tokens ahead start.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Start {
    Expression,
    Type,
    /// `T(`, which a functional cast starts with as well.
    Either,
}

/// How far a `<` after an unknown name may be from its `>`.
const MAX_GUESSED_ARGS: usize = 256;

pub(super) fn names_type(class: NameClass) -> bool {
    matches!(class, NameClass::Type | NameClass::TypeTemplate)
}

impl Parser<'_> {
    /// `ends` are the tokens which, after `unknown * name`, show that this is no product.
    pub(super) fn start_with(&mut self, ends: &[SyntaxKind]) -> Start {
        let next = match self.current {
            kind if kind.is_type_keyword() => self.nth(1),
            T![typeof] | T![__underlying_type] if self.nth(1) == T!['('] => {
                self.kind_at(self.after_brackets(self.pos + 1))
            }
            _ if self.at_path() => {
                let Some(path) = self.peek_path() else { return Start::Expression };
                match self.classify(&path) {
                    class if names_type(class) => path.end.current,
                    NameClass::Unknown if self.is_used_as_type(&path, ends) => return Start::Type,
                    // A dependent name that lacks its `typename`.
                    NameClass::Value if path.qualifier.is_some() && path.end.current == IdentifierToken => {
                        return Start::Type;
                    }
                    _ => return Start::Expression,
                }
            }
            T![struct]
            | T![class]
            | T![union]
            | T![enum]
            | T![auto]
            | T![__auto_type]
            | T![_Complex]
            | T![pipe] => {
                return Start::Type;
            }
            kind if kind.is_qualifier() || kind.is_storage() || self.at_attribute() => return Start::Type,
            _ => return Start::Expression,
        };
        match next {
            T!['('] if self.is_cxx() => Start::Either,
            T!['{'] if self.is_cxx() => Start::Expression,
            _ => Start::Type,
        }
    }

    pub(super) fn what_starts(&mut self) -> Start {
        self.start_with(&[])
    }

    /// Whether what follows an unknown name makes sense only if that is a type.
    fn is_used_as_type(&self, path: &PathInfo, ends: &[SyntaxKind]) -> bool {
        let mut pos = path.end.pos;
        if path.end.current == IdentifierToken || path.end.current.is_qualifier() {
            return true;
        }
        if !matches!(path.end.current, T![*] | T![&] | T![&&]) {
            return false;
        }
        while matches!(self.kind_at(pos), T![*] | T![&] | T![&&]) {
            pos += 1;
        }
        match self.kind_at(pos) {
            T![')'] | T![,] | T![>] | T![>>] | T![>>>] => true,
            IdentifierToken => path.end.current != T![&&] && ends.contains(&self.kind_at(pos + 1)),
            kind => kind.is_qualifier(),
        }
    }

    /// Whether a block-scope declaration starts here. What can be one is one.
    pub(super) fn at_declaration(&mut self) -> bool {
        if self.at(T![__extension__]) || self.at_attribute() {
            return self.lookahead(Guess::Attributes, |p| {
                while p.eat(T![__extension__]) || p.attribute() {}
                p.at_declaration()
            });
        }
        if matches!(self.current, T![using] | T![namespace] | T![static_assert] | T![template]) {
            return true;
        }
        match self.start_with(&[T![=], T![;], T![,], T![:], T!['[']]) {
            Start::Either => self.declarator_precedes(&[T![;], T![,], T![=], T![:], T!['('], T!['{']]),
            start => start == Start::Type,
        }
    }

    /// Whether the condition, or the init-statement before it, is a declaration.
    pub(super) fn at_condition_declaration(&mut self) -> bool {
        self.is_cxx()
            && match self.start_with(&[T![=]]) {
                Start::Either => self.declarator_precedes(&[T![;], T![=], T!['{']]),
                start => start == Start::Type,
            }
    }

    fn declarator_precedes(&mut self, ends: &[SyntaxKind]) -> bool {
        self.lookahead(Guess::Declaration, |p| {
            p.specifiers(Place::Block.into());
            let name = p.declarator(Form::Named(Place::Block)).name;
            name.is_some_and(|it| it.name.is_some() && it.qualifier.is_none() && !it.has_args)
                && ends.contains(&p.current)
        })
    }

    /// Parses a type if one is here, followed by a token for which `ends` holds.
    pub(super) fn type_before(&mut self, ends: impl Fn(SyntaxKind) -> bool) -> bool {
        match self.what_starts() {
            Start::Expression => false,
            Start::Type => {
                self.type_name();
                true
            }
            Start::Either => self.attempt(Guess::Type, |p| {
                p.type_name();
                ends(p.current)
            }),
        }
    }

    /// What the tokens after the current `(` start.
    pub(super) fn start_in_parens(&mut self, ends: &[SyntaxKind]) -> Start {
        let snapshot = self.snapshot();
        self.bump();
        let start = self.with_angles(false, |p| p.start_with(ends));
        self.rewind(snapshot);
        start
    }

    /// Parses `(type)` if that is here.
    pub(super) fn parenthesized_type(&mut self) -> bool {
        let start = if self.at(T!['(']) { self.start_in_parens(&[]) } else { Start::Expression };
        match start {
            Start::Expression => false,
            Start::Type => self.parenthesized(Self::type_name).is_some(),
            // `(T())` is a value: nothing that takes a type here takes that of a function.
            Start::Either => self.attempt(Guess::Cast, |p| p.parenthesized(Self::type_name) == Some(false)),
        }
    }

    /// Whether this is `(unknown) operand`, which can only be a cast.
    pub(super) fn at_cast_to_unknown(&mut self) -> bool {
        if !matches!(self.nth(1), IdentifierToken | T![::])
            || !matches!(self.nth(2), T![')'] | T![::] | T![<])
        {
            return false;
        }
        let snapshot = self.snapshot();
        self.bump();
        let is_cast = self.with_angles(false, Self::peek_path).is_some_and(|path| {
            path.end.current == T![')']
                && matches!(
                    self.kind_at(path.end.pos + 1),
                    IdentifierToken | NumberToken | CharToken | StringToken
                )
                && (path.qualifier.is_some() || self.classify(&path) == NameClass::Unknown)
        });
        self.rewind(snapshot);
        is_cast
    }

    /// Parses template arguments after a name that lookup does not know, if they look like it.
    pub(super) fn guess_template_args(&mut self, may_be_type: bool) -> bool {
        let is_outermost = !self.in_angles;
        self.angle_closes()
            && self.attempt(Guess::TemplateArgs, |p| {
                let is_certain = p.template_args();
                is_certain
                    || matches!(p.current, T!['('] | T![<<<])
                    || (is_outermost && p.at(T![::]))
                    || (is_outermost && may_be_type && matches!(p.current, IdentifierToken | T!['{'] | T![;]))
            })
    }

    /// Whether a `>` matches the current `<`, and the two are not likely separate comparisons, as in
    /// `p.x < a || p.y > (b)` and `f(p.x < a, p.y > (b))`.
    fn angle_closes(&self) -> bool {
        let (mut angles, mut brackets) = (0i32, 0u32);
        let (mut is_joined, mut has_comma) = (false, false);
        for pos in self.pos..self.pos + MAX_GUESSED_ARGS {
            match self.kind_at(pos) {
                T!['('] | T!['['] | T!['{'] => brackets += 1,
                T![')'] | T![']'] | T!['}'] if brackets > 0 => brackets -= 1,
                T![')'] | T![']'] | T!['}'] | T![;] | Eof => return false,
                _ if brackets > 0 => {}
                T![<] => angles += 1,
                T![>] => angles -= 1,
                T![>>] => angles -= 2,
                T![>>>] => angles -= 3,
                T![&] | T![&&]
                    if matches!(self.kind_at(pos + 1), T![>] | T![>>] | T![>>>] | T![,] | T![...]) => {}
                T![&] if matches!(self.kind_at(pos - 1), T![<] | T![,]) => {}
                T![&] | T![&&] | T![|] | T![||] | T![^] | T![?] | T![:] | T![=] => is_joined |= angles == 1,
                T![,] => has_comma = true,
                T![.] | T![->] => is_joined |= has_comma,
                _ => {}
            }
            if angles <= 0 {
                // In `p.x < n >> (k)` the `>>` is a shift.
                let is_shift = angles < 0 && !self.in_angles;
                let is_called = self.kind_at(pos + 1) == T!['('] && self.kind_at(pos + 2) == T![')'];
                return !is_shift && (is_called || !is_joined);
            }
        }
        false
    }
}
