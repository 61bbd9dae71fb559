//! Directives: which one a line holds, and those that are too small for a module.

use kernc_intern::{Symbol, sym};
use kernc_source::{TokenKind, Warning};

use crate::lexer::Lexeme;
use crate::literal;
use crate::reader::Reader;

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

    pub fn macro_name(&mut self, directive: Lexeme) -> Option<Lexeme> {
        match self.lexer.next() {
            Some(name) if name.kind == TokenKind::Identifier => return Some(name),
            Some(other) => self.error(other.place, "macro name must be an identifier"),
            None => self.error(directive.place, "macro name missing"),
        }
        None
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
