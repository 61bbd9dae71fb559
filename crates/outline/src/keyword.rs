//! The keywords, sorted by what they mean to the outline.

use std::sync::OnceLock;

use kernc_intern::Symbol;
use kernc_source::{Dialect, Language, Token};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Keyword {
    /// A specifier or qualifier that names no type.
    Specifier,
    /// One that may take parentheses: attributes, `alignas`, `explicit`.
    Attribute,
    Type,
    /// `decltype` and the like: a type if parentheses follow.
    TypeOperator,
    /// A `TypeOperator` if parentheses follow, and else an ordinary name.
    Transform,
    /// Template arguments always follow it.
    Cast,
    Asm,
    Catch,
    Class,

    Enum,
    Extern,
    Friend,
    Inline,
    Namespace,
    Operator,

    StaticAssert,
    Template,
    Try,
    Typedef,
    Using,
    /// `public`, `protected` or `private`.
    Access,
}

use Keyword::*;

const COMMON: &[(Keyword, &str)] = &[
    (
        Specifier,
        "static register auto const volatile _Noreturn _Thread_local __thread __inline __inline__ __restrict \
         __restrict__ __const __const__ __volatile __volatile__ __extension__",
    ),
    (Attribute, "__attribute__ __attribute __declspec _Alignas"),
    (
        Type,
        "void char short int long float double signed unsigned __signed __signed__ _Complex __complex \
         __complex__ __int128 _Bool _Float16 __auto_type",
    ),
    (TypeOperator, "typeof __typeof __typeof__ __typeof_unqual__ _Atomic"),
    (Asm, "asm __asm __asm__"),
    (Class, "struct union"),
    (Enum, "enum"),
    (Extern, "extern"),
    (Inline, "inline"),
    (StaticAssert, "_Static_assert"),
    (Typedef, "typedef"),
];

const C: &[(Keyword, &str)] = &[(Specifier, "restrict")];

const OPENCL: &[(Keyword, &str)] = &[
    (
        Specifier,
        "restrict kernel global local constant private read_only write_only read_write __kernel __global \
         __local __constant __private __generic __read_only __write_only __read_write",
    ),
    (Type, "half bool"),
];

const OPENCL_2: &[(Keyword, &str)] = &[(Specifier, "generic pipe")];

const CXX: &[(Keyword, &str)] = &[
    (Specifier, "constexpr mutable virtual thread_local typename __constinit __noinline__"),
    (Attribute, "alignas explicit"),
    (Type, "auto bool wchar_t char16_t char32_t"),
    (TypeOperator, "decltype __decltype"),
    (Transform, Token::TYPE_TRANSFORMS),
    (Cast, "static_cast const_cast reinterpret_cast dynamic_cast __make_integer_seq __type_pack_element"),
    (Access, "public protected private"),
    (Catch, "catch"),
    (Class, "class"),
    (Friend, "friend"),
    (Namespace, "namespace"),
    (Operator, "operator"),
    (StaticAssert, "static_assert"),
    (Template, "template"),
    (Try, "try"),
    (Using, "using"),
];

/// A dialect's keywords, indexed by symbol.
pub(crate) fn keywords(dialect: Dialect) -> &'static [Option<Keyword>] {
    static TABLES: [OnceLock<Vec<Option<Keyword>>>; 4] = [const { OnceLock::new() }; 4];
    let (index, first, second): (_, _, &[_]) = match dialect.language {
        Language::C => (0, C, &[]),
        Language::OpenCl if dialect.is_opencl_2() => (1, OPENCL, OPENCL_2),
        Language::OpenCl => (2, OPENCL, &[]),
        _ => (3, CXX, &[]),
    };
    TABLES[index].get_or_init(|| {
        let mut table = Vec::new();
        for &(keyword, words) in COMMON.iter().chain(first).chain(second) {
            for word in words.split(' ') {
                let index = Symbol::new(word).index();
                table.resize(table.len().max(index + 1), None);
                table[index] = Some(keyword);
            }
        }
        table
    })
}
