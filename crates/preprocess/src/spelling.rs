//! From the bytes of a token to its symbol, quickly.

use std::cell::Cell;
use std::sync::OnceLock;

use kernc_intern::Symbol;
use kernc_source::TokenKind::{self, *};

/// The usual spelling of each punctuator, indexed by its kind.
pub(crate) type Punctuators = [Symbol; Unknown as usize];

#[rustfmt::skip]
const PUNCTUATORS: &[(TokenKind, &str)] = &[
    (LParen, "("), (RParen, ")"), (LBracket, "["), (RBracket, "]"), (LBrace, "{"), (RBrace, "}"),
    (Dot, "."), (DotStar, ".*"), (Ellipsis, "..."), (Arrow, "->"), (ArrowStar, "->*"), (Comma, ","),
    (Semicolon, ";"), (Colon, ":"), (ColonColon, "::"), (Question, "?"), (Plus, "+"), (PlusPlus, "++"),
    (PlusEq, "+="), (Minus, "-"), (MinusMinus, "--"), (MinusEq, "-="), (Star, "*"), (StarEq, "*="),
    (Slash, "/"), (SlashEq, "/="), (Percent, "%"), (PercentEq, "%="), (Amp, "&"), (AmpAmp, "&&"),
    (AmpEq, "&="), (Pipe, "|"), (PipePipe, "||"), (PipeEq, "|="), (Caret, "^"), (CaretEq, "^="),
    (Tilde, "~"), (Bang, "!"), (BangEq, "!="), (Eq, "="), (EqEq, "=="), (Less, "<"), (LessEq, "<="),
    (LessLess, "<<"), (LessLessEq, "<<="), (LessLessLess, "<<<"), (Greater, ">"), (GreaterEq, ">="),
    (GreaterGreater, ">>"), (GreaterGreaterEq, ">>="), (GreaterGreaterGreater, ">>>"), (Hash, "#"),
    (HashHash, "##"),
];

/// C++'s alternative tokens ([lex.digraph]).
#[rustfmt::skip]
pub(crate) const OPERATOR_WORDS: &[(&str, TokenKind)] = &[
    ("and", AmpAmp), ("and_eq", AmpEq), ("bitand", Amp), ("bitor", Pipe), ("compl", Tilde), ("not", Bang),
    ("not_eq", BangEq), ("or", PipePipe), ("or_eq", PipeEq), ("xor", Caret), ("xor_eq", CaretEq),
];

pub(crate) fn punctuators() -> &'static Punctuators {
    static TABLE: OnceLock<Punctuators> = OnceLock::new();
    TABLE.get_or_init(|| {
        let mut table = [Symbol::new(""); Unknown as usize];
        for &(kind, text) in PUNCTUATORS {
            table[kind as usize] = Symbol::new(text);
        }
        table
    })
}

const CACHE_BITS: u32 = 11;

#[derive(Clone, Copy)]
struct Cached {
    /// All of a short spelling, or a digest of a long one.
    bytes: [u64; 2],
    symbol: Option<Symbol>,
}

thread_local! {
    /// Recent spellings. A hit takes no lock, and for a short one follows no pointer.
    static CACHE: [Cell<Cached>; 1 << CACHE_BITS] =
        const { [const { Cell::new(Cached { bytes: [0; 2], symbol: None }) }; 1 << CACHE_BITS] };
}

/// The symbol for `text[start..end]`, which is not empty and has no zero byte at either end.
#[inline]
pub(crate) fn intern(text: &[u8], start: usize, end: usize) -> Symbol {
    let spelling = &text[start..end];
    let Some(&chunk) = text[start..].first_chunk::<16>() else { return Symbol::from_bytes(spelling) };
    let is_long = spelling.len() > 16;
    let word = match spelling.last_chunk::<16>() {
        // No short spelling starts with a zero byte.
        Some(&last) if is_long => (u128::from_le_bytes(chunk) ^ u128::from_le_bytes(last)) & !0xff,
        _ => u128::from_le_bytes(chunk) & (u128::MAX >> (128 - 8 * spelling.len())),
    };
    let bytes = [word as u64, (word >> 64) as u64];
    let hash = (bytes[0] ^ bytes[1].rotate_left(29)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    CACHE.with(|cache| {
        let slot = &cache[(hash >> (64 - CACHE_BITS)) as usize];
        match slot.get() {
            Cached { bytes: known, symbol: Some(symbol) }
                if known == bytes && (!is_long || symbol.as_bytes() == spelling) =>
            {
                symbol
            }
            _ => {
                let symbol = Symbol::from_bytes(spelling);
                slot.set(Cached { bytes, symbol: Some(symbol) });
                symbol
            }
        }
    })
}
