//! Directives: dispatch, conditional groups, `#define` and `#line`.

use std::sync::Arc;

use kernc_intern::{Symbol, sym};
use kernc_source::{Location, Note, Span, TokenKind, Warning};
use smallvec::SmallVec;

use crate::expand::closing_parenthesis;
use crate::lexer::{Flags, Lexeme};
use crate::literal;
use crate::macros::{Macro, MacroKind, VA_OPT};
use crate::places::Place;
use crate::reader::Reader;

/// An `#if` whose `#endif` is still to come.
pub(crate) struct Conditional {
    pub place: Place,
    was_taken: bool,
    saw_else: bool,
    /// The macro of an `#ifndef` that opens its file, while it has no other branch.
    guard: Option<Symbol>,
}

/// What is wrong with a directive, and where.
type Fault = (Place, &'static str);

impl Reader<'_> {
    /// Reads the directive that starts with `hash`, and any group that it turns off.
    pub fn directive(&mut self, hash: Lexeme) {
        self.lexer.begin_directive();
        let Some(name) = self.lexer.next() else { return self.end_directive() };
        match name.text.as_bytes() {
            b"define" => {
                if let Err((place, message)) = self.define(name) {
                    self.error(place, message);
                }
            }
            b"undef" => {
                if let Some(name) = self.macro_name(name) {
                    self.note_mention(name);
                    self.set_macro(name.text, None);
                }
            }
            b"if" | b"ifdef" | b"ifndef" => return self.open_conditional(hash, name),
            b"elif" | b"elifdef" | b"elifndef" | b"else" | b"endif" => {
                if !self.continue_conditional(name) {
                    self.skip_groups(hash);
                }
                return;
            }
            b"include" => return self.include_directive(name, false),
            b"include_next" => return self.include_directive(name, true),
            b"pragma" => {
                let line = self.rest_of_line();
                self.end_directive();
                return self.pragma(&line);
            }
            kind @ (b"error" | b"warning") => {
                let line = self.rest_of_line();
                let text = String::from_utf8_lossy(&self.spell(&line, false)).into_owned();
                let message = format!("#{} {text}", name.text);
                match kind {
                    b"error" => self.error(name.place, message.trim_end()),
                    _ => self.warn_anywhere(Warning::Directive, name.place, message.trim_end()),
                }
            }
            b"line" => {
                let number = self.next_expanded();
                self.line_directive(name, number);
            }
            b"ident" | b"sccs" => {}
            _ if name.kind == TokenKind::Number => self.line_directive(name, Some(name)),
            _ => self.error(name.place, format!("invalid preprocessing directive '#{}'", name.text)),
        }
        self.end_directive();
    }

    pub fn end_directive(&mut self) {
        self.expander.discard_pending();
        self.lexer.end_directive();
    }

    fn rest_of_line(&mut self) -> Vec<Lexeme> {
        std::iter::from_fn(|| self.lexer.next()).collect()
    }

    fn macro_name(&mut self, directive: Lexeme) -> Option<Lexeme> {
        match self.lexer.next() {
            Some(name) if name.kind == TokenKind::Identifier => return Some(name),
            Some(other) => self.error(other.place, "macro name must be an identifier"),
            None => self.error(directive.place, "macro name missing"),
        }
        None
    }

    /// Evaluates the condition of `directive`, and returns the macro that it tests if it is one.
    fn test(&mut self, directive: Lexeme) -> (bool, Option<Symbol>) {
        let spelling = directive.text.as_bytes();
        if !spelling.ends_with(b"def") {
            return (spelling == b"else" || self.condition(directive), None);
        }
        let Some(name) = self.macro_name(directive) else { return (false, None) };
        self.note_mention(name);
        (self.lookup(name.text).is_some() != spelling.ends_with(b"ndef"), Some(name.text))
    }

    fn open_conditional(&mut self, hash: Lexeme, name: Lexeme) {
        let (was_taken, tested) = self.test(name);
        self.end_directive();
        let Some(file) = self.open_files.last_mut() else { return };
        let guard = tested.filter(|_| hash.place == file.first_token && name.text == sym!("ifndef"));
        file.conditionals.push(Conditional { place: name.place, was_taken, saw_else: false, guard });
        if !was_taken {
            self.skip_groups(hash);
        }
    }

    /// Reads an `#elif`, `#else` or `#endif`, and says whether the lines after it count.
    fn continue_conditional(&mut self, name: Lexeme) -> bool {
        let Some(mut conditional) = self.open_files.last_mut().and_then(|file| file.conditionals.pop())
        else {
            self.error(name.place, format!("#{} without #if", name.text));
            self.end_directive();
            return true;
        };
        if name.text == sym!("endif") {
            self.end_directive();
            if let (Some(guard), Some(found)) = (conditional.guard, self.current_file())
                && self.lexer.peek().is_none()
            {
                Arc::make_mut(&mut self.record.environment.guards).insert(found.file, guard);
            }
            return true;
        }
        if conditional.saw_else {
            self.error(name.place, format!("#{} after #else", name.text));
        }
        let is_taken = !conditional.was_taken && self.test(name).0;
        self.end_directive();
        conditional.was_taken |= is_taken;
        conditional.saw_else |= name.text == sym!("else");
        conditional.guard = None;
        if let Some(file) = self.open_files.last_mut() {
            file.conditionals.push(conditional);
        }
        is_taken
    }

    /// Skips to the branch of the innermost conditional that is taken, or past its `#endif`.
    fn skip_groups(&mut self, hash: Lexeme) {
        let uses_digraphs = hash.flags.contains(Flags::ALTERNATIVE);
        let mut depth = 0u32;
        while if uses_digraphs { self.lexer.read_to_directive() } else { self.lexer.skip_to_directive() } {
            self.lexer.begin_directive();
            if matches!(self.lexer.peek(), Some(b'i' | b'e'))
                && let Some(name) = self.lexer.next()
            {
                match name.text.as_bytes() {
                    b"if" | b"ifdef" | b"ifndef" => depth += 1,
                    b"endif" if depth > 0 => depth -= 1,
                    b"elif" | b"elifdef" | b"elifndef" | b"else" | b"endif"
                        if depth == 0 && self.continue_conditional(name) =>
                    {
                        return;
                    }
                    _ => {}
                }
            }
            self.lexer.in_directive = false;
        }
    }

    fn define(&mut self, directive: Lexeme) -> Result<(), Fault> {
        let Some(name) = self.macro_name(directive) else { return Ok(()) };
        if name.text == sym!("defined") {
            return Err((name.place, "'defined' cannot be used as a macro name"));
        }
        let mut parameters = SmallVec::new();
        let mut next = self.lexer.next();
        let mut kind = MacroKind::Object;
        if let Some(open) =
            next.filter(|open| open.kind == TokenKind::LParen && !open.flags.contains(Flags::SPACE))
        {
            let is_variadic = self.parameters(open, &mut parameters)?;
            kind = MacroKind::Function { parameters: parameters.len() as u16, is_variadic };
            next = self.lexer.next();
        }
        let body = self.body(next, kind, &parameters)?;
        let origin = self.current_file().map(|found| (found.file, name.place - self.lexer.base()));
        let definition = Macro { name: name.text, kind, body, origin };
        if !self.in_system_header() {
            self.warn_of_redefinition(name, &definition);
        } else if self.options.dialect.is_opencl() && self.options.extensions.is_off(name.text.as_str()) {
            // The implicit header defines a macro for each extension that kernc has.
            return Ok(());
        }
        self.set_macro(name.text, Some(Arc::new(definition)));
        self.note_mention(name);
        Ok(())
    }

    /// Reads a parameter list after its `(`, and says whether it is variadic.
    fn parameters(&mut self, open: Lexeme, names: &mut SmallVec<[Symbol; 8]>) -> Result<bool, Fault> {
        const MAX_PARAMETERS: usize = 4096;
        let unclosed = (open.place, "missing ')' in macro parameter list");
        loop {
            let mut lexeme = self.lexer.next().ok_or(unclosed)?;
            match lexeme.kind {
                TokenKind::RParen if names.is_empty() => return Ok(false),
                _ if names.len() == MAX_PARAMETERS => {
                    return Err((lexeme.place, "a macro has at most 4096 parameters"));
                }
                TokenKind::Ellipsis => names.push(sym!("__VA_ARGS__")),
                TokenKind::Identifier if names.contains(&lexeme.text) => {
                    return Err((lexeme.place, "duplicate macro parameter name"));
                }
                TokenKind::Identifier => {
                    names.push(lexeme.text);
                    lexeme = self.lexer.next().ok_or(unclosed)?;
                }
                _ => return Err((lexeme.place, "invalid token in macro parameter list")),
            }
            match lexeme.kind {
                TokenKind::Comma => {}
                TokenKind::RParen => return Ok(false),
                TokenKind::Ellipsis => {
                    return self
                        .lexer
                        .next()
                        .filter(|it| it.kind == TokenKind::RParen)
                        .map(|_| true)
                        .ok_or(unclosed);
                }
                _ => return Err((lexeme.place, "expected comma in macro parameter list")),
            }
        }
    }

    fn body(
        &mut self,
        mut next: Option<Lexeme>,
        kind: MacroKind,
        parameters: &[Symbol],
    ) -> Result<Box<[Lexeme]>, Fault> {
        const MISPLACED_PASTE: &str = "'##' cannot appear at either end of a macro expansion";
        const MISPLACED_HASH: &str = "'#' is not followed by a macro parameter";
        let is_variadic = matches!(kind, MacroKind::Function { is_variadic: true, .. });
        let base = self.lexer.base();
        let mut body = self.expander.buffer();
        while let Some(mut lexeme) = next {
            if lexeme.kind == TokenKind::HashHash {
                body.last_mut().ok_or((lexeme.place, MISPLACED_PASTE))?.flags |= Flags::PASTE;
                next = Some(self.lexer.next().ok_or((lexeme.place, MISPLACED_PASTE))?);
                continue;
            }
            let hash = (lexeme.kind == TokenKind::Hash && kind != MacroKind::Object).then_some(lexeme);
            if let Some(hash) = hash {
                lexeme = self.lexer.next().ok_or((hash.place, MISPLACED_HASH))?;
                lexeme.flags = hash.flags & Flags::SPACE | Flags::STRINGIZE;
            }
            lexeme.parameter = match parameters.iter().position(|&name| name == lexeme.text) {
                Some(index) => index as u16 + 1,
                None if is_variadic && lexeme.text == sym!("__VA_OPT__") => VA_OPT,
                None if hash.is_some() => return Err((lexeme.place, MISPLACED_HASH)),
                None => 0,
            };
            if body.is_empty() {
                lexeme.flags -= Flags::SPACE;
            }
            body.push(Lexeme { place: lexeme.place - base, ..lexeme });
            next = self.lexer.next();
        }
        let mut previous_end = 0;
        for (index, lexeme) in body.iter().enumerate().filter(|(_, lexeme)| lexeme.parameter == VA_OPT) {
            let end = closing_parenthesis(&body, index + 1).filter(|_| index >= previous_end);
            previous_end =
                end.ok_or((base + lexeme.place, "__VA_OPT__ needs parentheses, and cannot nest"))?;
        }
        let exact = Box::from(&body[..]);
        self.expander.recycle(body);
        Ok(exact)
    }

    fn warn_of_redefinition(&mut self, name: Lexeme, definition: &Macro) {
        let Some(old) = self.record.environment.macros.get(name.text) else { return };
        if old.placeless() == definition.placeless() {
            return;
        }
        let note = old.origin.map(|(file, start)| {
            let span = Span { file, start, end: start + name.text.as_bytes().len() as u32 };
            let location = Location { span, expansions: Vec::new(), includes: Vec::new() };
            Note { message: "previous definition is here".to_owned(), location: Some(location) }
        });
        let index = self.record.diagnostics.len();
        self.warning(Warning::MacroRedefined, name.place, &format!("'{}' macro redefined", name.text));
        if let Some(warning) = self.record.diagnostics.get_mut(index) {
            warning.notes.extend(note);
        }
    }

    /// `#line 12 "name"`, or the line marker `# 12 "name" flags`.
    fn line_directive(&mut self, directive: Lexeme, number: Option<Lexeme>) {
        let Some(line) = number.and_then(|number| self.settled(number).text.as_str().parse().ok()) else {
            return self.error(directive.place, "#line directive requires a positive integer argument");
        };
        let mut name = None;
        if let Some(lexeme) = self.next_expanded() {
            let Some(bytes) = literal::narrow_string(lexeme.text.as_bytes()) else {
                return self.error(lexeme.place, "invalid filename for #line directive");
            };
            name = Some(Symbol::from_bytes(&bytes));
        }
        let flags = self.rest_of_line();
        // A line marker, unlike `#line`, says whether a system header follows.
        if directive.kind == TokenKind::Number && name.is_some() {
            self.note_system_range();
            if let Some(found) = self.open_files.last_mut().and_then(|file| file.found.as_mut()) {
                found.is_system = flags.iter().any(|flag| flag.text == sym!("3"));
            }
        }
        self.record.places.renumber(self.lexer.place(), line, name);
    }
}
