//! The state of one run of the preprocessor, and its main loop.
//!
//! A run reads the predefined macros, one system header, or a unit's own files. The other modules
//! each add one part of the work to [`Reader`].

use std::sync::Arc;

use kernc_intern::Symbol;
use kernc_source::{
    Db, Diagnostic, Dialect, File, Location, Options, Severity, Token, TokenKind, Warning, Warnings,
};
use rustc_hash::FxHashMap;

use crate::expand::Expander;
use crate::group::Conditional;
use crate::header::UserState;
use crate::include::{Found, SearchPath};
use crate::lexer::{Lexeme, Lexer};
use crate::macros::{Macro, MacroTable, SymbolSet};
use crate::places::{Place, Places};
use crate::pragma::PragmaState;

/// How each kind of token changes the number of open brackets.
const BRACKET_STEPS: [i8; TokenKind::Unknown as usize + 1] = {
    use TokenKind::*;
    let mut steps = [0; Unknown as usize + 1];
    (steps[LParen as usize], steps[LBracket as usize], steps[LBrace as usize]) = (1, 1, 1);
    (steps[RParen as usize], steps[RBracket as usize], steps[RBrace as usize]) = (-1, -1, -1);
    steps
};

/// What one system header hands on to the next. A copy is cheap.
#[derive(Clone, Default)]
pub(crate) struct Environment {
    pub macros: MacroTable,
    /// The files that are wholly inside one `#ifndef`, with its macro.
    pub guards: Arc<FxHashMap<File, Symbol>>,
}

/// What a run leaves, beside its tokens.
#[derive(Default)]
pub(crate) struct Record {
    pub environment: Environment,
    pub pragmas: PragmaState,
    pub places: Places,
    /// One for each token.
    pub token_places: Vec<Place>,
    /// Where the input ended.
    pub end: Option<Place>,
    pub diagnostics: Vec<Diagnostic>,
    /// What each `#pragma GCC diagnostic` leaves, with the number of tokens before it.
    pub warning_changes: Vec<(u32, Warnings)>,
    pub pushed_warnings: Vec<Warnings>,
    /// Each file that was entered, and whether it is a system header.
    pub files: Vec<(File, bool)>,
    /// The names that were looked up as macros.
    pub read: SymbolSet,
    /// The names that were defined or undefined.
    pub written: SymbolSet,
    /// The next value of `__COUNTER__`.
    pub counter: u32,
    /// Whether `__COUNTER__` or `__INCLUDE_LEVEL__` was expanded.
    pub read_position: bool,
    pub ended_early: bool,
}

/// A file that is being read.
pub(crate) struct OpenFile<'a> {
    pub found: Option<Found>,
    /// Where the file that includes it goes on.
    pub includer: Lexer<'a>,
    pub first_token: Place,
    pub conditionals: Vec<Conditional>,
}

pub(crate) struct Reader<'a> {
    pub db: &'a dyn Db,
    pub dialect: Dialect,
    pub options: Options,
    pub lexer: Lexer<'a>,
    /// Outermost first.
    pub open_files: Vec<OpenFile<'a>>,
    /// How many files are open around the first of `open_files`.
    pub outer_files: u32,
    pub expander: Expander,
    pub search: SearchPath,
    pub pushed_macros: Vec<(Symbol, Option<Arc<Macro>>)>,
    /// Only the run over a unit's own files has this.
    pub user: Option<UserState>,
    pub tokens: Vec<Token>,
    pub record: Record,
    pub open_brackets: isize,
    /// Whether a user's file has bytes beyond ASCII.
    pub has_foreign_text: bool,
}

impl<'a> Reader<'a> {
    pub fn new(db: &'a dyn Db, options: Options, environment: Environment) -> Self {
        Self {
            db,
            dialect: options.dialect,
            options,
            lexer: Lexer::new(b"", 0, options.dialect),
            open_files: Vec::new(),
            outer_files: 0,
            expander: Expander::default(),
            search: SearchPath::new(options),
            pushed_macros: Vec::new(),
            user: None,
            tokens: Vec::new(),
            record: Record { environment, ..Record::default() },
            open_brackets: 0,
            has_foreign_text: false,
        }
    }

    /// Reads the open files to their ends.
    pub fn run(&mut self) {
        while !self.open_files.is_empty() {
            // Most tokens come straight from the file and name no macro.
            let lexeme =
                if self.expander.is_idle() { self.lexer.next_inlined() } else { self.next_unexpanded() };
            match lexeme {
                Some(hash) if hash.starts_directive() => self.directive(hash),
                Some(lexeme) => {
                    if let Some(lexeme) = self.expand(lexeme) {
                        self.output(lexeme.usual());
                    }
                }
                None => self.leave_file(),
            }
        }
        self.check_names();
    }

    #[inline(always)]
    fn output(&mut self, Lexeme { kind, text, place, .. }: Lexeme) {
        if self.tokens.len() == self.tokens.capacity() {
            self.grow();
        }
        self.record.pragmas.exact_depth.take_if(|depth| *depth > self.open_brackets);
        let PragmaState { pack, has_half, exact_depth, .. } = self.record.pragmas;
        self.tokens.push(Token { kind, pack, has_half, is_exact: exact_depth.is_some(), text });
        self.record.token_places.push(place);
        self.open_brackets += isize::from(BRACKET_STEPS[kind as usize]);
    }

    /// Moving the arrays touches fresh pages, which costs more than lexing does. So they grow in few
    /// steps, and `trim` hands the room on to the next run if most is unused.
    #[cold]
    fn grow(&mut self) {
        let more = if self.tokens.is_empty() { 1 << 12 } else { (self.tokens.len() * 3).max(1 << 18) };
        self.tokens.reserve_exact(more);
        self.record.token_places.reserve_exact(more);
    }

    pub fn trim(&mut self) {
        if self.tokens.len() < self.tokens.capacity() / 2 {
            self.tokens.shrink_to_fit();
            self.record.token_places.shrink_to_fit();
        }
    }

    /// Whether the tokens so far can be a sequence of whole declarations.
    pub fn is_between_declarations(&self) -> bool {
        let ends_one = |last: &Token| matches!(last.kind, TokenKind::Semicolon | TokenKind::RBrace);
        self.open_brackets == 0 && self.tokens.last().is_none_or(ends_one)
    }

    #[inline(always)]
    pub fn lookup(&mut self, name: Symbol) -> Option<&Arc<Macro>> {
        self.record.read.insert(name);
        self.record.environment.macros.get(name)
    }

    pub fn set_macro(&mut self, name: Symbol, definition: Option<Arc<Macro>>) {
        if let Some(user) = &mut self.user {
            user.note_macro(name, definition.clone());
        }
        self.record.written.insert(name);
        self.record.environment.macros.set(name, definition);
    }

    pub fn current_file(&self) -> Option<Found> {
        self.open_files.last()?.found
    }

    pub fn in_system_header(&self) -> bool {
        self.current_file().is_some_and(|found| found.is_system)
    }

    pub fn location(&self, place: Place) -> Option<Location> {
        self.record.places.location(place, self.dialect)
    }

    pub fn report(&mut self, severity: Severity, place: Option<Place>, message: String) {
        const MAX_DIAGNOSTICS: usize = 10_000;
        if self.record.ended_early {
            return;
        }
        let location = place.and_then(|place| self.location(place));
        let in_flag = place.is_some() && location.is_none();
        let message = if in_flag { format!("in a -D or -U flag: {message}") } else { message };
        let is_excess = self.record.diagnostics.len() >= MAX_DIAGNOSTICS;
        if !is_excess || severity == Severity::Error {
            self.record.diagnostics.push(Diagnostic { severity, message, location, notes: Vec::new() });
        }
        if is_excess && severity == Severity::Error {
            self.stop();
        }
    }

    pub fn error(&mut self, place: Place, message: impl Into<String>) {
        self.report(Severity::Error, Some(place), message.into());
    }

    /// Warns, except in a system header.
    pub fn warning(&mut self, warning: Warning, place: Place, message: &str) {
        if !self.in_system_header() {
            self.warn_anywhere(warning, place, message);
        }
    }

    pub fn warn_anywhere(&mut self, warning: Warning, place: Place, message: &str) {
        if let Some((severity, message)) = self.warnings().judge(warning, message) {
            self.report(severity, Some(place), message);
        }
    }

    /// As the flags and the pragmas so far have set them.
    pub fn warnings(&self) -> Warnings {
        self.record.warning_changes.last().map_or(self.options.warnings, |&(_, warnings)| warnings)
    }

    /// An error that ends the unit.
    pub fn fatal(&mut self, place: Option<Place>, message: String) {
        self.report(Severity::Error, place, message);
        self.stop();
    }

    /// Makes every source of tokens run dry.
    pub fn stop(&mut self) {
        self.record.ended_early = true;
        self.lexer = Lexer::new(b"", self.lexer.base(), self.dialect);
        self.expander.discard_pending();
    }
}
