//! Each mistake gives one error, at the token shown, and parsing goes on.

use kernc_source::Language;

use crate::{C, Cxx, Names, OpenCl, compare, dialect, tokens};

/// `wrap` surrounds each fixture, to make an item of it.
fn check(language: Language, wrap: (&str, &str), cases: &[(&str, &str)]) {
    compare(cases, |source| {
        let tokens = tokens(language, &format!("{} {source} {}", wrap.0, wrap.1));
        let errors = kernc_hir::parse_item(&tokens, dialect(language), &Names).errors;
        let errors = errors.iter().map(|(pos, message)| format!("{}: {message}", tokens[*pos as usize].text));
        errors.collect::<Vec<_>>().join(" | ")
    });
}

const BODY: (&str, &str) = ("void test() {", "}");
const ITEMS: (&str, &str) = ("", "");

#[test]
fn statements_recover() {
    check(
        Cxx,
        BODY,
        &[
            ("a = 1 b = 2; c = ;", "1: expected ';' after expression | ;: expected expression"),
            (
                "f(a b); f(a; int x",
                "b: expected ')' | ;: expected ')' | x: expected ';' at end of declaration",
            ),
            (
                "if (a { b; } c = (1 + ; return a b;",
                "{: expected ')' | ;: expected expression | a: expected ';' after return statement",
            ),
            (
                "for (a; b) {} do {} (a); else b;",
                "): expected ';' in 'for' statement specifier | (: expected 'while' in do/while loop | else: expected expression",
            ),
            (
                "V<int x; T y = { 1 2 }; a = ) ; goto 1;",
                "x: expected '>' | 2: expected '}' | ): expected expression | 1: expected identifier",
            ),
            (
                "int int x; unsigned float y; long long long z; static extern int w; T long v;",
                "int: cannot combine with previous 'int' declaration specifier | float: cannot combine with previous 'unsigned' declaration specifier | long: cannot combine with previous 'long' declaration specifier | extern: cannot combine with previous 'static' declaration specifier | long: cannot combine with previous 'type-name' declaration specifier",
            ),
            (
                "(a + ... * b); (... a);",
                "*: expected ')' | a: expected a foldable binary operator in fold expression",
            ),
            (
                "void f() {} template <class A> int x; if (T y) ;",
                "{: function definition is not allowed here | template: templates can only be declared in namespace or class scope | y: a declaration in a condition must be of one variable with an initializer",
            ),
        ],
    );
}

#[test]
fn declarations_recover() {
    check(
        Cxx,
        ITEMS,
        &[
            (
                "struct A { int a int b; + ; void f(int, ); int c; } int x;",
                "a: expected ';' at end of declaration list | +: expected member name or ';' after declaration specifiers | ): expected parameter declarator | }: expected ';' after struct",
            ),
            (
                "f() {} int *; int y",
                "f: a type specifier is required for all declarations | ;: expected unqualified-id | y: expected ';' after top level declarator",
            ),
            ("foo x; void f(foo *x, foo &y); void h(foo) {} auto T::m(foo &&x) -> int;", ""),
        ],
    );
}

#[test]
fn c_declarations_recover() {
    check(
        C,
        ITEMS,
        &[
            (
                "int f(a) int b; {} int x = 1 int y;",
                "b: parameter named 'b' is missing | 1: expected ';' after top level declarator",
            ),
            (
                "void f(foo, bar *); struct; int class::x;",
                ";: declaration of anonymous struct must be a definition | class: expected ';' after top level declarator",
            ),
        ],
    );
}

#[test]
fn opencl_errors() {
    check(
        OpenCl,
        ITEMS,
        &[("global local int x; int local;", "local: multiple address spaces specified for type")],
    );
}
