//! The outliner's state, and its ways of stepping over tokens.
//!
//! Each method takes the index of a token and returns the index after what it read. Brackets are matched
//! once and then jumped over, so a `}` that a method meets ends the enclosing scope. So does the input.

use std::ops::Range;

use kernc_intern::Symbol;
use kernc_source::TokenKind::{self, *};
use kernc_source::{Dialect, Token};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use crate::keyword::{Keyword, keywords};
use crate::{Name, NameKind};

pub(crate) struct Outliner<'a> {
    pub tokens: &'a [Token],
    pub dialect: Dialect,
    keywords: &'static [Option<Keyword>],
    closers: Vec<u32>,
    pub templates: &'a mut FxHashSet<Symbol>,
    /// The template parameters in scope, each with whether it is a template itself.
    pub parameters: Vec<(Symbol, bool)>,
    /// No `<` before this index has a `>`. Remembering that keeps the work linear.
    unclosed_angles_end: usize,
    /// How many class specifiers are being read.
    pub depth: u32,
    /// What the current item has so far.
    pub names: SmallVec<[Name; 1]>,
    pub bodies: SmallVec<[Range<u32>; 1]>,
    pub item_is_template: bool,
}

/// For each opening bracket, the index of its partner. An unclosed `{` reaches to the end, and an
/// unclosed `(` or `[` is its own partner.
fn match_brackets(tokens: &[Token]) -> Vec<u32> {
    let mut closers = vec![0; tokens.len()];
    let mut open: Vec<(TokenKind, u32)> = Vec::new();
    for (token, index) in tokens.iter().zip(0..) {
        let opener = match token.kind {
            LParen | LBracket | LBrace => {
                closers[index as usize] = if token.kind == LBrace { tokens.len() as u32 } else { index };
                open.push((token.kind, index));
                continue;
            }
            RParen => LParen,
            RBracket => LBracket,
            RBrace => {
                while open.pop_if(|top| top.0 != LBrace).is_some() {}
                LBrace
            }
            _ => continue,
        };
        if let Some((_, start)) = open.pop_if(|top| top.0 == opener) {
            closers[start as usize] = index;
        }
    }
    closers
}

impl<'a> Outliner<'a> {
    pub fn new(tokens: &'a [Token], dialect: Dialect, templates: &'a mut FxHashSet<Symbol>) -> Self {
        Self {
            tokens,
            dialect,
            keywords: keywords(dialect),
            closers: match_brackets(tokens),
            templates,
            parameters: Vec::new(),
            unclosed_angles_end: 0,
            depth: 0,
            names: SmallVec::new(),
            bodies: SmallVec::new(),
            item_is_template: false,
        }
    }

    pub fn kind(&self, at: usize) -> TokenKind {
        self.tokens.get(at).map_or(RBrace, |token| token.kind)
    }

    pub fn keyword(&self, at: usize) -> Option<Keyword> {
        match *self.keywords.get(self.tokens.get(at)?.text.index())? {
            Some(Keyword::Transform) => (self.kind(at + 1) == LParen).then_some(Keyword::TypeOperator),
            other => other,
        }
    }

    /// The identifier at `at`, if it is no keyword.
    pub fn name(&self, at: usize) -> Option<Symbol> {
        (self.kind(at) == Identifier && self.keyword(at).is_none()).then(|| self.tokens[at].text)
    }

    pub fn is(&self, at: usize, text: Symbol) -> bool {
        self.tokens.get(at).is_some_and(|token| token.text == text)
    }

    /// The partner of the opening bracket at `at`.
    pub fn closer(&self, at: usize) -> usize {
        self.closers[at] as usize
    }

    /// Steps over one token, or one bracketed group.
    pub fn after(&self, at: usize) -> usize {
        let last = if matches!(self.kind(at), LParen | LBracket | LBrace) { self.closer(at) } else { at };
        (last + 1).min(self.tokens.len())
    }

    pub fn declare(&mut self, text: Symbol, kind: NameKind) {
        let name = Name { text, kind, is_template: self.item_is_template };
        let repeats = |known: &Name| {
            *known == name
                || kind == NameKind::TagMention && known.kind == NameKind::Tag && known.text == text
        };
        // Searching only the latest names keeps a huge item linear.
        if !self.names.iter().rev().take(64).any(repeats) {
            self.names.push(name);
        }
    }

    /// Like `after`, but notes each `struct X` that is not inside braces.
    pub fn step(&mut self, mut at: usize) -> usize {
        let end = self.after(at);
        while at < end {
            at = match self.keyword(at) {
                Some(Keyword::Class | Keyword::Enum) => self.nested_class_specifier(at),
                _ if self.kind(at) == LBrace => self.after(at),
                _ => at + 1,
            };
        }
        at
    }

    pub fn attributes(&self, mut at: usize) -> usize {
        loop {
            at =
                match self.kind(at) {
                    LBracket if self.kind(at + 1) == LBracket => self.after(at),
                    Identifier if self.keyword(at) == Some(Keyword::Attribute) => {
                        if self.kind(at + 1) == LParen { self.after(at + 1) } else { at + 1 }
                    }
                    _ => return at,
                };
        }
    }

    /// Whether the `<` at `at` starts template arguments, where it could also be a comparison.
    pub fn opens_arguments(&self, at: usize) -> bool {
        let before = |distance| at.wrapping_sub(distance);
        let Some(name) = self.name(before(1)) else {
            return matches!(self.keyword(before(1)), Some(Keyword::Cast | Keyword::Template));
        };
        let parameter = |name| self.parameters.iter().rev().take(256).find(|it| Some(it.0) == name);
        match self.kind(before(2)) {
            Identifier if self.keyword(before(2)) == Some(Keyword::Template) => return true,
            // A member of a dependent type is a template only after the keyword.
            ColonColon => {
                let is_dependent = match self.kind(before(3)) {
                    Greater | GreaterGreater | GreaterGreaterGreater => !self.parameters.is_empty(),
                    _ => parameter(self.name(before(3))).is_some(),
                };
                if is_dependent {
                    return false;
                }
            }
            _ => {
                if let Some(&(_, is_template)) = parameter(Some(name)) {
                    return is_template;
                }
            }
        }
        self.templates.contains(&name)
    }

    /// Steps over template arguments, if they have an end.
    pub fn arguments(&mut self, open: usize) -> Option<usize> {
        self.angles(open, false)
    }

    /// Steps over template parameters, and brings them into scope.
    pub fn template_parameters(&mut self, open: usize) -> Option<usize> {
        self.angles(open, true)
    }

    fn angles(&mut self, open: usize, declares: bool) -> Option<usize> {
        if open < self.unclosed_angles_end {
            return None;
        }
        let (mut at, mut depth) = (open + 1, 1);
        // Where the current template parameter starts, until its default argument does.
        let mut parameter = declares.then_some(at);
        loop {
            let kind = self.kind(at);
            if depth == 1 && declares && matches!(kind, Comma | Eq | Greater) {
                if let Some(start) =
                    parameter.filter(|&start| start + 1 < at && self.kind(at - 2) != ColonColon)
                    && let Some(name) = self.name(at - 1)
                {
                    self.parameters.push((name, self.keyword(start) == Some(Keyword::Template)));
                }
                parameter = (kind == Comma).then_some(at + 1);
            }
            match kind {
                Less if self.opens_arguments(at) => depth += 1,
                Greater => depth -= 1,
                GreaterGreater => depth -= 2,
                GreaterGreaterGreater => depth -= 3,
                // In `a = f < y, b = y > x`, it was only a namesake of `f` that is a template.
                Eq if !declares => {
                    self.unclosed_angles_end = at;
                    return None;
                }
                Semicolon | RParen | RBracket | RBrace => {
                    self.unclosed_angles_end = at;
                    return None;
                }
                Identifier => match self.keyword(at) {
                    Some(Keyword::Operator) if !matches!(self.kind(at + 1), LParen | LBracket | RBrace) => {
                        at += 1
                    }
                    Some(Keyword::Class | Keyword::Enum) if parameter.is_none() => self.mention(at),
                    _ => {}
                },
                LParen | LBracket | LBrace => at = self.step(at) - 1,
                _ => {}
            }
            at += 1;
            if depth <= 0 {
                return Some(at);
            }
        }
    }

    /// Steps to the `,` or `;` after an initializer.
    pub fn expression(&mut self, mut at: usize) -> usize {
        loop {
            at = match self.kind(at) {
                Comma | Semicolon | RBrace => return at,
                Less if self.dialect.is_cxx() && self.opens_arguments(at) => {
                    self.arguments(at).unwrap_or(at + 1)
                }
                // No expression goes on with a word after `}`, so a `;` is missing.
                LBrace if self.kind(self.after(at)) == Identifier => return self.after(at),
                _ => self.step(at),
            };
        }
    }

    /// Steps past the next `;`, or a `}` that a word follows.
    pub fn rest_of_declaration(&mut self, mut at: usize) -> usize {
        loop {
            at = self.expression(at);
            match self.kind(at) {
                Comma => at += 1,
                Semicolon => return at + 1,
                _ => return at,
            }
        }
    }
}
