//! Macro expansion.
//!
//! A replacement is pushed, last token first, on a stack that is read before the file is. Its macro is
//! active until a read goes below those tokens, and its name is painted if it turns up meanwhile. An
//! argument is expanded on the same stack, above a floor at which reading stops.

use std::ops::Range;
use std::sync::Arc;

use kernc_intern::Symbol;
use kernc_source::TokenKind;
use smallvec::SmallVec;

use crate::lexer::{Flags, Lexeme, Lexer};
use crate::macros::{Macro, MacroKind, SymbolSet, VA_OPT};
use crate::places::Place;
use crate::reader::Reader;

/// How deeply macro calls may nest in each other's arguments.
const MAX_NESTING: u32 = 1024;
/// How many tokens expansion may handle in one run.
const MAX_TOKENS: usize = 1 << 25;
/// How long `#` and `##` may make a token, in bytes.
const MAX_SPELLING: usize = 1 << 24;

#[derive(Default)]
pub(crate) struct Expander {
    pending: Vec<Lexeme>,
    /// The macros being rescanned, each with the height of `pending` beneath its tokens.
    active: Vec<(Symbol, usize)>,
    active_names: SymbolSet,
    floor: Option<usize>,
    nesting: u32,
    tokens_handled: usize,
    /// A macro after white space expanded to nothing, so the next token takes over the space.
    owes_space: bool,
    /// Vectors to fill again: most expansions take less time than allocating would.
    spare_buffers: Vec<Vec<Lexeme>>,
    spare_arguments: Vec<Arguments>,
    pub in_arguments: bool,
}

impl Expander {
    /// Whether the next token is the file's, as it stands.
    #[inline]
    pub fn is_idle(&self) -> bool {
        self.pending.is_empty() && self.active.is_empty()
    }

    pub fn has_pending(&self) -> bool {
        !self.pending.is_empty() || self.floor.is_some()
    }

    pub fn is_expanding_argument(&self) -> bool {
        self.floor.is_some()
    }

    pub fn discard_pending(&mut self) {
        self.pending.clear();
    }

    /// Makes `lexemes` the next to be read.
    pub fn push(&mut self, lexemes: &[Lexeme]) {
        let inner = |&lexeme: &Lexeme| Lexeme { flags: lexeme.flags - Flags::LINE_START, ..lexeme };
        self.pending.extend(lexemes.iter().rev().map(inner));
    }

    pub fn buffer(&mut self) -> Vec<Lexeme> {
        self.spare_buffers.pop().unwrap_or_default()
    }

    pub fn recycle(&mut self, mut buffer: Vec<Lexeme>) {
        buffer.clear();
        self.spare_buffers.push(buffer);
    }

    /// Makes `replacement`, which `name` expanded to, the next to be read.
    fn rescan(&mut self, name: Lexeme, replacement: &mut [Lexeme]) {
        let has_space = name.flags.contains(Flags::SPACE);
        self.owes_space = replacement.is_empty() && has_space;
        if let Some(first) = replacement.first_mut() {
            first.flags.set(Flags::SPACE, has_space);
            self.active.push((name.text, self.pending.len()));
            self.active_names.insert(name.text);
            self.push(replacement);
        }
    }

    /// The next pending token, even if it is below the floor.
    #[inline(always)]
    fn pop(&mut self) -> Option<Lexeme> {
        while let Some((name, _)) = self.active.pop_if(|active| active.1 >= self.pending.len()) {
            self.active_names.remove(name);
        }
        let mut lexeme = self.pending.pop()?;
        if self.active_names.contains(lexeme.text) {
            lexeme.flags |= Flags::PAINTED;
        }
        Some(lexeme)
    }
}

/// The arguments of one call, as ranges of `tokens`.
#[derive(Default)]
struct Arguments {
    tokens: Vec<Lexeme>,
    written: Vec<Range<usize>>,
    expanded: Vec<Option<Range<usize>>>,
    /// Whether the call has no variadic argument, not even an empty one.
    omits_variadic: bool,
}

impl Reader<'_> {
    /// The next token, or none at the end of the argument, directive or file.
    #[inline(always)]
    pub fn next_unexpanded(&mut self) -> Option<Lexeme> {
        if self.expander.floor.is_some_and(|floor| self.expander.pending.len() <= floor) {
            return None;
        }
        let mut lexeme = match self.expander.pop() {
            Some(lexeme) => lexeme,
            None => self.next_written()?,
        };
        if std::mem::take(&mut self.expander.owes_space) {
            lexeme.flags |= Flags::SPACE;
        }
        Some(lexeme)
    }

    /// The file's next token, after acting on any directives before it.
    fn next_written(&mut self) -> Option<Lexeme> {
        loop {
            let lexeme = self.lexer.next_inlined()?;
            if !lexeme.starts_directive() {
                return Some(lexeme);
            }
            self.directive(lexeme);
            // A pragma can leave tokens.
            if let Some(lexeme) = self.expander.pop() {
                return Some(lexeme);
            }
        }
    }

    pub fn next_expanded(&mut self) -> Option<Lexeme> {
        loop {
            let lexeme = self.next_unexpanded()?;
            if let Some(lexeme) = self.expand(lexeme) {
                return Some(lexeme);
            }
        }
    }

    /// Returns the token that `lexeme` finally is, or else arranges for its replacement to be read.
    #[inline(always)]
    pub fn expand(&mut self, lexeme: Lexeme) -> Option<Lexeme> {
        if lexeme.kind != TokenKind::Identifier {
            return Some(lexeme);
        }
        match self.lookup(lexeme.text) {
            Some(definition) if !lexeme.flags.contains(Flags::PAINTED) => {
                let definition = definition.clone();
                self.replace(lexeme, definition)
            }
            _ => Some(lexeme),
        }
    }

    fn replace(&mut self, name: Lexeme, definition: Arc<Macro>) -> Option<Lexeme> {
        match definition.kind {
            MacroKind::Builtin(builtin) => return self.expand_builtin(builtin, name),
            MacroKind::Object => self.call(name, definition, &mut Arguments::default()),
            MacroKind::Function { .. } if !self.is_before_parenthesis() => return Some(name),
            MacroKind::Function { parameters, is_variadic } => {
                let mut arguments = self.expander.spare_arguments.pop().unwrap_or_default();
                match self.read_arguments(name, parameters.into(), is_variadic, &mut arguments) {
                    Ok(()) => self.call(name, definition, &mut arguments),
                    Err(message) => self.error(name.place, message),
                }
                self.expander.spare_arguments.push(arguments);
            }
        }
        None
    }

    fn call(&mut self, name: Lexeme, definition: Arc<Macro>, arguments: &mut Arguments) {
        self.note_mention(name);
        let mut result = self.expander.buffer();
        if !definition.body.is_empty() {
            let first = self.record.places.add_use(definition.clone(), name.place);
            self.substitute(&definition.body, first, arguments, &mut result);
        }
        if self.charge(name.place, definition.body.len() + arguments.tokens.len() + 1) {
            self.expander.rescan(name, &mut result);
        }
        self.expander.recycle(result);
    }

    /// Counts work against the limit, and says whether to go on.
    #[inline]
    fn charge(&mut self, place: Place, tokens: usize) -> bool {
        self.expander.tokens_handled += tokens;
        if self.expander.tokens_handled > MAX_TOKENS {
            self.fatal(Some(place), format!("macros expand to more than {MAX_TOKENS} tokens"));
        }
        !self.record.ended_early
    }

    fn is_before_parenthesis(&mut self) -> bool {
        let Expander { pending, floor, .. } = &self.expander;
        match pending.get(floor.unwrap_or(0)..).and_then(<[_]>::last) {
            Some(next) => next.kind == TokenKind::LParen,
            None => floor.is_none() && self.lexer.peek() == Some(b'('),
        }
    }

    /// Reads a call from its `(`, over whatever `arguments` held.
    fn read_arguments(
        &mut self,
        name: Lexeme,
        parameters: usize,
        is_variadic: bool,
        arguments: &mut Arguments,
    ) -> Result<(), String> {
        let Arguments { tokens, written, expanded, omits_variadic } = arguments;
        tokens.clear();
        written.clear();
        let was_in_arguments = std::mem::replace(&mut self.expander.in_arguments, true);
        self.next_unexpanded();
        let (mut depth, mut start) = (0u32, 0);
        let is_closed = loop {
            let Some(lexeme) = self.next_unexpanded() else { break false };
            match lexeme.kind {
                TokenKind::RParen if depth == 0 => break true,
                TokenKind::Comma if depth == 0 && !(is_variadic && written.len() + 1 == parameters) => {
                    written.push(start..tokens.len());
                    start = tokens.len();
                    continue;
                }
                TokenKind::LParen => depth += 1,
                TokenKind::RParen => depth -= 1,
                _ => {}
            }
            tokens.push(lexeme);
        };
        self.expander.in_arguments = was_in_arguments;
        if !is_closed {
            return Err(format!("unterminated invocation of function-like macro '{}'", name.text));
        }
        let is_empty = written.is_empty() && tokens.is_empty();
        if !is_empty || parameters > is_variadic as usize {
            written.push(start..tokens.len());
        }
        *omits_variadic = is_variadic && written.len() + 1 == parameters;
        if *omits_variadic {
            written.push(0..0);
        }
        if written.len() != parameters {
            let (given, wanted) = (written.len(), parameters - is_variadic as usize);
            let fault = if given < wanted { "few" } else { "many" };
            let bound = if is_variadic { "at least " } else { "" };
            let counts = format!("it takes {bound}{wanted}, not {given}");
            return Err(format!("too {fault} arguments to macro '{}': {counts}", name.text));
        }
        expanded.clear();
        expanded.resize(parameters, None);
        Ok(())
    }

    /// Appends the full expansion of `tokens[range]` to `tokens`, and returns where it is.
    pub fn expand_range(&mut self, tokens: &mut Vec<Lexeme>, range: Range<usize>) -> Range<usize> {
        let names_macro =
            |lexeme: &Lexeme| lexeme.kind == TokenKind::Identifier && self.lookup(lexeme.text).is_some();
        if !tokens[range.clone()].iter().any(names_macro) {
            return range;
        }
        let place = tokens[range.start].place;
        if self.expander.nesting == MAX_NESTING {
            self.fatal(Some(place), format!("macro calls nest more than {MAX_NESTING} deep"));
        }
        if !self.charge(place, range.len()) {
            return 0..0;
        }
        let (start, height, active) = (tokens.len(), self.expander.pending.len(), self.expander.active.len());
        let outer_floor = self.expander.floor.replace(height);
        self.expander.nesting += 1;
        self.expander.push(&tokens[range]);
        while let Some(lexeme) = self.next_expanded() {
            tokens.push(lexeme);
        }
        let expander = &mut self.expander;
        for (name, _) in expander.active.drain(active.min(expander.active.len())..) {
            expander.active_names.remove(name);
        }
        (expander.floor, expander.owes_space) = (outer_floor, false);
        expander.nesting -= 1;
        start..tokens.len()
    }

    fn expanded_argument(&mut self, arguments: &mut Arguments, index: usize) -> Range<usize> {
        let written = arguments.written[index].clone();
        arguments.expanded[index]
            .get_or_insert_with(|| self.expand_range(&mut arguments.tokens, written))
            .clone()
    }

    /// Appends `body` to `result`, with arguments for parameters, and `#` and `##` applied. Says whether
    /// the last operand gave a token, which a `##` after `__VA_OPT__(...)` needs to know.
    fn substitute(
        &mut self,
        body: &[Lexeme],
        first: Place,
        arguments: &mut Arguments,
        result: &mut Vec<Lexeme>,
    ) -> bool {
        let last_parameter = arguments.written.len();
        // Whether `##` precedes the current operand, and whether its left side has any token.
        let (mut after_paste, mut has_left) = (false, false);
        let (mut owes_space, mut gave_token) = (false, false);
        let mut index = 0;
        while let Some(&part) = body.get(index) {
            let place = first + index as u32;
            let is_plain = part.parameter == 0 && !part.flags.contains(Flags::PASTE);
            if is_plain && !after_paste && !owes_space {
                result.push(Lexeme { place, ..part });
                (gave_token, index) = (true, index + 1);
                continue;
            }
            let start = result.len();
            let flags = part.flags - Flags::PASTE - Flags::STRINGIZE;
            let mut ends_empty = false;
            match part.parameter {
                0 => result.push(Lexeme { flags, place, ..part }),
                VA_OPT => {
                    let content = index + 2..closing_parenthesis(body, index + 1).unwrap_or(body.len() - 1);
                    index = content.end;
                    if !self.expanded_argument(arguments, last_parameter - 1).is_empty() {
                        ends_empty = !self.substitute(&body[content], place + 2, arguments, result);
                    }
                }
                parameter => {
                    let parameter = usize::from(parameter);
                    let range = if after_paste || part.flags.intersects(Flags::PASTE | Flags::STRINGIZE) {
                        arguments.written[parameter - 1].clone()
                    } else {
                        self.expanded_argument(arguments, parameter - 1)
                    };
                    if !self.charge(place, range.len()) {
                        return false;
                    }
                    // GNU C: `, ## __VA_ARGS__` pastes nothing, and drops the comma if nothing follows.
                    if has_left && parameter == last_parameter && body[index - 1].kind == TokenKind::Comma {
                        has_left = false;
                        if arguments.omits_variadic {
                            result.pop();
                        }
                    }
                    result.extend_from_slice(&arguments.tokens[range]);
                }
            }
            if part.flags.contains(Flags::STRINGIZE) {
                let text = self.stringize(&result[start..], place);
                result.truncate(start);
                ends_empty = false;
                result.push(Lexeme { place, ..part.replaced(TokenKind::String, text) });
            }
            let has_tokens = result.len() > start;
            if !after_paste {
                owes_space |= part.flags.contains(Flags::SPACE);
            }
            if has_tokens && has_left {
                if let Some(pasted) = self.paste(result[start - 1], result[start]) {
                    result[start - 1] = pasted;
                    result.remove(start);
                }
            } else if has_tokens && (!after_paste || body[index - 1].kind != TokenKind::Comma) {
                result[start].flags.set(Flags::SPACE, std::mem::take(&mut owes_space));
            }
            after_paste = body[index].flags.contains(Flags::PASTE);
            gave_token = if has_tokens { !ends_empty } else { has_left };
            has_left = after_paste && gave_token;
            index += 1;
        }
        gave_token
    }

    /// `lexeme`, with `__LINE__` as a number.
    pub fn settled(&self, lexeme: Lexeme) -> Lexeme {
        match lexeme.kind {
            TokenKind::Line => lexeme.with_number(self.record.places.presumed(lexeme.place).1),
            _ => lexeme,
        }
    }

    /// The text of `lexemes` with their spacing. In literals, `escape` protects quotes and backslashes.
    pub fn spell(&self, lexemes: &[Lexeme], escape: bool) -> Vec<u8> {
        let mut text = Vec::new();
        for &lexeme in lexemes {
            if lexeme.flags.contains(Flags::SPACE) && !text.is_empty() {
                text.push(b' ');
            }
            let spelling = self.settled(lexeme).text.as_bytes();
            if escape && matches!(lexeme.kind, TokenKind::String | TokenKind::Char) {
                push_escaped(&mut text, spelling);
            } else {
                text.extend_from_slice(spelling);
            }
            if text.len() > MAX_SPELLING {
                break;
            }
        }
        text
    }

    fn stringize(&mut self, lexemes: &[Lexeme], place: Place) -> Symbol {
        let text = [b"\"", &self.spell(lexemes, true)[..], b"\""].concat();
        self.check_length(&text, place);
        Symbol::from_bytes(&text)
    }

    fn check_length(&mut self, text: &[u8], place: Place) {
        self.charge(place, text.len() / 8);
        if text.len() > MAX_SPELLING {
            self.fatal(Some(place), format!("a macro makes a token longer than {MAX_SPELLING} bytes"));
        }
    }

    fn paste(&mut self, left: Lexeme, right: Lexeme) -> Option<Lexeme> {
        let mut text = SmallVec::<[u8; 64]>::from_slice(self.settled(left).text.as_bytes());
        text.extend_from_slice(self.settled(right).text.as_bytes());
        self.check_length(&text, left.place);
        let mut lexer = Lexer::new(&text, 0, self.dialect);
        let pasted = lexer.next().filter(|pasted| pasted.text.as_bytes().len() == text.len());
        let Some(pasted) = pasted else {
            let text = String::from_utf8_lossy(&text);
            self.error(left.place, format!("pasting formed '{text}', an invalid preprocessing token"));
            return None;
        };
        let flags = left.flags & Flags::SPACE | pasted.flags & Flags::ALTERNATIVE;
        Some(Lexeme { flags, place: left.place, ..pasted })
    }
}

/// The index of the `)` that matches a `(` at `open`.
pub(crate) fn closing_parenthesis(lexemes: &[Lexeme], open: usize) -> Option<usize> {
    lexemes.get(open).filter(|first| first.kind == TokenKind::LParen)?;
    let mut depth = 0;
    (open..lexemes.len()).find(|&index| {
        depth += (lexemes[index].kind == TokenKind::LParen) as i32
            - (lexemes[index].kind == TokenKind::RParen) as i32;
        depth == 0
    })
}

/// Appends `bytes` as they are written inside a string literal.
pub(crate) fn push_escaped(text: &mut Vec<u8>, bytes: &[u8]) {
    for &byte in bytes {
        match byte {
            b'"' | b'\\' => text.extend([b'\\', byte]),
            b'\n' => text.extend(b"\\n"),
            _ => text.push(byte),
        }
    }
}

/// The spelling of the string literal that holds `bytes`.
pub(crate) fn quote(bytes: &[u8]) -> Symbol {
    let mut text = vec![b'"'];
    push_escaped(&mut text, bytes);
    text.push(b'"');
    Symbol::from_bytes(&text)
}
