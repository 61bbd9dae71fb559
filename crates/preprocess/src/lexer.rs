//! A cursor over one file: preprocessing tokens, and quick skips over comments and false groups.

use bitflags::bitflags;
use kernc_intern::Symbol;
use kernc_source::{Dialect, TokenKind};
use memchr::{memchr, memchr_iter, memchr3};

use crate::places::Place;
use crate::scan::{self, after_splices, byte, is_blank, is_word_byte, splice_before};
use crate::spelling::{self, OPERATOR_WORDS, Punctuators};

bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub(crate) struct Flags: u8 {
        /// White space precedes it.
        const SPACE = 1;
        /// It is the first of its line.
        const LINE_START = 2;
        /// It named a macro during that macro's own expansion, and so never expands.
        const PAINTED = 4;
        /// A digraph or an operator word, which keeps its spelling until it is output.
        const ALTERNATIVE = 8;
        /// In a macro's body: `#` precedes it.
        const STRINGIZE = 16;
        /// In a macro's body: `##` follows it.
        const PASTE = 32;
    }
}

/// A preprocessing token.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Lexeme {
    pub kind: TokenKind,
    pub flags: Flags,
    /// In a macro's body: one more than the index of the parameter that it names, else 0.
    pub parameter: u16,
    pub text: Symbol,
    pub place: Place,
}

impl Lexeme {
    /// Another token in this one's place.
    pub fn replaced(self, kind: TokenKind, text: Symbol) -> Self {
        Self { kind, flags: self.flags & Flags::SPACE, parameter: 0, text, place: self.place }
    }

    pub fn with_number(self, value: u32) -> Self {
        self.replaced(TokenKind::Number, Symbol::new(&value.to_string()))
    }

    pub fn with_punctuator(self, kind: TokenKind) -> Self {
        self.replaced(kind, spelling::punctuators()[kind as usize])
    }

    #[inline]
    pub fn starts_directive(self) -> bool {
        self.kind == TokenKind::Hash && self.flags.contains(Flags::LINE_START)
    }

    /// A digraph or an operator word in its usual form.
    #[inline]
    pub fn usual(self) -> Self {
        if !self.flags.contains(Flags::ALTERNATIVE) {
            return self;
        }
        let word = OPERATOR_WORDS.iter().find(|word| word.0 == self.text.as_str());
        self.with_punctuator(word.map_or(self.kind, |word| word.1))
    }
}

#[derive(Clone)]
pub(crate) struct Lexer<'a> {
    text: &'a [u8],
    at: usize,
    /// The place of the first byte.
    base: Place,
    dialect: Dialect,
    punctuators: &'static Punctuators,
    /// The flags of the next token so far.
    flags: Flags,
    /// Whether the end of the line ends the input.
    pub in_directive: bool,
    /// Where a comment starts that never ends.
    pub open_comment: Option<Place>,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a [u8], base: Place, dialect: Dialect) -> Self {
        Self {
            text,
            at: if text.starts_with(b"\xef\xbb\xbf") { 3 } else { 0 },
            base,
            dialect,
            punctuators: spelling::punctuators(),
            flags: Flags::LINE_START,
            in_directive: false,
            open_comment: None,
        }
    }

    pub fn place(&self) -> Place {
        self.base + self.at as u32
    }

    pub fn base(&self) -> Place {
        self.base
    }

    /// Moves to the next token, and returns its first byte.
    #[inline(always)]
    pub fn peek(&mut self) -> Option<u8> {
        let text = self.text;
        let mut at = self.at;
        let first = loop {
            let Some(&next) = text.get(at) else { break None };
            match next {
                b' ' | b'\t' | b'\r' | 0x0b | 0x0c | 0 => at = scan::spaces_end(text, at + 1),
                b'\n' if self.in_directive => break None,
                b'\n' => {
                    self.flags |= Flags::LINE_START;
                    at += 1;
                }
                b'/' => match self.comment_end(at) {
                    Some(end) => at = end,
                    None => break Some(next),
                },
                b'\\' if after_splices(text, at) != at => {
                    at = after_splices(text, at);
                    continue;
                }
                _ => break Some(next),
            }
            self.flags |= Flags::SPACE;
        };
        self.at = at;
        first
    }

    #[inline(always)]
    pub fn next_inlined(&mut self) -> Option<Lexeme> {
        self.peek()?;
        let start = self.at;
        let (kind, end, is_digraph) = scan::token(self.text, start, self.dialect);
        self.at = end;
        let text = if byte(self.text, end) == b'\\' || is_digraph {
            return Some(self.unusual(start));
        } else if matches!(kind, TokenKind::Identifier | TokenKind::Number) {
            spelling::intern(self.text, start, end)
        } else if matches!(kind, TokenKind::Char | TokenKind::String | TokenKind::Unknown) {
            return Some(self.unusual(start));
        } else {
            self.punctuators[kind as usize]
        };
        Some(self.lexeme(kind, text, start))
    }

    pub fn next(&mut self) -> Option<Lexeme> {
        self.next_inlined()
    }

    #[inline(always)]
    fn lexeme(&mut self, kind: TokenKind, text: Symbol, start: usize) -> Lexeme {
        let flags = std::mem::replace(&mut self.flags, Flags::empty());
        Lexeme { kind, flags, parameter: 0, text, place: self.base + start as u32 }
    }

    /// Reads again a literal, a digraph or a token before a backslash, removing line splices and escapes.
    #[cold]
    fn unusual(&mut self, start: usize) -> Lexeme {
        let text = self.text;
        let mut spelling = &text[start..self.at];
        let (mut kind, _, mut is_digraph) = scan::token(text, start, self.dialect);
        if (kind == TokenKind::Identifier || text[start] == b'\\')
            && let Some((name, end)) = crate::encoding::escaped_name(text, start)
        {
            self.at = end;
            return self.lexeme(TokenKind::Identifier, Symbol::from_bytes(&name), start);
        }
        let is_raw =
            spelling.iter().position(|&byte| byte == b'"').is_some_and(|at| spelling[..at].ends_with(b"R"));
        let next = after_splices(text, self.at);
        let may_continue = next != self.at && !byte(text, next).is_ascii_whitespace();
        let mut joined = Vec::new();
        if !is_raw && (may_continue || spelling.contains(&b'\n')) {
            // No token depends on more than this many bytes after its end.
            const LOOKAHEAD: usize = 4;
            let (mut at, mut ends, mut length) = (start, Vec::new(), spelling.len());
            while length + LOOKAHEAD > joined.len() && at < text.len() {
                while joined.len() < 2 * length + LOOKAHEAD && at < text.len() {
                    joined.push(text[at]);
                    ends.push(at + 1);
                    at = after_splices(text, at + 1);
                }
                (kind, length, is_digraph) = scan::token(&joined, 0, self.dialect);
            }
            (spelling, self.at) = (&joined[..length], ends[length - 1]);
        }
        self.flags.set(Flags::ALTERNATIVE, is_digraph);
        self.lexeme(kind, Symbol::from_bytes(spelling), start)
    }

    /// The end of the comment that starts at the slash, if one does.
    fn comment_end(&mut self, slash: usize) -> Option<usize> {
        let text = self.text;
        let second = after_splices(text, slash + 1);
        match byte(text, second) {
            b'/' => Some(self.line_end(second)),
            b'*' => {
                let body = second + 1;
                let closes = |&(mut at): &usize| {
                    while text[at - 1] == b'\n' {
                        let Some(splice) = splice_before(text, at - 1) else { break };
                        at = splice;
                    }
                    at > body && text[at - 1] == b'*'
                };
                let close = memchr_iter(b'/', &text[body..]).map(|at| body + at).find(closes);
                if close.is_none() {
                    self.open_comment = Some(self.base + slash as u32);
                }
                Some(close.map_or(text.len(), |at| at + 1))
            }
            _ => None,
        }
    }

    /// The first line break after `from` that is not spliced.
    fn line_end(&self, from: usize) -> usize {
        let mut breaks = memchr_iter(b'\n', &self.text[from..]).map(|at| from + at);
        breaks.find(|&at| splice_before(self.text, at).is_none()).unwrap_or(self.text.len())
    }

    /// Reads `<name>` or `"name"`, in which neither comments nor escapes exist. The flag says which.
    pub fn header_name(&mut self) -> Option<(Symbol, bool)> {
        let close = match self.peek()? {
            b'<' => b'>',
            b'"' => b'"',
            _ => return None,
        };
        let rest = &self.text[self.at + 1..];
        let name = &rest[..memchr(close, rest)?];
        if name.contains(&b'\n') {
            return None;
        }
        self.at += name.len() + 2;
        Some((Symbol::from_bytes(name), close == b'>'))
    }

    /// Skips the rest of a directive's line.
    pub fn end_directive(&mut self) {
        while self.peek().is_some() {
            self.at = scan::token(self.text, self.at, self.dialect).1;
        }
        self.in_directive = false;
    }

    /// Skips to the next `#` that starts a line and reads it, looking only at the bytes that could
    /// hide one. Says whether there is one.
    pub fn skip_to_directive(&mut self) -> bool {
        let text = self.text;
        // The end of the latest comment that only white space precedes on its line.
        let mut leading_comment = usize::MAX;
        while let Some(found) = memchr3(b'#', b'/', b'"', &text[self.at..]) {
            let at = self.at + found;
            let before = text[..at].iter().rposition(|&byte| !is_blank(byte)).unwrap_or(0);
            let starts_line = before + 1 == leading_comment
                || text[before] == b'\n' && splice_before(text, before).is_none();
            self.at = at + 1;
            match text[at] {
                b'#' if starts_line => return true,
                b'/' => {
                    if let Some(end) = self.comment_end(at) {
                        self.at = end;
                        leading_comment = if starts_line { end } else { usize::MAX };
                    }
                }
                b'"' if !(matches!(text[at - 1], b'\'' | b'\\') && byte(text, at + 1) == b'\'') => {
                    let prefix =
                        text[..at].iter().rposition(|&byte| !is_word_byte(byte)).map_or(0, |at| at + 1);
                    self.at = match scan::prefixed_literal(text, prefix, at, self.dialect) {
                        (TokenKind::Identifier, _) => scan::quoted(text, at).1,
                        (_, end) => end,
                    };
                }
                _ => {}
            }
        }
        self.at = text.len();
        false
    }

    /// Like `skip_to_directive`, but token by token, which finds `%:` too.
    pub fn read_to_directive(&mut self) -> bool {
        std::iter::from_fn(|| self.next()).any(Lexeme::starts_directive)
    }

    /// Starts a directive's line, after its `#`.
    pub fn begin_directive(&mut self) {
        self.in_directive = true;
        self.flags = Flags::empty();
    }
}
