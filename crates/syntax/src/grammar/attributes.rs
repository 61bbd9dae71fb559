//! Attributes in GNU's and the standard's spelling, and the keywords that act as one.

use crate::SyntaxKind::*;
use crate::T;
use crate::parser::{Guess, Parser};

impl Parser<'_> {
    pub(super) fn at_attribute(&self) -> bool {
        match self.current {
            T![__attribute__] | T![alignas] => true,
            T!['['] => self.nth(1) == T!['['],
            kind => kind.is_attribute_keyword(),
        }
    }

    pub(super) fn attributes(&mut self) {
        while self.attribute() {}
    }

    /// Parses one keyword or one list, if that is here.
    pub(super) fn attribute(&mut self) -> bool {
        if !self.at_attribute() {
            return false;
        }
        match self.current {
            T![__attribute__] => self.node(AttributeList, |p| {
                p.bump();
                p.parenthesized(|p| p.parenthesized(Self::attribute_list));
            }),
            T!['['] => self.node(AttributeList, |p| {
                p.bracketed(T!['['], |p| p.bracketed(T!['['], Self::attribute_list));
            }),
            T![alignas] => self.keyword_attribute(),
            _ => self.node(Attribute, Self::bump),
        }
        true
    }

    /// `alignas(...)`, or the label `asm(...)`.
    pub(super) fn keyword_attribute(&mut self) {
        self.node(Attribute, |p| {
            p.bump();
            p.parenthesized(Self::argument);
        });
    }

    pub(super) fn unroll_pragma(&mut self) {
        self.node(Attribute, |p| {
            p.bump();
            p.attribute_arguments();
        });
    }

    fn attribute_list(&mut self) {
        if self.eat(T![using]) {
            self.expect(IdentifierToken);
            self.expect(T![:]);
        }
        self.separated(|p| {
            if p.current.is_word() {
                p.node(Attribute, Self::named_attribute);
            }
        });
    }

    fn named_attribute(&mut self) {
        self.bump_as(IdentifierToken);
        // C has no `::` token.
        if self.eat(T![::]) || (self.eat(T![:]) && self.expect(T![:])) {
            if !self.current.is_word() {
                return self.error("expected identifier");
            }
            self.bump_as(IdentifierToken);
        }
        self.attribute_arguments();
    }

    fn attribute_arguments(&mut self) {
        let arguments = |p: &mut Self| {
            p.list(|p| _ = p.argument());
            true
        };
        if self.at(T!['(']) && !self.attempt(Guess::AttributeArgs, arguments) {
            self.node(Skipped, Self::bump_balanced);
        }
    }
}
