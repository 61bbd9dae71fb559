//! Tokens as the preprocessor leaves them. A token holds no place, so moving code does not change it.

use kernc_intern::Symbol;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Token {
    pub kind: TokenKind,
    /// The alignment that `#pragma pack` imposes here, or 0.
    pub pack: u8,
    /// Whether `#pragma OPENCL EXTENSION` has enabled `cl_khr_fp16` here.
    pub has_half: bool,
    /// Whether a pragma has turned `FP_CONTRACT` off here.
    pub is_exact: bool,
    /// The spelling, without line splices. Digraphs and C++'s `and`, `or`... have the usual spelling.
    pub text: Symbol,
}

impl Token {
    /// The names of C++'s built-in traits that give a value. Libraries have classes with some of these
    /// names, so each is a keyword only before `(`.
    pub const TYPE_TRAITS: &str = "__array_rank __has_nothrow_assign __has_nothrow_constructor __has_nothrow_copy \
        __has_trivial_assign __has_trivial_constructor __has_trivial_copy __has_trivial_destructor \
        __has_unique_object_representations __has_virtual_destructor __is_abstract __is_aggregate __is_array \
        __is_assignable __is_base_of __is_bounded_array __is_class __is_const __is_constructible __is_convertible \
        __is_convertible_to __is_destructible __is_empty __is_enum __is_final __is_function __is_literal_type \
        __is_member_function_pointer __is_member_object_pointer __is_member_pointer \
        __is_nothrow_assignable __is_nothrow_constructible __is_nothrow_convertible __is_nothrow_destructible \
        __is_object __is_pod __is_pointer __is_polymorphic __is_reference __is_same __is_same_as __is_scoped_enum \
        __is_standard_layout __is_trivial __is_trivially_assignable __is_trivially_constructible \
        __is_trivially_copyable __is_trivially_destructible __is_unbounded_array __is_union __is_volatile";

    /// Likewise, those that give a type.
    pub const TYPE_TRANSFORMS: &str = "__add_lvalue_reference __add_pointer __add_rvalue_reference __decay \
        __remove_all_extents __remove_cv __remove_cvref __remove_extent __remove_pointer __remove_reference \
        __underlying_type";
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
