//! Template declarations, parameters and arguments.

use super::{Context, Place};
use crate::SyntaxKind::{self, *};
use crate::parser::Parser;
use crate::scopes::{Entity, Owner};
use crate::{NameClass, T};

fn closes_angle(kind: SyntaxKind) -> bool {
    matches!(kind, T![>] | T![>>] | T![>>>] | T![>=] | T![>>=])
}

impl Parser<'_> {
    /// Also an explicit instantiation.
    pub(super) fn template_declaration(&mut self, context: Context) {
        if context.place == Place::Block {
            self.error("templates can only be declared in namespace or class scope");
        }
        self.eat(T![extern]);
        self.bump();
        let (outer, is_template) = (self.scopes.enter(), self.at(T![<]));
        if is_template {
            self.template_params();
        }
        let declared = self.scopes.enter();
        self.declaration(Context { is_template, ..context });
        self.scopes.leave_keeping(outer, declared);
    }

    fn template_params(&mut self) {
        self.node(TemplateParams, |p| p.nested(|p| p.angled(Self::template_param)));
    }

    fn template_param(&mut self) {
        let is_type = matches!(self.current, T![class] | T![typename]) && {
            let next = self.nth(if self.nth(1) == IdentifierToken { 2 } else { 1 });
            matches!(next, T![,] | T![=] | T![...]) || closes_angle(next)
        };
        if !is_type && !self.at(T![template]) {
            return self.parameter(Place::TemplateParameter);
        }
        self.node(TypeParam, |p| {
            let mut class = NameClass::Type;
            if p.eat(T![template]) {
                class = NameClass::TypeTemplate;
                p.scoped(Self::template_params);
            }
            if !p.eat(T![typename]) {
                p.expect(T![class]);
            }
            p.eat(T![...]);
            let name = if p.at(IdentifierToken) { p.declared_name() } else { None };
            if p.eat(T![=]) {
                p.type_name();
            }
            if let Some(name) = name {
                p.scopes.bind(name, Entity::new(class, Owner::DEPENDENT));
            }
        });
    }

    /// Returns whether they cannot be read as comparisons: there is none, or one is a type.
    pub(super) fn template_args(&mut self) -> bool {
        let mut is_certain = closes_angle(self.nth(1));
        self.node(TemplateArgs, |p| p.angled(|p| is_certain |= p.argument()));
        is_certain
    }

    /// A type or an expression in a list, perhaps expanded. Returns whether it is a type.
    pub(super) fn argument(&mut self) -> bool {
        let start = self.start();
        let is_type =
            self.type_before(|next| matches!(next, T![,] | T![')'] | T![...]) || closes_angle(next));
        if !is_type {
            self.assignment();
        }
        if self.eat(T![...]) {
            self.finish(start, if is_type { PackType } else { PackExpr });
        }
        is_type
    }

    /// `'<' (element (',' element)*)? '>'`
    pub(super) fn angled(&mut self, element: impl FnMut(&mut Self)) {
        if !self.expect(T![<]) {
            return;
        }
        if !closes_angle(self.current) {
            self.with_angles(true, |p| p.separated(element));
        }
        if !closes_angle(self.current) {
            self.error("expected '>'");
            self.skip_until(|kind| closes_angle(kind) || matches!(kind, T![;] | T!['{']));
        }
        match self.current {
            T![>>] => self.split(T![>], T![>]),
            T![>>>] => self.split(T![>], T![>>]),
            T![>=] => self.split(T![>], T![=]),
            T![>>=] => self.split(T![>], T![>=]),
            _ => _ = self.eat(T![>]),
        }
    }
}
