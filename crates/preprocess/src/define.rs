//! `#define`: reading a macro's parameters and its body.

use std::sync::Arc;

use kernc_intern::{Symbol, sym};
use kernc_source::{Location, Note, Span, TokenKind, Warning};
use smallvec::SmallVec;

use crate::expand::closing_parenthesis;
use crate::lexer::{Flags, Lexeme};
use crate::macros::{Macro, MacroKind, VA_OPT};
use crate::places::Place;
use crate::reader::Reader;

/// What is wrong with a directive, and where.
type Fault = (Place, &'static str);

impl Reader<'_> {
    pub fn define(&mut self, directive: Lexeme) -> Result<(), Fault> {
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
}
