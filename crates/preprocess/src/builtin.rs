//! The macros whose value is computed: `__LINE__`, `__has_builtin` and their kin.

use kernc_intern::{Symbol, sym};
use kernc_source::{Dialect, Token, TokenKind};

use crate::expand::quote;
use crate::lexer::{Flags, Lexeme};
use crate::reader::Reader;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Builtin {
    File,
    FileName,
    Line,
    Counter,
    IncludeLevel,
    Pragma,
    HasInclude,
    HasIncludeNext,
    HasFunction,
    HasAttribute,
    HasStandardAttribute,
    HasFeature,
    /// `and`, `or`... in C++. Being in the macro table spares every other name a test.
    OperatorWord,
}

pub(crate) const BUILTINS: &[(&str, Builtin)] = &[
    ("__FILE__", Builtin::File),
    ("__FILE_NAME__", Builtin::FileName),
    ("__LINE__", Builtin::Line),
    ("__COUNTER__", Builtin::Counter),
    ("__INCLUDE_LEVEL__", Builtin::IncludeLevel),
    ("_Pragma", Builtin::Pragma),
    ("__has_include", Builtin::HasInclude),
    ("__has_include_next", Builtin::HasIncludeNext),
    ("__has_builtin", Builtin::HasFunction),
    ("__has_attribute", Builtin::HasAttribute),
    ("__has_cpp_attribute", Builtin::HasStandardAttribute),
    ("__has_c_attribute", Builtin::HasStandardAttribute),
    ("__has_feature", Builtin::HasFeature),
    ("__has_extension", Builtin::HasFeature),
];

/// The builtins that are syntax or need types, and so are not in the table of builtin functions.
const CHECKER_BUILTINS: &str = "__builtin_va_start __builtin_va_end __builtin_va_arg __builtin_va_copy \
    __builtin_offsetof __builtin_constant_p __builtin_types_compatible_p __builtin_choose_expr \
    __builtin_addressof __builtin_is_constant_evaluated __builtin_bit_cast __builtin_launder \
    __builtin_object_size __builtin_dynamic_object_size __builtin_huge_val __builtin_huge_valf __builtin_huge_vall \
    __builtin_inf __builtin_inff __builtin_infl __builtin_nan __builtin_nanf __builtin_nanl __builtin_nans \
    __builtin_nansf __builtin_nansl __atomic_load __atomic_store __atomic_exchange __atomic_compare_exchange \
    __atomic_always_lock_free __atomic_is_lock_free __builtin_clear_padding __builtin_complex";

const CXX_BUILTINS: [&str; 3] =
    [Token::TYPE_TRAITS, Token::TYPE_TRANSFORMS, "__integer_pack __type_pack_element"];

/// The GNU attributes that kernc honours, or that a compiler is free to ignore.
const ATTRIBUTES: &str = "abi_tag access aligned alloc_align alloc_size always_inline artificial cold const \
    constructor deprecated destructor fallthrough flatten format format_arg gnu_inline hot leaf malloc may_alias \
    mode noinline nonnull nonstring noreturn nothrow packed pure returns_nonnull sentinel unused \
    used visibility warn_unused_result weak";

const C_FEATURES: &str = "c_alignas c_alignof c_generic_selections c_static_assert";

const CXX_FEATURES: &str = "cxx_alias_templates cxx_alignas cxx_alignof cxx_attributes cxx_auto_type \
    cxx_constexpr cxx_decltype cxx_defaulted_functions cxx_deleted_functions cxx_exceptions \
    cxx_explicit_conversions cxx_lambdas cxx_noexcept cxx_nullptr cxx_override_control cxx_range_for \
    cxx_raw_string_literals cxx_rtti cxx_rvalue_references cxx_static_assert cxx_strong_enums \
    cxx_variadic_templates";

fn lists(words: &str, name: &str) -> bool {
    words.split(' ').any(|word| word == name)
}

/// The value of a `__has_` test of `name`, which may have a scope as in `gnu::packed`.
fn test(builtin: Builtin, scope: Option<Symbol>, name: Symbol, dialect: Dialect) -> u32 {
    let bare = |name: Symbol| {
        name.as_str().strip_prefix("__").and_then(|name| name.strip_suffix("__")).unwrap_or(name.as_str())
    };
    match (builtin, scope.map(bare)) {
        (Builtin::HasFunction, None) => {
            let is_trait = dialect.is_cxx() && CXX_BUILTINS.iter().any(|words| lists(words, name.as_str()));
            (is_trait || lists(CHECKER_BUILTINS, name.as_str()) || kernc_builtins::exists(name, dialect))
                .into()
        }
        (Builtin::HasFeature, None) => {
            lists(if dialect.is_cxx() { CXX_FEATURES } else { C_FEATURES }, bare(name)).into()
        }
        (Builtin::HasAttribute, None) | (_, Some("gnu")) => lists(ATTRIBUTES, bare(name)).into(),
        (Builtin::HasStandardAttribute, None) if dialect.is_cxx() => match bare(name) {
            "noreturn" => 200809,
            "deprecated" => 201309,
            "fallthrough" | "maybe_unused" => 201603,
            "likely" | "unlikely" | "no_unique_address" => 201803,
            "nodiscard" => 201907,
            _ => 0,
        },
        _ => 0,
    }
}

impl Reader<'_> {
    pub fn expand_builtin(&mut self, builtin: Builtin, name: Lexeme) -> Option<Lexeme> {
        let value = match builtin {
            Builtin::OperatorWord => return Some(Lexeme { flags: name.flags | Flags::ALTERNATIVE, ..name }),
            Builtin::File | Builtin::FileName => {
                let path = self.record.places.presumed(name.place).0.as_bytes();
                let path = self.options.macro_prefixes.apply(path);
                let slash = memchr::memrchr(b'/', &path).filter(|_| builtin == Builtin::FileName);
                return Some(name.replaced(TokenKind::String, quote(&path[slash.map_or(0, |at| at + 1)..])));
            }
            Builtin::Line => {
                let line = name.replaced(TokenKind::Line, sym!("__LINE__"));
                return Some(if self.user.is_some() { line } else { self.settled(line) });
            }
            // A pragma acts where its argument is used, not where that is expanded.
            Builtin::Pragma if self.expander.is_expanding_argument() || self.lexer.in_directive => {
                return Some(name);
            }
            Builtin::Pragma => {
                self.pragma_operator(name);
                return None;
            }
            Builtin::Counter => {
                self.record.read_position = true;
                self.record.counter += 1;
                self.record.counter - 1
            }
            Builtin::IncludeLevel => {
                self.record.read_position = true;
                self.include_depth().saturating_sub(1)
            }
            _ => self.has_test(builtin).unwrap_or_else(|| {
                self.error(name.place, format!("'{}' takes one name in parentheses", name.text));
                0
            }),
        };
        Some(name.with_number(value))
    }

    fn has_test(&mut self, builtin: Builtin) -> Option<u32> {
        self.next_unexpanded().filter(|open| open.kind == TokenKind::LParen)?;
        if matches!(builtin, Builtin::HasInclude | Builtin::HasIncludeNext) {
            let (name, is_angled) = self.header_name()?;
            self.next_unexpanded().filter(|close| close.kind == TokenKind::RParen)?;
            let found = self.find(name, is_angled, builtin == Builtin::HasIncludeNext);
            return Some(found.inspect(|&found| self.note_file(found)).is_some().into());
        }
        let (mut scope, mut name) = (None, None);
        loop {
            let lexeme = self.next_unexpanded()?;
            match lexeme.kind {
                TokenKind::Identifier if name.is_none() => name = Some(lexeme.text),
                TokenKind::ColonColon | TokenKind::Colon => scope = name.take().or(scope),
                TokenKind::RParen => return Some(test(builtin, scope, name?, self.dialect)),
                _ => return None,
            }
        }
    }
}
