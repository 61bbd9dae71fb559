//! Declarations, at any scope, and function bodies.

use super::declarators::{DeclaratorInfo, Form, Parameters};
use super::names::Angles;
use super::specifiers::SpecifierInfo;
use super::{Context, Place};
use crate::SyntaxKind::*;
use crate::parser::Parser;
use crate::scopes::{Entity, Owner};
use crate::{NameClass, T};

impl Parser<'_> {
    pub(super) fn declaration(&mut self, context: Context) {
        self.nested(|p| {
            let start = p.start();
            while p.eat(T![__extension__]) {}
            let kind = match (p.current, p.nth(1)) {
                (T![;], _) => return p.bump(),
                (T![template], _) | (T![extern], T![template]) => {
                    p.template_declaration(context);
                    TemplateDecl
                }
                (T![extern], StringToken) if p.is_cxx() => {
                    p.bump();
                    p.bump();
                    p.declaration(context);
                    LinkageDecl
                }
                (T![using], T![namespace]) => {
                    p.using_directive();
                    UsingDirective
                }
                (T![using], IdentifierToken) if matches!(p.nth(2), T![=] | T![__attribute__] | T!['[']) => {
                    p.alias(context);
                    AliasDecl
                }
                (T![using], _) => {
                    p.bump();
                    p.separated(|p| p.node(UsingDeclarator, |p| p.using_declarator(context)));
                    p.semicolon("after using declaration");
                    UsingDecl
                }
                (T![namespace], _) => {
                    p.namespace_alias();
                    NamespaceAlias
                }
                (T![static_assert], _) => {
                    p.static_assertion();
                    StaticAssert
                }
                (T![asm], _) => {
                    p.bump();
                    p.parenthesized(Self::string_literal);
                    p.semicolon("after top-level asm block");
                    AsmDecl
                }
                _ => {
                    p.simple_declaration(context);
                    SimpleDecl
                }
            };
            p.finish(start, kind);
        });
    }

    fn using_directive(&mut self) {
        self.bump();
        self.bump();
        let path = self.path(Angles::Always);
        let namespace = self.owner(&path);
        self.scopes.open(namespace);
        self.attributes();
        self.semicolon("after namespace name");
    }

    fn alias(&mut self, context: Context) {
        self.bump();
        let name = self.declared_name();
        self.attributes();
        self.expect(T![=]);
        let (start, uses) = (self.start(), self.scopes.dependent_uses);
        let specifiers = self.specifiers(Place::TypeName.into());
        let declarator = self.declarator(Form::Abstract);
        self.finish(start, TypeName);
        let owner = self.aliased_owner(&specifiers, &declarator, uses);
        let class = if context.is_template { NameClass::TypeTemplate } else { NameClass::Type };
        if let Some(name) = name {
            self.scopes.declare(context.class(), name, Entity::new(class, owner));
        }
        self.semicolon("after alias declaration");
    }

    /// Where a typedef's members are found. `uses` is `dependent_uses` from before its type.
    fn aliased_owner(&mut self, specifiers: &SpecifierInfo, declarator: &DeclaratorInfo, uses: u32) -> Owner {
        let owner = match (specifiers.path, specifiers.definition) {
            (Some(path), _) => self.owner(&path),
            (_, Some((_, class))) => class,
            _ => Owner::OPAQUE,
        };
        match owner {
            _ if !declarator.is_derived && owner != Owner::OPAQUE => owner,
            _ if uses != self.scopes.dependent_uses => Owner::DEPENDENT,
            _ => Owner::OPAQUE,
        }
    }

    fn using_declarator(&mut self, context: Context) {
        let path = self.path(Angles::Always);
        // `using Base::Base;` declares no name, and nothing follows in an item that could use one.
        if let Some(name) = path.name.filter(|_| !path.repeats_qualifier && context.place != Place::File) {
            let entity = Entity::new(self.classify(&path), self.owner(&path));
            self.scopes.declare(context.class(), name, entity);
        }
        self.eat(T![...]);
        self.attributes();
    }

    fn namespace_alias(&mut self) {
        if self.nth(2) != T![=] {
            self.error("namespaces can only be defined in global or namespace scope");
            return self.skip_statement();
        }
        self.bump();
        let name = self.declared_name();
        self.expect(T![=]);
        let path = self.path(Angles::Always);
        let entity = Entity::new(NameClass::Namespace, self.owner(&path));
        if let Some(name) = name {
            self.scopes.bind(name, entity);
        }
        self.semicolon("after namespace name");
    }

    fn static_assertion(&mut self) {
        self.bump();
        self.parenthesized(|p| {
            p.conditional();
            if p.eat(T![,]) {
                p.string_literal();
            }
        });
        self.semicolon("after static_assert");
    }

    fn simple_declaration(&mut self, context: Context) {
        let uses = self.scopes.dependent_uses;
        let specifiers = self.specifiers(context);
        if self.eat(T![;]) {
            return;
        }
        let at_declarator = !self.current.is_word() || matches!(self.current, IdentifierToken | T![operator]);
        if let Some((key, _)) = specifiers.definition
            && (!at_declarator || matches!(self.current, T!['}'] | Eof))
        {
            return self.semicolon(format_args!("after {}", key.spelling()));
        }
        if !self.init_declarators(context, &specifiers, uses) {
            self.semicolon(match context.place {
                Place::File => "after top level declarator",
                Place::Block => "at end of declaration",
                _ => "at end of declaration list",
            });
        }
    }

    /// Returns whether a function's body ended the list.
    pub(super) fn init_declarators(
        &mut self,
        context: Context,
        specifiers: &SpecifierInfo,
        uses: u32,
    ) -> bool {
        loop {
            let scope = self.scopes.enter();
            let has_body = self.node(InitDeclarator, |p| p.init_declarator(context, specifiers, uses));
            self.scopes.close(scope);
            if has_body || !self.eat(T![,]) {
                return has_body;
            }
        }
    }

    fn init_declarator(&mut self, context: Context, specifiers: &SpecifierInfo, uses: u32) -> bool {
        let is_member = context.class().is_some();
        let is_unnamed = is_member && self.at(T![:]);
        let declarator =
            if is_unnamed { Default::default() } else { self.declarator(Form::Named(context.place)) };
        self.declare(context, specifiers, &declarator, uses);
        self.declarator_trailers();
        if let Some(parameters) = &declarator.function {
            if self.at(T![=]) && self.is_cxx() && matches!(self.nth(1), T![default] | T![delete]) {
                self.bump();
                self.bump();
                return false;
            }
            let at_body = self.at(T!['{']) || (self.is_cxx() && matches!(self.current, T![:] | T![try]));
            if at_body || parameters.lack_types {
                self.function_definition(context, parameters);
                return true;
            }
        }
        if is_member && self.eat(T![:]) {
            self.conditional();
            self.attributes();
        }
        if self.at(T![=]) || self.is_cxx() {
            self.initializer();
        }
        false
    }

    fn declare(
        &mut self,
        context: Context,
        specifiers: &SpecifierInfo,
        declarator: &DeclaratorInfo,
        uses: u32,
    ) {
        let path = declarator.name.filter(|path| path.qualifier.is_none() && !path.has_args);
        let Some(name) = path.and_then(|path| path.name) else { return };
        let is_function = declarator.function.is_some();
        let is_hidden = match context.place {
            // A field of a C struct, a constructor or a deduction guide.
            Place::Member { .. } => !self.is_cxx() || (is_function && !specifiers.has_type),
            // The oracle knows all of a function's overloads.
            Place::File => is_function && !specifiers.is_typedef && !context.is_template,
            _ => false,
        };
        if is_hidden || specifiers.is_friend {
            return;
        }
        let entity = match (specifiers.is_typedef, context.is_template) {
            (true, _) => Entity::new(NameClass::Type, self.aliased_owner(specifiers, declarator, uses)),
            (false, true) => Entity::new(NameClass::ValueTemplate, Owner::OPAQUE),
            (false, false) => Entity::VALUE,
        };
        self.scopes.declare(context.class(), name, entity);
    }

    /// An `asm` label, attributes, `override` and `final`.
    fn declarator_trailers(&mut self) {
        loop {
            if self.at(T![asm]) {
                self.keyword_attribute();
            } else if let Some(kind) =
                [T![override], T![final]].into_iter().find(|&it| self.at_contextual(it))
            {
                self.bump_as(kind);
            } else if !self.attribute() {
                return;
            }
        }
    }

    /// Parses an initializer, if one is here.
    pub(super) fn initializer(&mut self) {
        match self.current {
            T![=] => self.copy_init(),
            _ => _ = self.direct_initializer(),
        }
    }

    /// Parses `(...)` or `{...}`, if that is here.
    pub(super) fn direct_initializer(&mut self) -> bool {
        match self.current {
            T!['('] => self.arg_list(),
            T!['{'] => self.init_list(),
            _ => return false,
        }
        true
    }

    pub(super) fn copy_init(&mut self) {
        self.node(CopyInit, |p| {
            p.bump();
            p.initializer_clause();
        });
    }

    fn function_definition(&mut self, context: Context, parameters: &Parameters) {
        if context.place == Place::Block || (context.class().is_some() && !self.is_cxx()) {
            self.error("function definition is not allowed here");
        }
        self.with_parameters(parameters, |p| {
            while parameters.lack_types && p.at_declaration() && !p.is_recovering {
                p.declaration(Place::Block.into());
            }
            p.function_body();
        });
    }

    pub(super) fn with_parameters(&mut self, parameters: &Parameters, rule: impl FnOnce(&mut Self)) {
        self.scoped(|p| {
            for &name in &parameters.names {
                p.scopes.bind(name, Entity::VALUE);
            }
            rule(p);
        });
    }

    pub(super) fn function_body(&mut self) {
        self.node(FunctionBody, |p| {
            let is_try = p.eat(T![try]);
            if p.eat(T![:]) {
                p.separated(|p| p.node(MemberInit, Self::member_init));
                if !p.at(T!['{']) {
                    p.error("expected '{' or ','");
                    p.skip_until(|kind| matches!(kind, T!['{'] | T![;]));
                }
            }
            p.block();
            if is_try {
                p.handlers();
            }
        });
    }

    fn member_init(&mut self) {
        if !self.at_path() {
            return self.error("expected class member or base class name");
        }
        self.path(Angles::Always);
        if !self.direct_initializer() {
            self.error("expected '(' or '{'");
        }
        self.eat(T![...]);
    }
}
