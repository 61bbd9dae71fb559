//! The arithmetic of `#if`.

use kernc_intern::sym;
use kernc_source::TokenKind;

use crate::lexer::Lexeme;
use crate::literal::{self, Encoding, Number};
use crate::places::Place;
use crate::reader::Reader;

const MAX_DEPTH: u32 = 512;

#[derive(Clone, Copy)]
struct Value {
    bits: i64,
    is_unsigned: bool,
}

impl From<bool> for Value {
    fn from(truth: bool) -> Self {
        Self { bits: truth.into(), is_unsigned: false }
    }
}

type Outcome<T> = Result<T, (Place, String)>;

impl Reader<'_> {
    /// Reads and evaluates the rest of an `#if` or `#elif`. A wrong condition is false.
    pub fn condition(&mut self, directive: Lexeme) -> bool {
        let mut parser = Parser { place: directive.place, next: None, depth: 0, reader: self };
        parser.whole().unwrap_or_else(|(place, message)| {
            self.error(place, message);
            false
        })
    }
}

struct Parser<'r, 'a> {
    reader: &'r mut Reader<'a>,
    next: Option<Lexeme>,
    /// Of the latest token.
    place: Place,
    depth: u32,
}

impl Parser<'_, '_> {
    fn advance(&mut self) {
        self.next = self.reader.next_expanded().map(|lexeme| self.reader.settled(lexeme.usual()));
        self.place = self.next.map_or(self.place, |next| next.place);
    }

    fn eat(&mut self, kind: TokenKind) -> bool {
        let matches = self.next.is_some_and(|next| next.kind == kind);
        if matches {
            self.advance();
        }
        matches
    }

    fn fail<T>(&self, message: impl Into<String>) -> Outcome<T> {
        Err((self.place, message.into()))
    }

    fn expect(&mut self, kind: TokenKind, spelling: &str) -> Outcome<()> {
        if self.eat(kind) {
            Ok(())
        } else {
            self.fail(format!("expected '{spelling}' in preprocessor expression"))
        }
    }

    fn whole(&mut self) -> Outcome<bool> {
        self.advance();
        let value = self.binary(0, true)?;
        match self.next {
            Some(extra) => {
                self.fail(format!("'{}' is not a binary operator in a preprocessor expression", extra.text))
            }
            None => Ok(value.bits != 0),
        }
    }

    fn nested(&mut self, parse: impl FnOnce(&mut Self) -> Outcome<Value>) -> Outcome<Value> {
        if self.depth == MAX_DEPTH {
            return self.fail(format!("preprocessor expression nests more than {MAX_DEPTH} deep"));
        }
        self.depth += 1;
        let value = parse(self);
        self.depth -= 1;
        value
    }

    /// Operators of at least `lowest` precedence. Dividing by zero is fine where not `is_live`.
    fn binary(&mut self, lowest: u8, is_live: bool) -> Outcome<Value> {
        let mut left = self.nested(|parser| parser.unary(is_live))?;
        while let Some(operator) = self.next
            && let Some(level) = precedence(operator.kind).filter(|&level| level >= lowest)
        {
            self.advance();
            let holds = left.bits != 0;
            left = match operator.kind {
                TokenKind::Question => {
                    let then = self.nested(|parser| parser.binary(0, is_live && holds))?;
                    self.expect(TokenKind::Colon, ":")?;
                    let otherwise = self.nested(|parser| parser.binary(level, is_live && !holds))?;
                    let bits = if holds { then.bits } else { otherwise.bits };
                    Value { bits, is_unsigned: then.is_unsigned || otherwise.is_unsigned }
                }
                TokenKind::AmpAmp => (self.binary(level + 1, is_live && holds)?.bits != 0 && holds).into(),
                TokenKind::PipePipe => (self.binary(level + 1, is_live && !holds)?.bits != 0 || holds).into(),
                kind => match apply(kind, left, self.binary(level + 1, is_live)?) {
                    Some(value) => value,
                    None if is_live => {
                        return Err((operator.place, "division by zero in preprocessor expression".into()));
                    }
                    None => left,
                },
            };
        }
        Ok(left)
    }

    fn unary(&mut self, is_live: bool) -> Outcome<Value> {
        let Some(lexeme) = self.next else { return self.fail("expected value in preprocessor expression") };
        let value = match lexeme.kind {
            TokenKind::Plus | TokenKind::Minus | TokenKind::Tilde | TokenKind::Bang => {
                self.advance();
                let operand = self.nested(|parser| parser.unary(is_live))?;
                return Ok(match lexeme.kind {
                    TokenKind::Minus => Value { bits: operand.bits.wrapping_neg(), ..operand },
                    TokenKind::Tilde => Value { bits: !operand.bits, ..operand },
                    TokenKind::Bang => (operand.bits == 0).into(),
                    _ => operand,
                });
            }
            TokenKind::LParen => {
                self.advance();
                let value = self.binary(0, is_live)?;
                self.expect(TokenKind::RParen, ")")?;
                return Ok(value);
            }
            TokenKind::Number => {
                match literal::number(lexeme.text.as_str()).or_else(|message| self.fail(message))? {
                    Number::Int { value, unsigned, .. } => {
                        Value { bits: value as i64, is_unsigned: unsigned || value > i64::MAX as u64 }
                    }
                    Number::Float { .. } => {
                        return self.fail("floating point literal in preprocessor expression");
                    }
                }
            }
            TokenKind::Char => {
                let (encoding, bits, _) =
                    literal::character(lexeme.text.as_bytes()).or_else(|it| self.fail(it))?;
                Value { bits, is_unsigned: matches!(encoding, Encoding::Utf16 | Encoding::Utf32) }
            }
            TokenKind::Identifier if lexeme.text == sym!("defined") => self.defined()?.into(),
            TokenKind::Identifier => {
                self.advance();
                if self.next.is_some_and(|next| next.kind == TokenKind::LParen) {
                    return Err((
                        lexeme.place,
                        format!("function-like macro '{}' is not defined", lexeme.text),
                    ));
                }
                let dialect = self.reader.dialect;
                return Ok((lexeme.text == sym!("true") && (dialect.is_cxx() || dialect.is_opencl())).into());
            }
            _ => return self.fail(format!("'{}' cannot start a preprocessor expression", lexeme.text)),
        };
        self.advance();
        Ok(value)
    }

    fn defined(&mut self) -> Outcome<bool> {
        let mut name = self.reader.next_unexpanded();
        let has_parentheses = name.is_some_and(|open| open.kind == TokenKind::LParen);
        if has_parentheses {
            name = self.reader.next_unexpanded();
        }
        let Some(name) = name.filter(|name| name.kind == TokenKind::Identifier) else {
            return self.fail("'defined' needs a macro name");
        };
        if has_parentheses
            && self.reader.next_unexpanded().is_none_or(|close| close.kind != TokenKind::RParen)
        {
            return self.fail("missing ')' after 'defined'");
        }
        self.reader.note_mention(name);
        Ok(self.reader.lookup(name.text).is_some())
    }
}

fn precedence(operator: TokenKind) -> Option<u8> {
    use TokenKind::*;
    Some(match operator {
        Comma => 0,
        Question => 1,
        PipePipe => 2,
        AmpAmp => 3,
        Pipe => 4,
        Caret => 5,
        Amp => 6,
        EqEq | BangEq => 7,
        Less | LessEq | Greater | GreaterEq => 8,
        LessLess | GreaterGreater => 9,
        Plus | Minus => 10,
        Star | Slash | Percent => 11,
        _ => return None,
    })
}

/// Arithmetic wraps. Only a division by zero has no value.
fn apply(operator: TokenKind, left: Value, right: Value) -> Option<Value> {
    use TokenKind::*;
    let widen =
        |value: Value, is_unsigned| if is_unsigned { value.bits as u64 as i128 } else { value.bits.into() };
    let is_unsigned = left.is_unsigned || right.is_unsigned;
    let (a, b) = (widen(left, is_unsigned), widen(right, is_unsigned));
    let bits = match operator {
        EqEq => return Some((a == b).into()),
        BangEq => return Some((a != b).into()),
        Less => return Some((a < b).into()),
        LessEq => return Some((a <= b).into()),
        Greater => return Some((a > b).into()),
        GreaterEq => return Some((a >= b).into()),
        LessLess | GreaterGreater => {
            // As in GCC, a negative count shifts the other way.
            let (value, count) = (widen(left, left.is_unsigned), widen(right, right.is_unsigned));
            let distance = count.unsigned_abs().min(64);
            let bits =
                if (operator == LessLess) == (count >= 0) { value << distance } else { value >> distance };
            return Some(Value { bits: bits as i64, ..left });
        }
        Pipe => a | b,
        Caret => a ^ b,
        Amp => a & b,
        Plus => a + b,
        Minus => a - b,
        Star => a.wrapping_mul(b),
        Slash => a.checked_div(b)?,
        Percent => a.checked_rem(b)?,
        _ => return Some(right),
    };
    Some(Value { bits: bits as i64, is_unsigned })
}
