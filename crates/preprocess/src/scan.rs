//! Where a token ends and what kind it is. These functions keep no state and intern nothing.

use kernc_source::Dialect;
use kernc_source::TokenKind::{self, *};
use memchr::memmem;

/// The byte at `at`, or zero past the end.
#[inline(always)]
pub(crate) fn byte(text: &[u8], at: usize) -> u8 {
    text.get(at).copied().unwrap_or(0)
}

pub(crate) fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r' | 0x0b | 0x0c)
}

#[inline]
pub(crate) const fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$' || byte >= 0x80
}

/// The position after the line splices at `at`, if there are any. As in GCC, blanks may follow the
/// backslash.
#[inline]
pub(crate) fn after_splices(text: &[u8], mut at: usize) -> usize {
    while byte(text, at) == b'\\' {
        let end = at + 1 + text[at + 1..].iter().take_while(|&&byte| is_blank(byte)).count();
        if byte(text, end) != b'\n' {
            break;
        }
        at = end + 1;
    }
    at
}

/// Where the splice starts that the line break at `newline` belongs to.
pub(crate) fn splice_before(text: &[u8], newline: usize) -> Option<usize> {
    text[..newline].iter().rposition(|&byte| !is_blank(byte)).filter(|&at| text[at] == b'\\')
}

const ONES: u64 = u64::MAX / 0xff;
const HIGH: u64 = ONES * 0x80;

/// Sets the high bit of each byte whose low seven bits are in the range.
#[inline(always)]
fn within(bytes: u64, first: u8, last: u8) -> u64 {
    let low = bytes & !HIGH;
    (low + ONES * u64::from(0x80 - first)) & !(low + ONES * u64::from(0x7f - last))
}

/// The end of the identifier that goes on at `at`. It tests sixteen bytes at once, since a loop over
/// bytes mispredicts its exit for nearly every name.
#[inline(always)]
pub(crate) fn word_end(text: &[u8], mut at: usize) -> usize {
    let others = |bytes: u64| {
        let letters = within(bytes | (ONES * 0x20), b'a', b'z');
        let signs = within(bytes, b'_', b'_') | within(bytes, b'$', b'$');
        !(bytes | letters | signs | within(bytes, b'0', b'9')) & HIGH
    };
    while let Some(&chunk) = text[at..].first_chunk::<16>() {
        let chunk = u128::from_le_bytes(chunk);
        let stops = others(chunk as u64) as u128 | (others((chunk >> 64) as u64) as u128) << 64;
        if stops != 0 {
            return at + stops.trailing_zeros() as usize / 8;
        }
        at += 16;
    }
    at + text[at..].iter().take_while(|&&byte| is_word_byte(byte)).count()
}

/// Skips up to eight spaces without a branch that depends on how many there are.
#[inline(always)]
pub(crate) fn spaces_end(text: &[u8], at: usize) -> usize {
    let others = |chunk| u64::from_le_bytes(chunk) ^ (ONES * u64::from(b' '));
    at + text[at..].first_chunk().map_or(0, |&chunk| others(chunk).trailing_zeros() as usize / 8)
}

/// The kinds that the first byte decides, which are most tokens'. The rest are `Unknown`.
const KIND_BY_FIRST_BYTE: [TokenKind; 256] = {
    let mut kinds = [Unknown; 256];
    let mut index = 0;
    while index < kinds.len() {
        kinds[index] = match index as u8 {
            b'(' => LParen,
            b')' => RParen,
            b'[' => LBracket,
            b']' => RBracket,
            b'{' => LBrace,
            b'}' => RBrace,
            b',' => Comma,
            b';' => Semicolon,
            b'?' => Question,
            b'~' => Tilde,
            first if is_word_byte(first) && !first.is_ascii_digit() => Identifier,
            _ => Unknown,
        };
        index += 1;
    }
    kinds
};

/// The kind and end of the token at `start`, and whether it is a digraph. Only a quoted literal
/// continues over a line splice.
#[inline(always)]
pub(crate) fn token(text: &[u8], start: usize, dialect: Dialect) -> (TokenKind, usize, bool) {
    let at = |offset| byte(text, start + offset);
    let digraph = |kind, length| (kind, start + length, true);
    let whole = |(kind, end)| (kind, end, false);
    let or_assigning = |plain, assigning| if at(1) == b'=' { (assigning, 2) } else { (plain, 1) };
    match KIND_BY_FIRST_BYTE[usize::from(text[start])] {
        Unknown => {}
        Identifier => {
            let end = word_end(text, start);
            return whole(match byte(text, end) {
                b'"' | b'\'' => prefixed_literal(text, start, end, dialect),
                _ => (Identifier, end),
            });
        }
        kind => return (kind, start + 1, false),
    }
    let (kind, length) = match text[start] {
        b'0'..=b'9' => return whole(number(text, start, dialect)),
        b'"' | b'\'' => return whole(with_suffix(text, quoted(text, start), dialect)),
        b'.' => match at(1) {
            b'0'..=b'9' => return whole(number(text, start, dialect)),
            b'.' if at(2) == b'.' => (Ellipsis, 3),
            b'*' if dialect.is_cxx() => (DotStar, 2),
            _ => (Dot, 1),
        },
        b':' => match at(1) {
            b':' if dialect.is_cxx() => (ColonColon, 2),
            b'>' => return digraph(RBracket, 2),
            _ => (Colon, 1),
        },
        b'+' if at(1) == b'+' => (PlusPlus, 2),
        b'+' => or_assigning(Plus, PlusEq),
        b'-' => match at(1) {
            b'-' => (MinusMinus, 2),
            b'>' if at(2) == b'*' && dialect.is_cxx() => (ArrowStar, 3),
            b'>' => (Arrow, 2),
            _ => or_assigning(Minus, MinusEq),
        },
        b'*' => or_assigning(Star, StarEq),
        b'/' => or_assigning(Slash, SlashEq),
        b'%' => match at(1) {
            b'>' => return digraph(RBrace, 2),
            b':' if at(2) == b'%' && at(3) == b':' => return digraph(HashHash, 4),
            b':' => return digraph(Hash, 2),
            _ => or_assigning(Percent, PercentEq),
        },
        b'&' if at(1) == b'&' => (AmpAmp, 2),
        b'&' => or_assigning(Amp, AmpEq),
        b'|' if at(1) == b'|' => (PipePipe, 2),
        b'|' => or_assigning(Pipe, PipeEq),
        b'^' => or_assigning(Caret, CaretEq),
        b'!' => or_assigning(Bang, BangEq),
        b'=' => or_assigning(Eq, EqEq),
        b'<' => match (at(1), at(2)) {
            (b'<', b'<') if dialect.is_cuda() => (LessLessLess, 3),
            (b'<', b'=') => (LessLessEq, 3),
            (b'<', _) => (LessLess, 2),
            // `a<::b>` has no digraph ([lex.pptoken]).
            (b':', b':') if dialect.is_cxx() && !matches!(at(3), b':' | b'>') => (Less, 1),
            (b':', _) => return digraph(LBracket, 2),
            (b'%', _) => return digraph(LBrace, 2),
            _ => or_assigning(Less, LessEq),
        },
        b'>' => match (at(1), at(2)) {
            (b'>', b'>') if dialect.is_cuda() => (GreaterGreaterGreater, 3),
            (b'>', b'=') => (GreaterGreaterEq, 3),
            (b'>', _) => (GreaterGreater, 2),
            _ => or_assigning(Greater, GreaterEq),
        },
        b'#' if at(1) == b'#' => (HashHash, 2),
        b'#' => (Hash, 1),
        _ => (Unknown, 1),
    };
    (kind, start + length, false)
}

fn number(text: &[u8], start: usize, dialect: Dialect) -> (TokenKind, usize) {
    let has_separators = dialect.is_cxx();
    let mut at = start + 1;
    loop {
        match byte(text, at) {
            b'+' | b'-' if matches!(text[at - 1], b'e' | b'E' | b'p' | b'P') => {}
            b'\'' if has_separators && is_word_byte(byte(text, at + 1)) => {}
            next if next == b'.' || is_word_byte(next) => {}
            _ => return (Number, at),
        }
        at += 1;
    }
}

/// The word before a quote may be an encoding prefix.
pub(crate) fn prefixed_literal(
    text: &[u8],
    start: usize,
    quote: usize,
    dialect: Dialect,
) -> (TokenKind, usize) {
    let literal = match &text[start..quote] {
        b"L" | b"u" | b"U" | b"u8" => quoted(text, quote),
        b"R" | b"LR" | b"uR" | b"UR" | b"u8R" if dialect.is_cxx() && text[quote] == b'"' => raw(text, quote),
        _ => return (Identifier, quote),
    };
    with_suffix(text, literal, dialect)
}

/// An unterminated literal takes the rest of its line.
pub(crate) fn quoted(text: &[u8], open: usize) -> (TokenKind, usize) {
    let quote = text[open];
    let mut at = open + 1;
    let mut is_escaped = false;
    loop {
        at = after_splices(text, at);
        match text.get(at) {
            None | Some(b'\n') => return (Unknown, at),
            Some(&next) if next == quote && !is_escaped => {
                return (if quote == b'"' { String } else { Char }, at + 1);
            }
            Some(&next) => is_escaped = next == b'\\' && !is_escaped,
        }
        at += 1;
    }
}

fn raw(text: &[u8], quote: usize) -> (TokenKind, usize) {
    let rest = &text[quote + 1..];
    let ends_delimiter = |byte: &u8| !byte.is_ascii_graphic() || matches!(byte, b'(' | b')' | b'\\');
    let Some(length) = rest.iter().take(17).position(ends_delimiter).filter(|&at| rest[at] == b'(') else {
        return (Unknown, quote + 1);
    };
    let close = [b")", &rest[..length], b"\""].concat();
    match memmem::find(&rest[length..], &close) {
        Some(at) => (String, quote + 1 + length + at + close.len()),
        None => (Unknown, text.len()),
    }
}

/// Takes a user-defined literal's suffix. Other words stay apart, since old code writes `"%"PRId64`.
fn with_suffix(text: &[u8], (kind, end): (TokenKind, usize), dialect: Dialect) -> (TokenKind, usize) {
    if !dialect.is_cxx() || kind == Unknown {
        return (kind, end);
    }
    let suffix = &text[end..word_end(text, end)];
    let belongs = match suffix {
        [b'_', b'_', ..] => false,
        [b'_', ..] | b"s" | b"sv" => true,
        b"h" | b"min" | b"ms" | b"us" | b"ns" | b"i" | b"il" | b"if" | b"d" | b"y" => {
            text[..end].ends_with(b"\"\"")
        }
        _ => false,
    };
    (kind, if belongs { end + suffix.len() } else { end })
}
