//! Statements.

use super::Place;
use crate::SyntaxKind::{self, *};
use crate::T;
use crate::parser::Parser;

impl Parser<'_> {
    pub(super) fn block(&mut self) {
        self.node(Block, |p| p.scoped(|p| p.braced(Self::statement)));
    }

    /// `'{' rule* '}'`, for statements or members.
    pub(super) fn braced(&mut self, rule: impl FnMut(&mut Self)) {
        if self.expect(T!['{']) {
            self.with_angles(false, |p| p.sequence(T!['}'], rule));
            if self.expect(T!['}']) {
                self.is_recovering = false;
            }
        }
    }

    fn statement(&mut self) {
        self.nested(|p| {
            let start = p.start();
            if let Some(kind) = p.statement_parts() {
                p.finish(start, kind);
            }
        });
    }

    /// The body of a selection or a loop, which is a scope even without braces.
    fn substatement(&mut self) {
        self.scoped(Self::statement);
    }

    /// Returns the kind of the node to make, unless the rule has made its own.
    fn statement_parts(&mut self) -> Option<SyntaxKind> {
        let current = self.current;
        Some(match current {
            T!['{'] => {
                self.block();
                return None;
            }
            T![;] => {
                self.bump();
                EmptyStmt
            }
            T![if] => self.scoped(Self::if_statement),
            T![switch] => self.scoped(|p| p.guarded_statement(SwitchStmt)),
            T![while] => self.scoped(|p| p.guarded_statement(WhileStmt)),
            T![do] => self.do_statement(),
            T![for] => self.scoped(Self::for_statement),
            T![case] | T![default] => self.labelled_statement(),
            IdentifierToken if self.nth(1) == T![:] => self.labelled_statement(),
            T![break] | T![continue] | T![return] | T![goto] => self.jump(),
            T![try] => {
                self.bump();
                self.block();
                self.handlers();
                TryStmt
            }
            T![asm] => self.asm_statement(),
            T![__label__] => {
                self.bump();
                self.separated(|p| _ = p.expect(IdentifierToken));
                self.semicolon("after __label__ declaration");
                LocalLabels
            }
            PragmaUnrollToken => {
                self.unroll_pragma();
                self.statement_or_end();
                HintedStmt
            }
            T!['}'] | Eof => {
                self.error("expected statement");
                EmptyStmt
            }
            _ if self.at_declaration() => {
                self.declaration(Place::Block.into());
                return None;
            }
            _ if self.at_attribute() => {
                self.attributes();
                self.statement();
                HintedStmt
            }
            _ => {
                self.expression();
                self.semicolon("after expression");
                ExprStmt
            }
        })
    }

    fn statement_or_end(&mut self) {
        if !self.at(T!['}']) {
            self.statement();
        }
    }

    fn labelled_statement(&mut self) -> SyntaxKind {
        let first = self.current;
        self.bump();
        if first == T![case] {
            self.conditional();
            if self.eat(T![...]) {
                self.conditional();
            }
        }
        if !self.eat(T![:]) {
            self.error(format_args!("expected ':' after '{}'", first.spelling()));
        }
        self.statement_or_end();
        match first {
            T![case] => CaseStmt,
            T![default] => DefaultStmt,
            _ => LabelStmt,
        }
    }

    /// The parentheses after `keyword`.
    fn header<R>(&mut self, keyword: SyntaxKind, rule: impl FnOnce(&mut Self) -> R) -> Option<R> {
        if !self.at(T!['(']) {
            self.error(format_args!("expected '(' after '{}'", keyword.spelling()));
            self.skip_until(|kind| matches!(kind, T![;] | T!['{']));
        }
        self.parenthesized(rule)
    }

    fn if_statement(&mut self) -> SyntaxKind {
        self.guarded_statement(IfStmt);
        if self.eat(T![else]) {
            self.substatement();
        }
        IfStmt
    }

    /// `keyword (condition) statement`
    fn guarded_statement(&mut self, kind: SyntaxKind) -> SyntaxKind {
        let keyword = self.current;
        self.bump();
        if kind == IfStmt {
            self.eat(T![constexpr]);
        }
        self.header(keyword, |p| p.condition(kind != WhileStmt && p.is_cxx()));
        self.substatement();
        kind
    }

    fn condition(&mut self, may_have_init: bool) {
        let start = self.start();
        let is_declaration = self.at_condition_declaration();
        if is_declaration {
            self.open_declaration();
        } else if !(may_have_init && self.at(T![;])) {
            self.expression();
        }
        if may_have_init && self.at(T![;]) {
            let kind = if start == self.start() { EmptyStmt } else { ExprStmt };
            self.bump();
            self.finish(start, if is_declaration { SimpleDecl } else { kind });
            self.condition(false);
        } else if is_declaration {
            self.finish(start, ConditionDecl);
        }
    }

    /// A simple declaration up to where its `;` would be.
    fn open_declaration(&mut self) {
        let (context, uses) = (Place::Block.into(), self.scopes.dependent_uses);
        let specifiers = self.specifiers(context);
        self.init_declarators(context, &specifiers, uses);
    }

    fn do_statement(&mut self) -> SyntaxKind {
        self.bump();
        self.substatement();
        if self.eat(T![while]) {
            self.header(T![while], Self::expression);
            self.semicolon("after do/while statement");
        } else {
            self.error("expected 'while' in do/while loop");
        }
        DoStmt
    }

    fn for_statement(&mut self) -> SyntaxKind {
        self.bump();
        let kind = self.header(T![for], Self::for_header);
        self.substatement();
        kind.unwrap_or(ForStmt)
    }

    fn for_header(&mut self) -> SyntaxKind {
        let start = self.start();
        let init = if self.at(T![;]) {
            EmptyStmt
        } else if self.at_declaration() {
            self.open_declaration();
            SimpleDecl
        } else {
            self.expression();
            ExprStmt
        };
        if init == SimpleDecl && self.is_cxx() && self.at(T![:]) {
            self.finish(start, init);
            self.bump();
            self.expression_or_list();
            return RangeForStmt;
        }
        self.for_semicolon();
        self.finish(start, init);
        if !self.at(T![;]) {
            self.condition(false);
        }
        self.for_semicolon();
        if !self.at(T![')']) {
            self.expression();
        }
        ForStmt
    }

    fn for_semicolon(&mut self) {
        if !self.at(T![;]) {
            self.error("expected ';' in 'for' statement specifier");
            self.skip_until(|kind| matches!(kind, T![;] | T!['{']));
        }
        self.eat(T![;]);
    }

    fn jump(&mut self) -> SyntaxKind {
        let keyword = self.current;
        self.bump();
        match keyword {
            T![goto] if self.eat(T![*]) => self.expression(),
            T![goto] => _ = self.expect(IdentifierToken),
            T![return] if !self.at(T![;]) => self.expression_or_list(),
            _ => {}
        }
        self.semicolon(format_args!("after {} statement", keyword.spelling()));
        JumpStmt
    }

    pub(super) fn handlers(&mut self) {
        if !self.at(T![catch]) {
            self.error("expected catch");
        }
        while self.at(T![catch]) {
            self.node(Handler, |p| p.scoped(Self::handler));
        }
    }

    fn handler(&mut self) {
        self.bump();
        self.header(T![catch], |p| {
            if !p.eat(T![...]) {
                p.parameter(Place::Parameter);
            }
        });
        self.block();
    }

    fn asm_statement(&mut self) -> SyntaxKind {
        self.bump();
        while matches!(self.current, T![volatile] | T![inline] | T![goto]) {
            self.bump();
        }
        self.header(T![asm], |p| {
            p.string_literal();
            while p.eat(T![:]) || p.eat(T![::]) {
                if !matches!(p.current, T![:] | T![::] | T![')']) {
                    p.separated(Self::asm_operand);
                }
            }
        });
        self.semicolon("after asm statement");
        AsmStmt
    }

    /// An output, an input, a clobber or a label.
    fn asm_operand(&mut self) {
        let start = self.start();
        if !self.eat(IdentifierToken) {
            if self.at(T!['[']) {
                self.bracketed(T!['['], |p| p.expect(IdentifierToken));
            }
            self.strings();
            if !self.at(T!['(']) {
                return;
            }
            self.parenthesized(Self::expression);
        }
        self.finish(start, AsmOperand);
    }
}
