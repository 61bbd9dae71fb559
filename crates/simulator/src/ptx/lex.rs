//! Cuts PTX into tokens, and reads them in order.

pub type Result<T = ()> = std::result::Result<T, String>;

pub struct Tokens<'a> {
    /// With their lines.
    all: Vec<(&'a str, usize)>,
    next: usize,
}

#[derive(Clone, Copy)]
pub enum Number {
    Integer(u64),
    Single(u32),
    Double(f64),
}

/// An opcode and its modifiers are one word, and each directive is a word of its own.
fn word_length(text: &[u8]) -> usize {
    let is_decimal = text[0].is_ascii_digit() && !text.get(1).is_some_and(u8::is_ascii_alphabetic);
    let continues = |at: usize| match text[at] {
        b'.' => text[0] != b'.',
        b':' => text[at - 1] == b':' || text.get(at + 1) == Some(&b':'),
        b'+' | b'-' => is_decimal && text[at - 1].eq_ignore_ascii_case(&b'e'),
        byte => byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$'),
    };
    (1..text.len()).find(|&at| !continues(at)).unwrap_or(text.len())
}

impl<'a> Tokens<'a> {
    pub fn new(mut text: &'a str) -> Tokens<'a> {
        let (mut all, mut line) = (Vec::new(), 1);
        while let Some(first) = text.chars().next() {
            let through = |end: &str| text[1..].find(end).map_or(text.len(), |at| 1 + at + end.len());
            let (length, is_token) = match first {
                '/' if text.starts_with("//") => (through("\n"), false),
                '/' if text.starts_with("/*") => (through("*/"), false),
                '"' => (through("\""), true),
                '.' | '%' | '$' | '_' | '0'..='9' | 'a'..='z' | 'A'..='Z' => {
                    (word_length(text.as_bytes()), true)
                }
                _ => (first.len_utf8(), !first.is_whitespace()),
            };
            let (piece, rest) = text.split_at(length);
            if is_token {
                all.push((piece, line));
            } else {
                line += piece.bytes().filter(|&byte| byte == b'\n').count();
            }
            text = rest;
        }
        Tokens { all, next: 0 }
    }

    /// Empty at the end.
    pub fn peek(&self) -> &'a str {
        self.all.get(self.next).map_or("", |token| token.0)
    }

    /// That of the last token read.
    pub fn line(&self) -> usize {
        self.all.get(self.next.saturating_sub(1)).map_or(0, |token| token.1)
    }

    pub fn next(&mut self) -> Result<&'a str> {
        let (token, _) = *self.all.get(self.next).ok_or("the text ends early")?;
        self.next += 1;
        Ok(token)
    }

    pub fn eat(&mut self, token: &str) -> bool {
        let is_there = self.peek() == token;
        self.next += usize::from(is_there);
        is_there
    }

    pub fn expect(&mut self, token: &str) -> Result {
        if self.eat(token) { Ok(()) } else { Err(format!("expected '{token}', not '{}'", self.peek())) }
    }

    pub fn skip_through(&mut self, token: &str) -> Result {
        while self.next()? != token {}
        Ok(())
    }

    pub fn skip_line(&mut self) {
        let line = self.line();
        self.next += self.all[self.next..].iter().take_while(|token| token.1 == line).count();
    }

    pub fn at_number(&self) -> bool {
        self.peek().starts_with(|first: char| first == '-' || first.is_ascii_digit())
    }

    pub fn number(&mut self) -> Result<Number> {
        let is_negated = self.eat("-");
        let text = self.next()?;
        let digits =
            |skipped: usize, radix| u64::from_str_radix(text[skipped..].trim_end_matches('U'), radix).ok();
        let number = match text.as_bytes() {
            [b'0', b'x' | b'X', ..] => digits(2, 16).map(Number::Integer),
            [b'0', b'b' | b'B', ..] => digits(2, 2).map(Number::Integer),
            [b'0', b'f' | b'F', ..] => digits(2, 16).map(|bits| Number::Single(bits as u32)),
            [b'0', b'd' | b'D', ..] => digits(2, 16).map(|bits| Number::Double(f64::from_bits(bits))),
            _ if text.contains(['.', 'e', 'E']) => text.parse().ok().map(Number::Double),
            _ => digits(0, if text.starts_with('0') { 8 } else { 10 }).map(Number::Integer),
        };
        Ok(match number.ok_or_else(|| format!("'{text}' is no number"))? {
            number if !is_negated => number,
            Number::Integer(value) => Number::Integer(value.wrapping_neg()),
            Number::Single(bits) => Number::Single(bits ^ 1 << 31),
            Number::Double(value) => Number::Double(-value),
        })
    }

    pub fn integer(&mut self) -> Result<u64> {
        match self.number()? {
            Number::Integer(value) => Ok(value),
            _ => Err("expected an integer".into()),
        }
    }

    /// The `+ N` after a name, or 0.
    pub fn offset(&mut self) -> Result<u64> {
        if self.eat("+") || self.peek() == "-" { self.integer() } else { Ok(0) }
    }
}

impl Number {
    /// A float takes the width of its use.
    pub fn bits(self, width: u32) -> u64 {
        match self {
            Number::Integer(value) => value,
            Number::Single(bits) if width == 64 => f64::from(f32::from_bits(bits)).to_bits(),
            Number::Single(bits) => bits.into(),
            Number::Double(value) if width == 64 => value.to_bits(),
            Number::Double(value) => (value as f32).to_bits().into(),
        }
    }
}
