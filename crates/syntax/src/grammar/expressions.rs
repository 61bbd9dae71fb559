//! Operators, from the comma down to the postfix ones.

use super::declarators::Form;
use super::names::Angles;
use crate::SyntaxKind::{self, *};
use crate::T;
use crate::parser::{Marker, Parser};

impl SyntaxKind {
    /// How tightly a binary operator binds, from 1 for `||` upwards.
    pub(super) fn precedence(self) -> Option<u8> {
        Some(match self {
            T![||] => 1,
            T![&&] => 2,
            T![|] => 3,
            T![^] => 4,
            T![&] => 5,
            T![==] | T![!=] => 6,
            T![<] | T![<=] | T![>] | T![>=] => 7,
            T![<<] | T![>>] => 8,
            T![+] | T![-] => 9,
            T![*] | T![/] | T![%] => 10,
            T![.*] | T![->*] => 11,
            _ => return None,
        })
    }

    #[rustfmt::skip]
    pub fn is_assignment(self) -> bool {
        matches!(
            self,
            T![=] | T![+=] | T![-=] | T![*=] | T![/=] | T![%=] | T![<<=] | T![>>=] | T![&=] | T![|=] | T![^=]
        )
    }
}

impl Parser<'_> {
    pub(super) fn expression(&mut self) {
        let start = self.start();
        self.assignment();
        while self.at(T![,]) && self.nth(1) != T![...] {
            self.bump();
            self.assignment();
            self.finish(start, BinaryExpr);
        }
    }

    pub(super) fn expression_or_list(&mut self) {
        if self.at(T!['{']) && self.is_cxx() { self.init_list() } else { self.expression() }
    }

    pub(super) fn initializer_clause(&mut self) {
        if self.at(T!['{']) { self.init_list() } else { self.assignment() }
    }

    /// An argument of a call, or the right side of an assignment: only C++ allows a list there.
    fn operand_clause(&mut self) {
        if self.is_cxx() { self.initializer_clause() } else { self.assignment() }
    }

    pub(super) fn assignment(&mut self) {
        let start = self.start();
        if self.eat(T![throw]) {
            if !matches!(self.current, T![;] | T![')'] | T![']'] | T!['}'] | T![:] | T![,]) {
                self.nested(Self::assignment);
            }
            return self.finish(start, ThrowExpr);
        }
        self.conditional();
        if self.current.is_assignment() && self.nth(1) != T![...] && !(self.in_angles && self.at(T![>>=])) {
            self.bump();
            self.nested(Self::operand_clause);
            self.finish(start, BinaryExpr);
        }
    }

    pub(super) fn conditional(&mut self) {
        let start = self.start();
        self.binary(1);
        if self.eat(T![?]) {
            self.nested(|p| {
                if !p.at(T![:]) {
                    p.with_angles(false, Self::expression);
                }
                p.expect(T![:]);
                if p.is_cxx() { p.assignment() } else { p.conditional() }
            });
            self.finish(start, ConditionalExpr);
        }
    }

    fn binary(&mut self, weakest: u8) {
        let start = self.start();
        self.unary();
        while let Some(precedence) = self.current.precedence().filter(|&it| it >= weakest) {
            let closes = matches!(self.current, T![>] | T![>>]) && (self.in_angles || self.nth(1) == T![>]);
            if closes || self.nth(1) == T![...] {
                break;
            }
            self.bump();
            self.binary(precedence + 1);
            self.finish(start, BinaryExpr);
        }
    }

    /// A cast expression.
    pub(super) fn unary(&mut self) {
        self.nested(|p| {
            let start = p.start();
            if let Some(kind) = p.unary_parts(start) {
                p.finish(start, kind);
            }
        });
    }

    /// Returns the kind of the node to make, unless the rule has made its own.
    fn unary_parts(&mut self, start: Marker) -> Option<SyntaxKind> {
        let current = self.current;
        match current {
            T![+]
            | T![-]
            | T![!]
            | T![~]
            | T![*]
            | T![&]
            | T![++]
            | T![--]
            | T![__real__]
            | T![__imag__]
            | T![__extension__] => {
                self.bump();
                self.unary();
                return Some(PrefixExpr);
            }
            T![&&] if self.nth(1) == IdentifierToken => {
                self.bump();
                self.bump();
                return Some(LabelAddress);
            }
            T![sizeof] if self.nth(1) == T![...] => {
                self.bump();
                self.bump();
                self.parenthesized(|p| p.expect(IdentifierToken));
                return Some(SizeofPack);
            }
            T![sizeof] | T![alignof] | T![vec_step] => {
                self.bump();
                self.query_operand();
                return Some(QueryExpr);
            }
            T![new] | T![delete] => return Some(self.allocation()),
            T![::] if matches!(self.nth(1), T![new] | T![delete]) => return Some(self.allocation()),
            T!['('] if self.cast_type() => {
                if !self.at(T!['{']) {
                    self.unary();
                    return Some(CastExpr);
                }
                self.init_list();
                self.finish(start, CompoundLiteral);
            }
            _ => self.primary(),
        }
        self.postfix(start);
        None
    }

    fn cast_type(&mut self) -> bool {
        self.parenthesized_type()
            || (self.at_cast_to_unknown() && self.parenthesized(Self::type_name).is_some())
    }

    fn query_operand(&mut self) {
        let start = self.start();
        if !self.parenthesized_type() {
            self.unary();
        } else if self.at(T!['{']) {
            self.init_list();
            self.finish(start, CompoundLiteral);
            self.postfix(start);
        }
    }

    fn allocation(&mut self) -> SyntaxKind {
        self.eat(T![::]);
        if self.eat(T![delete]) {
            if self.at_pair(T!['['], T![']']) {
                self.bump_balanced();
            }
            self.unary();
            return DeleteExpr;
        }
        self.bump();
        if !self.parenthesized_type() {
            if self.at(T!['(']) {
                self.arg_list();
            }
            if self.at(T!['(']) {
                self.parenthesized(Self::type_name);
            } else {
                self.type_name_in(Form::New);
            }
        }
        let start = self.start();
        if self.direct_initializer() {
            self.finish(start, NewInit);
        }
        NewExpr
    }

    fn postfix(&mut self, start: Marker) {
        loop {
            let kind = match self.current {
                T!['('] => {
                    self.arg_list();
                    CallExpr
                }
                T!['['] => {
                    self.bracketed(T!['['], Self::expression_or_list);
                    IndexExpr
                }
                T![.] | T![->] => {
                    self.bump();
                    self.path(Angles::ByLookahead);
                    MemberExpr
                }
                T![++] | T![--] => {
                    self.bump();
                    PostfixExpr
                }
                T![<<<] => self.launch(),
                // Formatters write `<< <` and `>> >`, and nvcc accepts them.
                T![<<] if self.nth(1) == T![<] && self.dialect.is_cuda() => self.launch(),
                _ => return,
            };
            self.finish(start, kind);
        }
    }

    fn launch(&mut self) -> SyntaxKind {
        self.node(LaunchConfiguration, |p| {
            p.eat(T![<<]);
            p.bump();
            p.with_angles(false, |p| p.separated(|p| p.expanded(Self::operand_clause)));
            if p.at_pair(T![>>], T![>]) {
                p.bump();
                p.bump();
            } else if !p.expect(T![>>>]) {
                p.skip_until(|kind| matches!(kind, T![>>>] | T![;]));
                p.eat(T![>>>]);
            }
        });
        self.arg_list();
        LaunchExpr
    }

    pub(super) fn arg_list(&mut self) {
        self.node(ArgList, |p| p.list(|p| p.expanded(Self::operand_clause)));
    }

    /// `rule '...'?`
    pub(super) fn expanded(&mut self, rule: impl FnOnce(&mut Self)) {
        let start = self.start();
        rule(self);
        if self.is_cxx() && self.eat(T![...]) {
            self.finish(start, PackExpr);
        }
    }
}
