//! Conditional groups: which lines `#if` and its kin keep, and skipping the others.

use std::sync::Arc;

use kernc_intern::{Symbol, sym};

use crate::lexer::{Flags, Lexeme};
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

impl Reader<'_> {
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

    pub fn open_conditional(&mut self, hash: Lexeme, name: Lexeme) {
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
    pub fn continue_conditional(&mut self, name: Lexeme) -> bool {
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
    pub fn skip_groups(&mut self, hash: Lexeme) {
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
}
