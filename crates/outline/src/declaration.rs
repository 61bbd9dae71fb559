//! One declaration: where it ends, what it declares, and where its body is.
//!
//! The first name is the type and the next the declarator, except in constructors, destructors,
//! conversions and deduction guides.

use kernc_intern::{Symbol, sym};
use kernc_source::TokenKind::*;

use crate::NameKind;
use crate::cursor::Outliner;
use crate::keyword::Keyword;
use crate::path::Path;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scope {
    Namespace,
    /// An anonymous union exports its members to the namespace.
    Class {
        name: Option<Symbol>,
        exports: bool,
    },
}

impl Scope {
    pub fn exports(self) -> bool {
        matches!(self, Self::Namespace | Self::Class { exports: true, .. })
    }
}

/// What the last `template` before a declaration makes of it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Templating {
    None,
    Template,
    Specialization,
    Instantiation,
}

/// What precedes a declaration's names.
#[derive(Clone, Copy)]
pub(crate) struct Context {
    pub scope: Scope,
    pub templating: Templating,
    pub kind: NameKind,
    pub is_friend: bool,
    /// Whether this is a type inside another declaration's parentheses, initializer or alias.
    pub is_nested: bool,
}

impl Context {
    pub fn new(scope: Scope) -> Self {
        Self {
            scope,
            templating: Templating::None,
            kind: NameKind::Value,
            is_friend: false,
            is_nested: false,
        }
    }
}

impl Outliner<'_> {
    /// Reads at least one token, which is not a `}`.
    pub fn declaration(&mut self, start: usize, scope: Scope) -> usize {
        let outer_parameters = self.parameters.len();
        let end = self.specifiers(start, Context::new(scope));
        self.parameters.truncate(outer_parameters);
        end.max(start + 1)
    }

    /// Only an unqualified primary template joins the set.
    pub fn note_template(&mut self, path: &Path, context: Context) {
        if context.templating == Templating::Template && path.is_plain() && !path.is_special {
            self.templates.insert(self.text(path));
        }
    }

    pub fn declare_path(&mut self, path: &Path, kind: NameKind, context: Context) {
        if path.is_incomplete() {
            return;
        }
        self.note_template(path, context);
        if context.is_friend {
            if !path.is_qualified {
                self.declare(self.text(path), NameKind::Friend);
            }
        } else if context.templating == Templating::Instantiation {
            self.declare(self.text(path), NameKind::Instantiation);
        } else if context.scope.exports() {
            // `template<> void A<int>::f()` specializes `A`'s member, not a template named `f`.
            let is_specialization = path.has_arguments
                || context.templating == Templating::Specialization && path.qualifier.is_none_or(|it| !it.1);
            if let Some((qualifier, _)) = path.qualifier {
                self.declare(qualifier, NameKind::Member);
            }
            if is_specialization {
                self.declare(self.text(path), NameKind::Specialization);
            } else if path.qualifier.is_none() {
                self.declare(self.text(path), kind);
            }
        }
    }

    /// Reads the specifiers, and goes on to the rest of the declaration.
    fn specifiers(&mut self, mut at: usize, mut context: Context) -> usize {
        let mut has_type = false;
        loop {
            at = self.attributes(at);
            at = match self.keyword(at) {
                Some(Keyword::Specifier | Keyword::Inline) => at + 1,
                Some(Keyword::Extern) => at + 1 + usize::from(self.kind(at + 1) == String),
                Some(Keyword::Typedef) => {
                    context.kind = NameKind::Typedef;
                    at + 1
                }
                Some(Keyword::Friend) => {
                    context.is_friend = true;
                    at + 1
                }
                Some(Keyword::Type) => {
                    has_type = true;
                    at + 1
                }
                Some(Keyword::TypeOperator) if self.kind(at + 1) != LParen => at + 1,
                Some(Keyword::TypeOperator) => {
                    has_type = true;
                    at = self.step(at + 1);
                    if self.kind(at) == ColonColon { self.path(at).end } else { at }
                }
                Some(Keyword::Class | Keyword::Enum) => {
                    has_type = true;
                    self.class_specifier(at, context)
                }
                // These start another declaration, so a `;` is missing.
                Some(Keyword::Template | Keyword::Using | Keyword::Namespace) if has_type => return at,
                Some(Keyword::Template) => self.template_head(at, &mut context),

                Some(Keyword::Using) => return self.using(at + 1, context),
                Some(Keyword::Namespace) => {
                    if let Some(name) = self.name(at + 1).filter(|_| self.kind(at + 2) == Eq) {
                        self.declare(name, NameKind::NamespaceAlias);
                    }
                    return self.rest_of_declaration(at + 1);
                }
                Some(Keyword::StaticAssert | Keyword::Asm) => return self.rest_of_declaration(at + 1),
                _ if !has_type && self.starts_path(at) => {
                    let path = self.path(at);
                    if self.is_unknown_macro(&path) {
                        at = self.after(path.end);
                        continue;
                    }
                    if self.is_declarator(&path, context) {
                        let is_guide = self.kind(path.end) == LParen
                            && context.scope == Scope::Namespace
                            && !path.is_special
                            && self.kind(self.after(path.end)) == Arrow;
                        let kind = if is_guide { NameKind::DeductionGuide } else { context.kind };
                        return self.declarators(at, Context { kind, ..context });
                    }
                    has_type = true;
                    path.end
                }
                _ => return self.declarators(at, context),
            };
        }
    }

    fn template_head(&mut self, at: usize, context: &mut Context) -> usize {
        context.templating = match (self.kind(at + 1), self.kind(at + 2)) {
            (Less, Greater) => Templating::Specialization,
            (Less, _) => Templating::Template,
            _ => Templating::Instantiation,
        };
        let has_parameters = context.templating != Templating::Instantiation;
        has_parameters.then(|| self.template_parameters(at + 1)).flatten().unwrap_or(at + 1)
    }

    fn using(&mut self, mut at: usize, context: Context) -> usize {
        if let Some(keyword @ (Keyword::Namespace | Keyword::Enum)) = self.keyword(at) {
            let path = self.path(at + 1);
            if keyword == Keyword::Namespace && context.scope == Scope::Namespace && !path.is_incomplete() {
                self.declare(self.text(&path), NameKind::UsingDirective);
            }
            return self.rest_of_declaration(path.end);
        }
        loop {
            let path = self.path(at + usize::from(self.is(at, sym!("typename"))));
            at = self.attributes(path.end);
            if self.kind(at) == Eq {
                self.declare_path(&path, NameKind::Typedef, context);
                return self.rest_of_declaration(at);
            }
            if context.scope == Scope::Namespace && !path.is_incomplete() {
                self.declare(self.text(&path), NameKind::Using);
            }
            if self.kind(at) != Comma {
                return self.rest_of_declaration(at);
            }
            at += 1;
        }
    }

    /// As in `BOUNDS(256) void k() { }`. Going on after it still finds `k`.
    fn is_unknown_macro(&self, path: &Path) -> bool {
        self.kind(path.end) == LParen
            && !path.is_special
            && matches!(
                self.keyword(self.after(path.end)),
                Some(Keyword::Type | Keyword::Class | Keyword::Inline)
            )
            && self.old_style_body(path.end).is_none()
    }

    /// Whether the first name of a declaration is what it declares, rather than its type.
    fn is_declarator(&self, path: &Path, context: Context) -> bool {
        if path.is_special || path.is_incomplete() {
            return path.is_special;
        }
        let open = path.end;
        if self.kind(open) != LParen {
            // Old C implies `int`.
            let is_array = self.kind(open) == LBracket && self.kind(open + 1) != LBracket;
            return !self.dialect.is_cxx() && (is_array || matches!(self.kind(open), Eq | Comma | Semicolon));
        }
        let class = match context.scope {
            Scope::Class { name, .. } if !path.is_qualified => name,
            _ => path.qualifier.map(|qualifier| qualifier.0),
        };
        // The parentheses hold either parameters or, as in `T (*p)[2]` and `T (x);`, a declarator.
        match self.kind(open + 1) {
            Star | Amp | AmpAmp | Caret | LParen => false,
            _ if class == Some(self.text(path)) => true,
            Identifier | ColonColon => {
                let next = self.after(open);
                let is_old_style = !self.dialect.is_cxx()
                    && (self.kind(next) == LBrace || self.old_style_body(open).is_some());
                is_old_style
                    || self.kind(next) == Arrow
                    || !matches!(self.keyword(open + 1), None | Some(Keyword::Operator | Keyword::Attribute))
            }
            _ => true,
        }
    }

    fn declarators(&mut self, mut at: usize, context: Context) -> usize {
        loop {
            let parameters;
            (at, parameters) = self.declarator(at, context);
            if let Some(body) = parameters.and_then(|open| self.old_style_body(open)) {
                return self.body(body);
            }
            at = self.after_declarator(at);
            at = match self.kind(at) {
                LBrace | Colon | Identifier if parameters.is_some() && self.starts_body(at) => {
                    return self.body(at);
                }
                LBrace => self.after(at),
                Eq | Colon => self.expression(at),
                _ => at,
            };
            match self.kind(at) {
                Comma => at += 1,
                Semicolon => return at + 1,
                _ => return at,
            }
        }
    }

    /// Reads to the end of the name, or of the parentheses around it. Also returns where the
    /// parameters are, if the name may be a function's.
    fn declarator(&mut self, mut at: usize, context: Context) -> (usize, Option<usize>) {
        // The open parentheses, each with whether a `*` or `&` follows it.
        let mut levels = smallvec::SmallVec::<[(usize, bool); 4]>::new();
        loop {
            at = self.attributes(at);
            match self.kind(at) {
                Star | Amp | AmpAmp | Caret => levels.last_mut().into_iter().for_each(|level| level.1 = true),
                LParen => levels.push((at, false)),
                Identifier
                    if matches!(self.keyword(at), Some(Keyword::Specifier | Keyword::TypeOperator)) => {}
                // A structured binding.
                LBracket if context.scope.exports() && self.kind(at + 1) == Identifier => {
                    for index in at + 1..self.closer(at) {
                        self.name(index).into_iter().for_each(|name| self.declare(name, NameKind::Value));
                    }
                    break;
                }
                _ if self.starts_path(at) => {
                    let path = self.path(at);
                    at = path.end;
                    if path.is_incomplete() {
                        continue;
                    }
                    self.declare_path(&path, context.kind, context);
                    break;
                }
                _ => break,
            }
            at += 1;
        }
        let mut suffix = self.attributes(at);
        for &(open, has_pointer) in levels.iter().rev() {
            if has_pointer || suffix != self.closer(open) {
                break;
            }
            suffix += 1;
        }
        if let Some(&(outermost, _)) = levels.first() {
            at = at.max(self.step(outermost));
        }
        (at, (self.kind(suffix) == LParen).then_some(suffix))
    }

    /// Steps over parameters, bounds, qualifiers, attributes and a trailing return type.
    fn after_declarator(&mut self, mut at: usize) -> usize {
        loop {
            at = match (self.kind(at), self.keyword(at)) {
                (Comma | Semicolon | Eq | Colon | LBrace | RBrace, _) => return at,
                (
                    _,
                    Some(
                        Keyword::Try
                        | Keyword::Template
                        | Keyword::Using
                        | Keyword::Namespace
                        | Keyword::Typedef,
                    ),
                ) => {
                    return at;
                }

                (_, Some(Keyword::Class | Keyword::Enum)) => {
                    self.mention(at);
                    at + 1
                }
                _ if self.starts_path(at) => self.path(at).end,
                _ => self.step(at),
            };
        }
    }

    /// The `{` of a K&R definition whose list of parameter names opens at `open`.
    fn old_style_body(&self, open: usize) -> Option<usize> {
        let close = self.closer(open);
        let is_list =
            |at: usize| if (at - open) % 2 == 1 { self.name(at).is_some() } else { self.kind(at) == Comma };
        if self.dialect.is_cxx()
            || self.kind(close + 1) != Identifier
            || matches!(self.keyword(close + 1), Some(Keyword::Attribute | Keyword::Asm))
            || !(open + 1..close).all(is_list)
        {
            return None;
        }
        let mut at = close + 1;
        for _ in 0..(close - open) / 2 {
            while !matches!(self.kind(at), Semicolon | LBrace | RBrace) {
                at = self.after(at);
            }
            (self.kind(at) == Semicolon).then_some(())?;
            at += 1;
            if self.kind(at) == LBrace {
                return Some(at);
            }
        }
        None
    }

    fn starts_body(&self, at: usize) -> bool {
        self.kind(at) != Identifier || self.keyword(at) == Some(Keyword::Try)
    }

    /// `try`? (`:` initializers)? `{ }` handlers
    fn body(&mut self, start: usize) -> usize {
        let has_handlers = self.keyword(start) == Some(Keyword::Try);
        let first = start + usize::from(has_handlers);
        let mut at = first;
        // Braces after a name initialize a member.
        while !(self.kind(at) == LBrace
            && (at == first || matches!(self.kind(at - 1), RParen | RBrace | Ellipsis | Colon | Comma)))
        {
            match self.kind(at) {
                Semicolon => return at + 1,
                RBrace => return at,
                _ => at = self.after(at),
            }
        }
        at = self.after(at);
        while has_handlers && self.keyword(at) == Some(Keyword::Catch) && self.kind(at + 1) == LParen {
            at = self.after(at + 1);
            if self.kind(at) == LBrace {
                at = self.after(at);
            }
        }
        self.forget_bodies_after(start);
        self.bodies.push(start as u32..at as u32);
        at
    }

    /// A name or a `<` is read ahead to see what it is, which notes the bodies of any class in it too soon.
    pub fn forget_bodies_after(&mut self, at: usize) {
        while self.bodies.last().is_some_and(|body| body.end as usize > at) {
            self.bodies.pop();
        }
    }
}
