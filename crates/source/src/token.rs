//! Tokens as the preprocessor leaves them. A token holds no place, so moving code does not change it.

use kernc_intern::Symbol;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Token {
    pub kind: TokenKind,
    /// The alignment that `#pragma pack` imposes here, or 0.
    pub pack: u8,
    /// Whether `#pragma OPENCL EXTENSION` has enabled `cl_khr_fp16` here.
    pub has_half: bool,
    /// The spelling, without line splices. Digraphs and C++'s `and`, `or`... have the usual spelling.
    pub text: Symbol,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TokenKind {
    /// Keywords too: which words those are depends on the dialect.
    Identifier,
    /// A preprocessing number.
    Number,
    Char,
    String,
    /// `__LINE__`. Its value is looked up from its place, so that a new line above changes no token.
    Line,
    /// `#pragma unroll`, always followed by `(`, the count's tokens if any, and `)`.
    PragmaUnroll,
    LParen,
    RParen,
    LBracket,
    RBracket,
    LBrace,
    RBrace,
    Dot,
    DotStar,
    Ellipsis,
    Arrow,
    ArrowStar,
    Comma,
    Semicolon,
    Colon,
    /// C++ only.
    ColonColon,
    Question,
    Plus,
    PlusPlus,
    PlusEq,
    Minus,
    MinusMinus,
    MinusEq,
    Star,
    StarEq,
    Slash,
    SlashEq,
    Percent,
    PercentEq,
    Amp,
    AmpAmp,
    AmpEq,
    Pipe,
    PipePipe,
    PipeEq,
    Caret,
    CaretEq,
    Tilde,
    Bang,
    BangEq,
    Eq,
    EqEq,
    Less,
    LessEq,
    LessLess,
    LessLessEq,
    /// `<<<`, in CUDA only.
    LessLessLess,
    Greater,
    GreaterEq,
    /// The parser splits this and the next two where they close template arguments.
    GreaterGreater,
    GreaterGreaterEq,
    /// `>>>`, in CUDA only.
    GreaterGreaterGreater,
    Hash,
    HashHash,
    /// A character that starts no token, or an unterminated literal.
    Unknown,
}
