//! The parser's machinery: the cursor, nodes, errors and recovery, and tentative parses.
//! The rules are in `grammar/`.

use kernc_intern::Symbol;
use kernc_source::{Dialect, Token};
use rustc_hash::FxHashMap;

use crate::SyntaxKind::{self, Eof};
use crate::event::{self, Event};
use crate::grammar::SavedPath;
use crate::scopes::{Scope, Scopes};
use crate::{MAX_DEPTH, Oracle, Parse, T, keywords};

pub(crate) struct Parser<'a> {
    tokens: &'a [Token],
    kinds: Vec<SyntaxKind>,
    pub dialect: Dialect,
    pub pos: usize,
    /// The kind at `pos`, or what a split has left of it.
    pub current: SyntaxKind,
    events: Vec<Event>,
    saved_events: Vec<Event>,
    errors: Vec<(u32, String)>,
    /// From an error to the next statement or member, further errors are only its echoes.
    pub is_recovering: bool,
    /// In a tentative parse, an error records nothing and ends the input, so that all rules return.
    is_tentative: bool,
    has_failed: bool,
    /// How each tentative parse went. None is tried twice, so nested ones cannot multiply.
    outcomes: FxHashMap<(usize, Guess), bool>,
    pub saved_paths: FxHashMap<usize, Option<SavedPath>>,
    pub depth: u32,
    too_deep: Option<u32>,
    /// Whether a `>` would close template arguments.
    pub in_angles: bool,
    pub scopes: Scopes<'a>,
}

/// What a tentative parse takes its tokens for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Guess {
    Attributes,
    AttributeArgs,
    Cast,
    Declaration,
    MemberPointer,
    Parameters,
    Path,
    TemplateArgs,
    Type,
}

/// Where a node starts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Marker(usize);

/// A place in the input, which may be inside a split token.
#[derive(Clone, Copy)]
pub(crate) struct Cursor {
    pub pos: usize,
    pub current: SyntaxKind,
}

#[derive(Clone, Copy)]
pub(crate) struct Snapshot {
    cursor: Cursor,
    events: usize,
    errors: usize,
    is_recovering: bool,
    scope: Scope,
}

impl<'a> Parser<'a> {
    pub fn new(tokens: &'a [Token], dialect: Dialect, oracle: &'a dyn Oracle) -> Self {
        let kinds = keywords::kinds(tokens, dialect);
        Self {
            tokens,
            current: kinds.first().copied().unwrap_or(Eof),
            kinds,
            dialect,
            pos: 0,
            events: Vec::with_capacity(tokens.len() * 2 + 1),
            saved_events: Vec::new(),
            errors: Vec::new(),
            is_recovering: false,
            is_tentative: false,
            has_failed: false,
            outcomes: FxHashMap::default(),
            saved_paths: FxHashMap::default(),
            depth: 0,
            too_deep: None,
            in_angles: false,
            scopes: Scopes::new(oracle),
        }
    }

    pub fn into_tree(mut self) -> Parse {
        self.finish(Marker(0), SyntaxKind::Root);
        let (green, too_deep) = event::build(&self.events, &self.saved_events);
        let too_deep = self.too_deep.or(too_deep);
        if let Some(pos) = too_deep {
            self.errors.push((pos, format!("nesting level exceeded maximum of {MAX_DEPTH}")));
        }
        Parse { green, errors: self.errors, is_too_deep: too_deep.is_some() }
    }

    // The cursor

    pub fn is_cxx(&self) -> bool {
        self.dialect.is_cxx()
    }

    pub fn kind_at(&self, pos: usize) -> SyntaxKind {
        self.kinds.get(pos).copied().unwrap_or(Eof)
    }

    pub fn nth(&self, n: usize) -> SyntaxKind {
        self.kind_at(self.pos + n)
    }

    pub fn at(&self, kind: SyntaxKind) -> bool {
        self.current == kind
    }

    pub fn at_pair(&self, first: SyntaxKind, second: SyntaxKind) -> bool {
        self.at(first) && self.nth(1) == second
    }

    /// The current token's spelling, if it is an identifier.
    pub fn identifier(&self) -> Option<Symbol> {
        self.at(SyntaxKind::IdentifierToken).then(|| self.tokens[self.pos].text)
    }

    /// Whether the current token is the identifier that acts as the keyword `kind` in some places.
    pub fn at_contextual(&self, kind: SyntaxKind) -> bool {
        self.is_cxx() && self.identifier().is_some_and(|name| name.as_str() == kind.spelling())
    }

    pub fn cursor(&self) -> Cursor {
        Cursor { pos: self.pos, current: self.current }
    }

    fn seek(&mut self, pos: usize) {
        self.pos = pos;
        self.current = self.kind_at(pos);
    }

    pub fn bump(&mut self) {
        self.bump_as(self.current);
    }

    pub fn bump_as(&mut self, kind: SyntaxKind) {
        if !self.at(Eof) {
            self.events.push(Event::Token(kind));
            self.seek(self.pos + 1);
        }
    }

    pub fn eat(&mut self, kind: SyntaxKind) -> bool {
        let is_here = self.at(kind);
        if is_here {
            self.bump();
        }
        is_here
    }

    /// Takes `front` off the current token, which leaves `rest`.
    pub fn split(&mut self, front: SyntaxKind, rest: SyntaxKind) {
        self.events.push(Event::Piece(front));
        self.current = rest;
    }

    /// The position after the bracket that closes the one at `pos`.
    pub fn after_brackets(&self, mut pos: usize) -> usize {
        let mut depth = 0usize;
        loop {
            match self.kind_at(pos) {
                T!['('] | T!['['] | T!['{'] => depth += 1,
                T![')'] | T![']'] | T!['}'] => depth = depth.saturating_sub(1),
                Eof => return pos,
                _ => {}
            }
            pos += 1;
            if depth == 0 {
                return pos;
            }
        }
    }

    /// Takes the current token, and if it is an opening bracket, all up to its match.
    pub fn bump_balanced(&mut self) {
        for _ in self.pos..self.after_brackets(self.pos) {
            self.bump();
        }
    }

    // Nodes

    pub fn start(&self) -> Marker {
        Marker(self.events.len())
    }

    /// Makes a node of all since `start`. The marker stays valid, to wrap that node in another.
    pub fn finish(&mut self, start: Marker, kind: SyntaxKind) {
        self.events.push(Event::Node { kind, len: (self.events.len() - start.0) as u32 });
    }

    pub fn node<R>(&mut self, kind: SyntaxKind, rule: impl FnOnce(&mut Self) -> R) -> R {
        let start = self.start();
        let result = rule(self);
        self.finish(start, kind);
        result
    }

    /// Runs a rule that may reach itself. Past the depth limit the input ends.
    pub fn nested<R>(&mut self, rule: impl FnOnce(&mut Self) -> R) -> R {
        let depth = self.depth;
        self.deepen();
        let result = rule(self);
        self.depth = depth;
        result
    }

    /// Counts one more level until the innermost `nested` returns.
    pub fn deepen(&mut self) {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            self.too_deep.get_or_insert(self.pos as u32);
            self.seek(self.kinds.len());
        }
    }

    pub fn scoped<R>(&mut self, rule: impl FnOnce(&mut Self) -> R) -> R {
        let scope = self.scopes.enter();
        let result = rule(self);
        self.scopes.leave(scope);
        result
    }

    pub fn with_angles<R>(&mut self, in_angles: bool, rule: impl FnOnce(&mut Self) -> R) -> R {
        let outer = std::mem::replace(&mut self.in_angles, in_angles);
        let result = rule(self);
        self.in_angles = outer;
        result
    }

    /// `open rule close`, for round and square brackets and for the braces of lists.
    pub fn bracketed<R>(&mut self, open: SyntaxKind, rule: impl FnOnce(&mut Self) -> R) -> Option<R> {
        if !self.expect(open) {
            return None;
        }
        let result = self.with_angles(false, rule);
        self.close(match open {
            T!['('] => T![')'],
            T!['['] => T![']'],
            _ => T!['}'],
        });
        Some(result)
    }

    pub fn parenthesized<R>(&mut self, rule: impl FnOnce(&mut Self) -> R) -> Option<R> {
        self.bracketed(T!['('], rule)
    }

    /// `element (',' element)*`
    pub fn separated(&mut self, mut element: impl FnMut(&mut Self)) {
        element(self);
        while self.eat(T![,]) {
            element(self);
        }
    }

    /// `'(' (element (',' element)*)? ')'`
    pub fn list(&mut self, element: impl FnMut(&mut Self)) {
        self.parenthesized(|p| {
            if !p.at(T![')']) {
                p.separated(element);
            }
        });
    }

    // Errors

    pub fn error(&mut self, message: impl std::fmt::Display) {
        self.error_at(self.pos, message);
    }

    pub fn error_at(&mut self, pos: usize, message: impl std::fmt::Display) {
        if self.is_tentative {
            self.has_failed = true;
            self.seek(self.kinds.len());
        } else if !std::mem::replace(&mut self.is_recovering, true) && self.too_deep.is_none() {
            let pos = pos.min(self.kinds.len().saturating_sub(1)) as u32;
            if self.errors.last().is_none_or(|last| last.0 != pos) {
                self.errors.push((pos, message.to_string()));
            }
        }
    }

    /// An error, and a node in the place of what is missing.
    pub fn missing(&mut self, message: impl std::fmt::Display) {
        self.node(SyntaxKind::Error, |p| p.error(message));
    }

    pub fn expect(&mut self, kind: SyntaxKind) -> bool {
        let is_here = self.eat(kind);
        if !is_here && kind == SyntaxKind::IdentifierToken {
            self.error("expected identifier");
        } else if !is_here {
            self.error(format_args!("expected '{}'", kind.spelling()));
        }
        is_here
    }

    /// Expects a closing bracket, and looks for it up to the end of the statement.
    pub fn close(&mut self, close: SyntaxKind) {
        if !self.expect(close) {
            self.skip_until(|kind| kind == T![;] || (kind == T!['{'] && close != T!['}']));
            self.eat(close);
        }
    }

    /// Skips whole brackets until `stop` holds or an enclosing bracket closes.
    pub fn skip_until(&mut self, stop: impl Fn(SyntaxKind) -> bool) {
        let start = self.start();
        while !stop(self.current) && !matches!(self.current, T![')'] | T![']'] | T!['}'] | Eof) {
            self.bump_balanced();
        }
        if start != self.start() {
            self.finish(start, SyntaxKind::Skipped);
        }
    }

    /// Skips to the end of a statement or a declaration: its `;`, or the end of a block.
    pub fn skip_statement(&mut self) {
        self.node(SyntaxKind::Skipped, |p| {
            while !matches!(p.current, T![;] | T!['}'] | Eof) {
                let is_block = p.at(T!['{']);
                p.bump_balanced();
                if is_block && !matches!(p.current, T![,] | T![')']) {
                    break;
                }
            }
        });
        self.eat(T![;]);
    }

    /// Expects a `;`. `place` says where, as in "after expression".
    pub fn semicolon(&mut self, place: impl std::fmt::Display) {
        if self.eat(T![;]) {
            return;
        }
        // If all was well so far and a word follows, the `;` is likely all that is missing.
        let goes_on = !self.is_recovering && self.current.is_word();
        self.error_at(self.pos.saturating_sub(1), format_args!("expected ';' {place}"));
        if !goes_on {
            self.skip_statement();
        }
    }

    /// Runs `rule` for each statement or declaration up to `end`, each with a clean slate.
    pub fn sequence(&mut self, end: SyntaxKind, mut rule: impl FnMut(&mut Self)) {
        while !self.at(end) && !self.at(Eof) {
            let start = self.pos;
            self.is_recovering = false;
            rule(self);
            if self.pos == start {
                self.error("expected a declaration or a statement");
                self.node(SyntaxKind::Skipped, Self::bump);
            }
        }
    }

    // Tentative parses

    pub fn snapshot(&self) -> Snapshot {
        Snapshot {
            cursor: self.cursor(),
            events: self.events.len(),
            errors: self.errors.len(),
            is_recovering: self.is_recovering,
            scope: self.scopes.enter(),
        }
    }

    pub fn rewind(&mut self, snapshot: Snapshot) {
        self.events.truncate(snapshot.events);
        self.errors.truncate(snapshot.errors);
        self.is_recovering = snapshot.is_recovering;
        self.scopes.leave(snapshot.scope);
        if self.too_deep.is_none() && !self.has_failed {
            Cursor { pos: self.pos, current: self.current } = snapshot.cursor;
        }
    }

    /// Keeps what `rule` parses if it has no error and returns true. Otherwise nothing happens.
    pub fn attempt(&mut self, guess: Guess, rule: impl FnOnce(&mut Self) -> bool) -> bool {
        let key = (self.pos, guess);
        if self.has_failed || self.outcomes.get(&key) == Some(&false) {
            return false;
        }
        let snapshot = self.snapshot();
        let was_tentative = std::mem::replace(&mut self.is_tentative, true);
        let fits = rule(self) & !std::mem::take(&mut self.has_failed) && self.too_deep.is_none();
        self.is_tentative = was_tentative;
        if !fits {
            self.outcomes.insert(key, false);
            self.rewind(snapshot);
        }
        fits
    }

    /// Whether `attempt` would succeed.
    pub fn lookahead(&mut self, guess: Guess, rule: impl FnOnce(&mut Self) -> bool) -> bool {
        let (key, snapshot) = ((self.pos, guess), self.snapshot());
        if let Some(&outcome) = self.outcomes.get(&key) {
            return outcome;
        }
        let fits = self.attempt(guess, rule);
        if fits {
            self.outcomes.insert(key, true);
            self.rewind(snapshot);
        }
        fits
    }

    pub fn is_guessing(&self) -> bool {
        self.is_tentative
    }

    /// Ends a tentative parse at what is known to have an error. A real one goes on, to report it.
    pub fn fail_if_tentative(&mut self) {
        if self.is_tentative {
            self.error("");
        }
    }

    /// Rewinds over the one node parsed since `snapshot`, and returns an event that stands for it.
    pub fn save(&mut self, snapshot: Snapshot) -> Event {
        let start = self.saved_events.len() as u32;
        self.saved_events.extend_from_slice(&self.events[snapshot.events..]);
        self.rewind(snapshot);
        Event::Saved { start, end: self.saved_events.len() as u32 }
    }

    pub fn replay(&mut self, node: Event, end: Cursor) {
        self.events.push(node);
        Cursor { pos: self.pos, current: self.current } = end;
    }
}
