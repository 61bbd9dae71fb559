//! The kind of each token, which for a word depends on the dialect.

use std::sync::OnceLock;

use kernc_intern::Symbol;
use kernc_source::{Dialect, Token, TokenKind};
use rustc_hash::FxHashMap;

use crate::{SyntaxKind, T};

const C: u8 = 1;
const CXX: u8 = 1 << 1;
const CUDA: u8 = 1 << 2;
const OPENCL: u8 = 1 << 3;
const OPENCL_2: u8 = 1 << 4;
const ALL: u8 = C | CXX;

/// The keywords that have the spelling of their kind.
#[rustfmt::skip]
const KEYWORDS: &[(u8, &[SyntaxKind])] = &[
    (ALL, &[
        T![typedef], T![static], T![extern], T![inline], T![register], T![auto], T![const], T![volatile],
        T![void], T![char], T![short], T![int], T![long], T![signed], T![unsigned], T![float], T![double],
        T![struct], T![union], T![enum], T![if], T![else], T![switch], T![case], T![default], T![while], T![do],
        T![for], T![break], T![continue], T![return], T![goto], T![sizeof], T![asm], T![typeof], T![_Complex],
        T![_Atomic], T![_Generic], T![_Noreturn], T![__attribute__], T![__extension__], T![__auto_type],
        T![__int128], T![__real__], T![__imag__], T![__label__], T![__builtin_offsetof],
    ]),
    (C, &[T![restrict]]),
    (CXX | OPENCL, &[T![bool], T![true], T![false]]),
    (CXX, &[
        T![class], T![public], T![protected], T![private], T![virtual], T![explicit], T![friend], T![mutable],
        T![constexpr], T![thread_local], T![template], T![typename], T![using], T![namespace], T![operator],
        T![decltype], T![static_assert], T![alignas], T![alignof], T![noexcept], T![throw], T![try], T![catch],
        T![new], T![delete], T![this], T![nullptr], T![__null], T![typeid], T![static_cast], T![const_cast],
        T![reinterpret_cast], T![dynamic_cast], T![wchar_t], T![char16_t], T![char32_t],
    ]),
    (CUDA, &[T![__noinline__]]),
    (OPENCL, &[T![half], T![vec_step]]),
    (OPENCL_2, &[T![pipe]]),
];

/// OpenCL C's keywords that are also spelled without their underscores.
#[rustfmt::skip]
const OPENCL_KEYWORDS: &[SyntaxKind] = &[
    T![__kernel], T![__global], T![__local], T![__constant], T![__private], T![__generic], T![__read_only],
    T![__write_only], T![__read_write],
];

/// Other spellings.
const ALIASES: &[(u8, SyntaxKind, &str)] = &[
    (ALL, T![bool], "_Bool"),
    (ALL, T![half], "_Float16"),
    (ALL, T![static_assert], "_Static_assert"),
    (ALL, T![alignas], "_Alignas"),
    (ALL, T![alignof], "_Alignof __alignof __alignof__"),
    (ALL, T![thread_local], "_Thread_local __thread"),
    (ALL, T![inline], "__inline __inline__"),
    (ALL, T![const], "__const __const__"),
    (ALL, T![volatile], "__volatile __volatile__"),
    (ALL, T![restrict], "__restrict __restrict__"),
    (ALL, T![signed], "__signed __signed__"),
    (ALL, T![asm], "__asm __asm__"),
    (ALL, T![typeof], "__typeof __typeof__"),
    (ALL, T![_Complex], "__complex __complex__"),
    (ALL, T![__attribute__], "__attribute"),
    (ALL, T![__real__], "__real"),
    (ALL, T![__imag__], "__imag"),
    (CXX, T![decltype], "__decltype"),
    (
        ALL,
        SyntaxKind::TypeBuiltinToken,
        "__builtin_va_arg __builtin_bit_cast __builtin_types_compatible_p __builtin_convertvector __builtin_astype",
    ),
    (CXX, SyntaxKind::TypeBuiltinToken, Token::TYPE_TRAITS),
    (CXX, T![__underlying_type], Token::TYPE_TRANSFORMS),
];

/// Each keyword's kind, and the dialects that have it.
fn table() -> &'static FxHashMap<Symbol, (SyntaxKind, u8)> {
    static TABLE: OnceLock<FxHashMap<Symbol, (SyntaxKind, u8)>> = OnceLock::new();
    TABLE.get_or_init(|| {
        let mut table = FxHashMap::with_capacity_and_hasher(256, Default::default());
        let mut add = |word: &str, kind, dialects| table.insert(Symbol::new(word), (kind, dialects));
        for &(dialects, kinds) in KEYWORDS {
            for &kind in kinds {
                add(kind.spelling(), kind, dialects);
            }
        }
        for &kind in OPENCL_KEYWORDS {
            add(kind.spelling(), kind, OPENCL);
            // C++ has a `private` too, which `kinds` tells apart.
            if kind != T![__private] {
                add(kind.spelling().trim_start_matches('_'), kind, OPENCL);
            }
        }
        for &(dialects, kind, words) in ALIASES {
            for word in words.split(' ') {
                add(word, kind, dialects);
            }
        }
        table
    })
}

/// The dialect's keywords, in order.
pub fn keywords(dialect: Dialect) -> Vec<Symbol> {
    let token =
        |&text| Token { kind: TokenKind::Identifier, pack: 0, has_half: false, is_exact: false, text };
    let words: Vec<Token> = table().keys().map(token).collect();
    let known =
        words.iter().zip(kinds(&words, dialect)).filter(|(_, kind)| *kind != SyntaxKind::IdentifierToken);
    let mut keywords: Vec<Symbol> = known.map(|(word, _)| word.text).collect();
    keywords.sort_by_key(|word| word.as_bytes());
    keywords
}

pub(crate) fn kinds(tokens: &[Token], dialect: Dialect) -> Vec<SyntaxKind> {
    let flag = |flag, is_set: bool| if is_set { flag } else { 0 };
    let dialects = (if dialect.is_cxx() { CXX } else { C })
        | flag(CUDA, dialect.is_cuda())
        | flag(OPENCL, dialect.is_opencl())
        | flag(OPENCL_2, dialect.is_opencl_2());
    let table = table();
    let kind = |(index, token): (usize, &Token)| {
        if token.kind != TokenKind::Identifier {
            return plain_kind(token.kind);
        }
        let is_called = || tokens.get(index + 1).is_some_and(|next| next.kind == TokenKind::LParen);
        match table.get(&token.text) {
            Some((T![private], _)) if dialect.is_opencl() => T![__private],
            // Libraries have classes with the names of traits.
            Some((SyntaxKind::TypeBuiltinToken | T![__underlying_type], _)) if !is_called() => {
                SyntaxKind::IdentifierToken
            }
            Some(&(kind, wanted)) if wanted & dialects != 0 => kind,
            _ => SyntaxKind::IdentifierToken,
        }
    };
    tokens.iter().enumerate().map(kind).collect()
}

fn plain_kind(kind: TokenKind) -> SyntaxKind {
    macro_rules! by_name {
        ($($name:ident)*) => {
            match kind {
                $(TokenKind::$name => SyntaxKind::$name,)*
                TokenKind::Identifier => SyntaxKind::IdentifierToken,
                TokenKind::Number => SyntaxKind::NumberToken,
                TokenKind::Char => SyntaxKind::CharToken,
                TokenKind::String => SyntaxKind::StringToken,
                TokenKind::Line => SyntaxKind::LineToken,
                TokenKind::PragmaUnroll => SyntaxKind::PragmaUnrollToken,
                _ => SyntaxKind::UnknownToken,
            }
        };
    }
    by_name!(
        LParen RParen LBracket RBracket LBrace RBrace Dot DotStar Ellipsis Arrow ArrowStar Comma Semicolon Colon
        ColonColon Question Plus PlusPlus PlusEq Minus MinusMinus MinusEq Star StarEq Slash SlashEq Percent
        PercentEq Amp AmpAmp AmpEq Pipe PipePipe PipeEq Caret CaretEq Tilde Bang BangEq Eq EqEq Less LessEq
        LessLess LessLessEq LessLessLess Greater GreaterEq GreaterGreater GreaterGreaterEq GreaterGreaterGreater
    )
}

impl SyntaxKind {
    /// A keyword that is a type, or a part of one such as `unsigned`.
    #[rustfmt::skip]
    pub(crate) fn is_type_keyword(self) -> bool {
        matches!(
            self,
            T![void] | T![bool] | T![char] | T![short] | T![int] | T![long] | T![__int128] | T![signed]
                | T![unsigned] | T![wchar_t] | T![char16_t] | T![char32_t] | T![half] | T![float] | T![double]
        )
    }

    #[rustfmt::skip]
    pub(crate) fn is_qualifier(self) -> bool {
        matches!(
            self,
            T![const] | T![volatile] | T![restrict] | T![_Atomic] | T![__global] | T![__local] | T![__constant]
                | T![__private] | T![__generic]
        )
    }

    /// A specifier that says nothing of the type.
    #[rustfmt::skip]
    pub(crate) fn is_storage(self) -> bool {
        matches!(
            self,
            T![typedef] | T![static] | T![extern] | T![inline] | T![constexpr] | T![thread_local] | T![register]
                | T![mutable] | T![virtual] | T![explicit] | T![friend]
        )
    }

    /// A keyword that is an attribute without arguments.
    pub(crate) fn is_attribute_keyword(self) -> bool {
        matches!(
            self,
            T![__kernel]
                | T![__read_only]
                | T![__write_only]
                | T![__read_write]
                | T![_Noreturn]
                | T![__noinline__]
        )
    }

    /// An identifier or a keyword.
    pub(crate) fn is_word(self) -> bool {
        matches!(self, Self::IdentifierToken | Self::TypeBuiltinToken)
            || self.spelling().starts_with(|it: char| it == '_' || it.is_ascii_alphabetic())
    }
}
