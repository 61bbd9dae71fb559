//! The expressions that operators apply to: names, literals, lists, lambdas and builtins.

use super::ambiguity::names_type;
use super::declarators::Form;
use super::names::{Angles, PathInfo};
use crate::SyntaxKind::{self, *};
use crate::parser::Parser;
use crate::scopes::Entity;
use crate::{NameClass, T};

impl Parser<'_> {
    pub(super) fn primary(&mut self) {
        let start = self.start();
        let kind = match self.current {
            NumberToken
            | CharToken
            | LineToken
            | T![true]
            | T![false]
            | T![nullptr]
            | T![__null]
            | T![this] => {
                self.bump();
                Literal
            }
            StringToken => return self.string_literal(),
            _ if self.at_path() => {
                let path = self.path(Angles::ByLookup);
                // An unknown name before a list can only be a type.
                let is_type = self.is_cxx()
                    && (path.is_marked_type
                        || self.at(T!['{']) && self.at_construction_list(&path)
                        || self.at(T!['(']) && names_type(self.classify(&path)));
                if !is_type {
                    return;
                }
                self.finish(start, Specifiers);
                self.construction()
            }
            T![typeof] | T![__underlying_type] if self.is_cxx() => {
                self.node(Specifiers, Self::type_operator);
                self.construction()
            }
            kind if kind.is_type_keyword() && self.is_cxx() => {
                self.node(Specifiers, Self::bump);
                self.construction()
            }
            T!['('] => self.parenthesized(Self::in_parens).unwrap_or(ParenExpr),
            T!['['] if self.is_cxx() => self.scoped(Self::lambda),
            T![^] => self.block_literal(),
            T![static_cast] | T![reinterpret_cast] | T![const_cast] | T![dynamic_cast] => self.named_cast(),
            T![typeid] | T![noexcept] => {
                let takes_type = self.at(T![typeid]);
                self.bump();
                self.parenthesized(|p| {
                    if !(takes_type && p.type_before(|next| next == T![')'])) {
                        p.expression();
                    }
                });
                QueryExpr
            }
            T![_Generic] => self.generic_selection(),
            T![__builtin_offsetof] => self.offsetof(),
            TypeBuiltinToken => {
                self.bump();
                self.list(|p| _ = p.argument());
                TypeBuiltin
            }
            _ => return self.missing("expected expression"),
        };
        self.finish(start, kind);
    }

    /// Whether the `{` after `path` opens its initializer, rather than a block after a lost `)`.
    fn at_construction_list(&mut self, path: &PathInfo) -> bool {
        let class = self.classify(path);
        names_type(class) || class == NameClass::Unknown
    }

    fn construction(&mut self) -> SyntaxKind {
        if !self.direct_initializer() {
            self.error("expected '(' for function-style cast or type construction");
        }
        ConstructExpr
    }

    pub(super) fn string_literal(&mut self) {
        let kind = if self.at(StringToken) { StringLiteral } else { Error };
        self.node(kind, Self::strings);
    }

    pub(super) fn strings(&mut self) {
        if !self.at(StringToken) {
            self.error("expected string literal");
        }
        while self.eat(StringToken) {}
    }

    fn in_parens(&mut self) -> SyntaxKind {
        if self.at(T!['{']) {
            self.block();
            return StmtExpr;
        }
        let is_left_fold = self.is_cxx() && self.eat(T![...]);
        if !is_left_fold {
            self.expression();
            if !self.is_cxx() || self.nth(1) != T![...] || self.at(T![')']) {
                return ParenExpr;
            }
        }
        let operator = self.current;
        if !operator.is_assignment() && operator.precedence().is_none() && operator != T![,] {
            self.error("expected a foldable binary operator in fold expression");
        } else {
            self.bump();
            if is_left_fold || (self.eat(T![...]) && self.eat(operator)) {
                self.unary();
            }
        }
        FoldExpr
    }

    fn named_cast(&mut self) -> SyntaxKind {
        self.bump();
        if self.at_pair(T![<], T![>]) {
            self.error_at(self.pos + 1, "expected a type");
        }
        let mut is_first = true;
        self.angled(|p| {
            if !std::mem::take(&mut is_first) {
                p.error_at(p.pos - 1, "expected '>'");
            }
            p.type_name();
        });
        self.parenthesized(Self::expression);
        NamedCast
    }

    /// `'{' (element (',' element)* ','?)? '}'`
    pub(super) fn braced_list(&mut self, mut element: impl FnMut(&mut Self)) {
        self.bracketed(T!['{'], |p| {
            while !p.at(T!['}']) {
                element(p);
                if !p.eat(T![,]) {
                    break;
                }
            }
        });
    }

    pub(super) fn init_list(&mut self) {
        self.node(InitList, |p| p.nested(|p| p.braced_list(Self::list_element)));
    }

    fn list_element(&mut self) {
        let start = self.start();
        // In C++ a `[` may open a lambda.
        let is_designated = match self.current {
            T!['['] if self.is_cxx() => {
                matches!(self.kind_at(self.after_brackets(self.pos)), T![=] | T![.] | T!['['])
            }
            kind => matches!(kind, T!['['] | T![.]),
        };
        if is_designated {
            self.designators();
            if !self.eat(T![=]) && !self.at(T!['{']) {
                self.error("expected '=' or another designator");
            }
        } else if self.at_pair(IdentifierToken, T![:]) {
            // GNU's old `field: value`.
            self.node(Designator, |p| (p.bump(), p.bump()));
        } else {
            return self.expanded(Self::initializer_clause);
        }
        self.initializer_clause();
        self.finish(start, Designated);
    }

    fn designators(&mut self) {
        while matches!(self.current, T![.] | T!['[']) {
            self.node(Designator, |p| {
                if p.eat(T![.]) {
                    p.expect(IdentifierToken);
                    return;
                }
                p.bracketed(T!['['], |p| {
                    p.conditional();
                    if p.eat(T![...]) {
                        p.conditional();
                    }
                });
            });
        }
    }

    fn offsetof(&mut self) -> SyntaxKind {
        self.bump();
        self.parenthesized(|p| {
            p.type_name();
            p.expect(T![,]);
            p.node(Designator, |p| p.expect(IdentifierToken));
            p.designators();
        });
        OffsetofExpr
    }

    fn generic_selection(&mut self) -> SyntaxKind {
        self.bump();
        self.parenthesized(|p| {
            p.assignment();
            p.expect(T![,]);
            p.separated(|p| p.node(GenericCase, Self::generic_case));
        });
        GenericExpr
    }

    fn generic_case(&mut self) {
        if !self.eat(T![default]) {
            self.type_name();
        }
        self.expect(T![:]);
        self.assignment();
    }

    fn lambda(&mut self) -> SyntaxKind {
        self.bracketed(T!['['], |p| {
            let has_default = matches!(p.current, T![&] | T![=]) && matches!(p.nth(1), T![,] | T![']']);
            if has_default {
                p.bump();
            }
            let has_captures = if has_default { p.eat(T![,]) } else { !p.at(T![']']) };
            if has_captures {
                p.separated(|p| p.node(Capture, Self::capture));
            }
        });
        self.attributes();
        let parameters = self.function_suffix(true);
        if !self.at(T!['{']) {
            self.error("expected body of lambda expression");
        }
        self.with_parameters(&parameters, |p| p.node(FunctionBody, Self::block));
        LambdaExpr
    }

    fn capture(&mut self) {
        if self.at_pair(T![*], T![this]) {
            self.bump();
        }
        if self.eat(T![this]) {
            return;
        }
        self.eat(T![&]);
        let Some(name) = self.identifier() else {
            return self.error("expected variable name or 'this' in lambda capture list");
        };
        self.bump();
        self.eat(T![...]);
        self.initializer();
        self.scopes.bind(name, Entity::VALUE);
    }

    fn block_literal(&mut self) -> SyntaxKind {
        self.bump();
        let parameters = match self.current {
            T!['('] | T!['{'] => self.function_suffix(true),
            _ => self.type_name_in(Form::Abstract).function.unwrap_or_default(),
        };
        self.with_parameters(&parameters, Self::block);
        BlockExpr
    }
}
