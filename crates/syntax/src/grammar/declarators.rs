//! Declarators, parameters and type names.

use kernc_intern::Symbol;
use kernc_source::Language;
use smallvec::SmallVec;

use super::Place;
use super::ambiguity::{Start, names_type};
use super::names::{Angles, PathInfo};
use crate::SyntaxKind::*;
use crate::parser::{Guess, Parser};
use crate::scopes::{Entity, Owner};
use crate::{NameClass, T};

/// What a declarator may hold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    /// A name, which an initializer in parentheses may follow.
    Named(Place),
    /// A name or none. `...` without one is a pack only if `may_be_pack`.
    Parameter {
        may_be_pack: bool,
    },
    Abstract,
    /// Pointers, then arrays.
    New,
    /// Pointers alone.
    Conversion,
}

#[derive(Default)]
pub(super) struct DeclaratorInfo {
    pub name: Option<PathInfo>,
    /// Whether it derives any type from the specifiers' one.
    pub is_derived: bool,
    /// The parameters' names, if what it declares is a function.
    pub function: Option<Parameters>,
}

#[derive(Default)]
pub(super) struct Parameters {
    pub names: SmallVec<[Symbol; 6]>,
    /// Whether they are K&R's list of identifiers.
    pub lack_types: bool,
}

impl Parser<'_> {
    /// Returns whether it is a function's.
    pub(super) fn type_name(&mut self) -> bool {
        self.type_name_in(Form::Abstract).function.is_some()
    }

    pub(super) fn type_name_in(&mut self, form: Form) -> DeclaratorInfo {
        self.node(TypeName, |p| {
            p.nested(|p| {
                p.specifiers(Place::TypeName.into());
                p.declarator(form)
            })
        })
    }

    /// A qualified name brings its owner's members into scope, which the caller ends.
    pub(super) fn declarator(&mut self, form: Form) -> DeclaratorInfo {
        let start = self.start();
        let info = self.nested(|p| p.declarator_parts(form));
        if start != self.start() {
            self.finish(start, Declarator);
        }
        info
    }

    fn declarator_parts(&mut self, form: Form) -> DeclaratorInfo {
        let mut has_pointer = false;
        self.attributes();
        while self.pointer_operator() {
            has_pointer = true;
            self.deepen();
        }
        let mut info = self.declarator_core(form);
        loop {
            self.attributes();
            let mut function = None;
            match self.current {
                _ if form == Form::Conversion => break,
                T!['['] => self.array_suffix(),
                T!['('] if form != Form::New => {
                    function = self.function_suffix_in(form);
                    if function.is_none() {
                        break;
                    }
                }
                _ => break,
            }
            if !std::mem::replace(&mut info.is_derived, true) {
                info.function = function;
            }
            self.deepen();
        }
        info.is_derived |= has_pointer;
        info
    }

    fn pointer_operator(&mut self) -> bool {
        let start = self.start();
        let current = self.current;
        match current {
            T![*] | T![^] => {}
            T![&] | T![&&] if self.is_cxx() => {}
            _ if self.at_member_pointer() => {
                self.path(Angles::Always);
                self.bump();
            }
            _ => return false,
        }
        self.bump();
        while self.current.is_qualifier() || self.at_attribute() {
            if !self.attribute() {
                self.bump();
            }
        }
        self.finish(start, PointerOperator);
        true
    }

    fn at_member_pointer(&mut self) -> bool {
        let may_be = match self.current {
            IdentifierToken => matches!(self.nth(1), T![::] | T![<]) && self.is_cxx(),
            kind => matches!(kind, T![::] | T![decltype]),
        };
        may_be
            && self.lookahead(Guess::MemberPointer, |p| {
                p.path(Angles::Always);
                p.at_pair(T![::], T![*])
            })
    }

    pub(super) fn at_member_pointer_in_parens(&mut self) -> bool {
        let snapshot = self.snapshot();
        self.bump();
        let is_here = self.at_member_pointer();
        self.rewind(snapshot);
        is_here
    }

    fn declarator_core(&mut self, form: Form) -> DeclaratorInfo {
        let mut info = DeclaratorInfo::default();
        if let Form::Parameter { may_be_pack } = form
            && (may_be_pack || self.nth(1) == IdentifierToken)
        {
            self.eat(T![...]);
        }
        match (form, self.current) {
            (Form::New | Form::Conversion, _) => {}
            (_, T!['(']) if self.at_nested_declarator(form) => {
                // No initializer stands inside parentheses.
                let inner = if let Form::Named(_) = form { Form::Named(Place::Parameter) } else { form };
                info = self.parenthesized(|p| p.declarator(inner)).unwrap_or_default();
            }
            (Form::Named(_), IdentifierToken | T![::] | T![~] | T![operator]) => {
                let path = self.path(Angles::Always);
                if let Some(qualifier) = path.qualifier {
                    self.scopes.open_enclosing(qualifier);
                }
                info.name = Some(path);
            }
            (Form::Named(place), T!['[']) if self.is_cxx() && self.nth(1) == IdentifierToken => {
                if matches!(place, Place::Member { .. } | Place::Parameter) {
                    self.error("a structured binding is not allowed here");
                }
                self.binding_list();
            }
            (Form::Named(Place::Member { .. }), _) => {
                self.error("expected member name or ';' after declaration specifiers");
            }
            (Form::Named(_), _) if self.is_cxx() => self.error("expected unqualified-id"),
            (Form::Named(_), _) => self.error("expected identifier or '('"),
            (Form::Parameter { .. }, IdentifierToken) => {
                let path = self.path(Angles::Always);
                if path.qualifier.is_some() || path.has_args {
                    self.error_at(self.pos - 1, "parameter declarator cannot be qualified");
                }
                info.name = Some(path);
            }
            _ => {}
        }
        info
    }

    /// Whether the `(` here groups a declarator rather than opens parameters.
    fn at_nested_declarator(&mut self, form: Form) -> bool {
        if let Form::Named(_) = form {
            return true;
        }
        let snapshot = self.snapshot();
        self.bump();
        while self.eat(T![__attribute__]) {
            self.bump_balanced();
        }
        let is_nested = match self.current {
            T![*] | T![&] | T![&&] | T![^] | T!['('] => true,
            T!['['] => !self.at_attribute(),
            T![...] => self.nth(1) == IdentifierToken,
            IdentifierToken if matches!(self.nth(1), T![')'] | T!['['] | T!['(']) => {
                form != Form::Abstract
                    && self.peek_path().is_some_and(|path| !names_type(self.classify(&path)))
            }
            _ => self.at_member_pointer(),
        };
        self.rewind(snapshot);
        is_nested
    }

    fn binding_list(&mut self) {
        let binding = |p: &mut Self| {
            if let Some(name) = p.identifier() {
                p.scopes.bind(name, Entity::VALUE);
            }
            p.expect(IdentifierToken);
        };
        self.node(BindingList, |p| p.bracketed(T!['['], |p| p.separated(binding)));
    }

    fn array_suffix(&mut self) {
        let size = |p: &mut Self| {
            while p.current.is_qualifier() || p.at(T![static]) {
                p.bump();
            }
            if p.at_pair(T![*], T![']']) {
                p.bump();
            } else if !p.at(T![']']) {
                p.expression();
            }
        };
        self.node(ArraySuffix, |p| p.bracketed(T!['['], size));
    }

    /// Parses parameters, unless the `(` here opens an initializer.
    fn function_suffix_in(&mut self, form: Form) -> Option<Parameters> {
        let start = match form {
            _ if !self.is_cxx() || matches!(self.nth(1), T![')'] | T![...]) => Start::Type,
            Form::Named(Place::Block) => self.start_in_parens(&[]),
            Form::Named(Place::File) => match self.start_in_parens(&[T![,], T![')'], T![=], T!['[']]) {
                Start::Expression if self.parens_precede_function_part() => Start::Type,
                start => start,
            },
            _ => Start::Type,
        };
        match start {
            Start::Expression => None,
            Start::Type => Some(self.function_suffix(false)),
            Start::Either => {
                let mut parameters = None;
                let fits = self.attempt(Guess::Parameters, |p| {
                    parameters = Some(p.function_suffix(false));
                    true
                });
                parameters.filter(|_| fits)
            }
        }
    }

    /// Whether what follows the parentheses here follows no initializer, so they hold unknown types.
    fn parens_precede_function_part(&self) -> bool {
        matches!(
            self.kind_at(self.after_brackets(self.pos)),
            T!['{']
                | T![:]
                | T![->]
                | T![=]
                | T![try]
                | T![const]
                | T![noexcept]
                | T![throw]
                | T![&]
                | T![&&]
        )
    }

    /// A literal, that is a lambda or a block, need not have parentheses.
    pub(super) fn function_suffix(&mut self, is_literal: bool) -> Parameters {
        let (start, scope) = (self.start(), self.scopes.enter());
        let lack_types = self.at(T!['(']) && self.parenthesized(Self::parameters) == Some(true);
        let names = self.scopes.names_since(scope).collect();
        if self.is_cxx() || is_literal {
            self.function_qualifiers(is_literal);
        }
        self.scopes.leave(scope);
        self.finish(start, FunctionSuffix);
        Parameters { names, lack_types }
    }

    /// Returns whether they are K&R's list of identifiers.
    fn parameters(&mut self) -> bool {
        let lack_types = self.dialect.language == Language::C
            && self.at(IdentifierToken)
            && matches!(self.nth(1), T![,] | T![')'])
            && self.peek_path().is_some_and(|path| !names_type(self.classify(&path)))
            && self.identifiers_precede_definition();
        if lack_types {
            self.separated(|p| {
                if let Some(name) = p.identifier() {
                    p.scopes.bind(name, Entity::VALUE);
                }
                p.expect(IdentifierToken);
            });
            return true;
        }
        while !self.at(T![')']) && !self.at(T![...]) {
            // `T x(U(a), b)` shows by `b` that these are no parameters.
            if self.is_guessing() && self.is_cxx() && self.start_with(&[T![,], T![')']]) == Start::Expression
            {
                self.fail_if_tentative();
            }
            self.parameter(Place::Parameter);
            if !self.eat(T![,]) {
                break;
            }
            if self.at(T![')']) {
                self.error("expected parameter declarator");
            }
        }
        self.eat(T![...]);
        false
    }

    /// Anywhere else, the identifiers are more likely unknown types.
    fn identifiers_precede_definition(&self) -> bool {
        let next = self.kind_at(self.after_brackets(self.pos - 1));
        !matches!(next, T![;] | T![,] | T![=] | T![__attribute__] | T![asm] | Eof)
    }

    fn function_qualifiers(&mut self, is_literal: bool) {
        loop {
            let current = self.current;
            match current {
                T![const] | T![volatile] | T![restrict] | T![&] | T![&&] if !is_literal => self.bump(),
                T![mutable] | T![constexpr] if is_literal => self.bump(),
                T![noexcept] | T![throw] => self.node(ExceptionSpec, Self::exception_spec),
                _ if self.attribute() => {}
                _ => break,
            }
        }
        if self.eat(T![->]) {
            self.type_name();
        }
    }

    fn exception_spec(&mut self) {
        if self.eat(T![throw]) {
            return self.list(|p| _ = p.argument());
        }
        self.bump();
        if self.at(T!['(']) {
            self.parenthesized(Self::conditional);
        }
    }

    /// A parameter of a function or a handler, or a non-type parameter of a template.
    pub(super) fn parameter(&mut self, place: Place) {
        let start = self.start();
        let is_template = place == Place::TemplateParameter;
        let specifiers = self.specifiers(place.into());
        let may_be_pack = self.is_cxx() && (is_template || !specifiers.is_basic);
        let name = self.declarator(Form::Parameter { may_be_pack }).name;
        if let Some(name) = name.and_then(|path| path.name) {
            let owner = if is_template { Owner::DEPENDENT } else { Owner::OPAQUE };
            self.scopes.bind(name, Entity::new(NameClass::Value, owner));
        }
        if self.at(T![=]) {
            if !self.is_cxx() {
                self.error("C does not support default arguments");
            }
            self.copy_init();
        }
        self.finish(start, Param);
    }
}
