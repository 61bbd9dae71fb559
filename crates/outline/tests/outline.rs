//! What the outline makes of small sources.

use std::sync::Arc;

use kernc_outline::{Item, NameKind, Outline, outline};
use kernc_source::Language::{self, C, Cuda, Cxx, OpenCl};
use kernc_source::{Database, Db, Dialect, Options, OptionsData, Token, Unit};

fn lex(language: Language, source: &str) -> Vec<Token> {
    let text: Arc<[u8]> = source.as_bytes().into();
    let db = Database::new(Arc::new(move |_| Ok(text.clone())));
    let options = Options::intern(OptionsData::new(Dialect::new(language)));
    kernc_preprocess::user_tokens(&db, Unit::new(db.file("main".as_ref(), false), options)).tokens.clone()
}

fn outline_of(language: Language, tokens: &[Token]) -> Outline {
    outline(tokens, Dialect::new(language), &mut Default::default())
}

/// Items are shown with `|` between them: their names, then each body in backquotes.
#[track_caller]
fn check(language: Language, source: &str, expected: &str) {
    let tokens = lex(language, source);
    let show = |item: &Item| {
        let names = item.names.iter().map(|name| match name.kind {
            NameKind::Value => name.text.to_string(),
            kind => format!("{kind:?}:{}", name.text),
        });
        let bodies = item.bodies.iter().map(|body| {
            let text: String = body.clone().map(|index| tokens[index as usize].text.as_str()).collect();
            format!("`{text}`")
        });
        names.chain(bodies).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(
        outline_of(language, &tokens).items.iter().map(show).collect::<Vec<_>>().join(" | "),
        expected
    );
}

#[test]
fn declarators() {
    check(C, "int a, *b = {1, 2}, c[2];; T (*sig(int))(int) {x}", "a b c | sig `{x}`");
    check(
        C,
        "typedef __typeof(f) g __attribute__((x)), (*h)(void); int s() asm(\"t\");",
        "Typedef:g Typedef:h | s",
    );
    check(
        Cxx,
        "I (x); int (C::*p)(); const E a(b); void (*q)(){}; T (max)(T) {}",
        "x | p | a | q | max `{}`",
    );
    check(Cxx, "[[a]] alignas(8) decltype(x)::y z{1}, w; auto f() -> A<1, 2> {}", "z w | f `{}`");
    check(OpenCl, "kernel void k(global float4 *p) {} constant uint n = 1; local half h;", "k `{}` | n | h");
}

#[test]
fn old_c() {
    check(C, "f(a, b) int a; struct S *b; {x} main() {y} static n = 1;", "f `{x}` | main `{y}` | n");
    check(C, "int f(T) UNKNOWN; int g(T) {x}", "f | g `{x}`");
}

#[test]
fn tags_and_enumerators() {
    let source = "struct A { struct B { enum { e } x; } b; struct M *m; } a; struct D; void f(struct P *);";
    check(C, source, "Tag:A Tag:B e TagMention:M a | Tag:D | f TagMention:P");
    check(Cxx, source, "Tag:A TagMention:M a | Tag:D | f TagMention:P");
    check(Cxx, "enum class S : int { a }; using E = enum F { b, c = 1 };", "Tag:S | Typedef:E Tag:F b c");
    check(Cxx, "static union { int a; union { int b; }; }; union { int c; } u;", "a b | u");
}

#[test]
fn members_and_friends() {
    let source = "struct S final : B<1, 2> { public: S() try : a{1}, b(2) {x} catch (...) {y} ~S() {} int f : 2, :1; \
        int n{3}; operator bool() const {z} struct I { void g() {w} }; friend bool operator==(S, S) {v} friend class F; };";
    check(
        Cxx,
        source,
        "Tag:S Friend:operator== TagMention:F `try:a{1},b(2){x}catch(...){y}` `{}` `{z}` `{w}` `{v}`",
    );
    check(
        Cxx,
        "A::A(T) : m{} {} A::~A() {} int n::A::x = 1; A::operator T*() {}",
        "Member:A `:m{}{}` | Member:A `{}` | Member:A | Member:A `{}`",
    );
    check(
        Cxx,
        "void *operator new[](S); T operator\"\" _km(U); T operator\"\"_m(U);",
        "operatornew[] | operator\"\"_km | operator\"\"_m",
    );
}

#[test]
fn templates() {
    let primary = "template<class T, bool = w < 8> struct A; ";
    let after = |source: &str, expected: &str| {
        check(Cuda, &format!("{primary}{source}"), &format!("Tag:A | {expected}"))
    };
    after("int x = A<1, 2>::v, y = z < 1, u = 2 > 1;", "x y u");
    after(
        "template<class T> struct A<A<A<T>>> {}; extern template struct A<int>;",
        "Specialization:A | Instantiation:A",
    );
    after(
        "template<class T> A(T) -> A<T>; template<> void A<int>::f() {}",
        "DeductionGuide:A | Member:A `{}`",
    );
    after("template<class R> B<R::A < R::A> f(); template<int A> B<A < 1> g();", "f | g");
    after(
        "template<> struct std::hash<S>; template<> S operator<<<int>(S);",
        "Member:std Specialization:hash | Specialization:operator<<",
    );
    after(
        "using n::a, n::b; using namespace n::m; namespace k = n;",
        "Using:a Using:b | UsingDirective:m | NamespaceAlias:k",
    );
}

#[test]
fn namespaces_and_linkage() {
    let source = "namespace a::b { extern \"C\" { int x; inline namespace c __attribute__((t)) { int y; } } int z; } }";
    let outline = outline_of(Cxx, &lex(Cxx, source));
    let namespaces: Vec<_> = outline.namespaces.iter().map(|it| (it.parent, it.is_inline)).collect();
    assert_eq!(namespaces, [(None, false), (Some(0), false), (Some(1), true)]);
    let items: Vec<_> = outline.items.iter().map(|it| (it.namespace, it.extern_c)).collect();
    assert_eq!(items, [(Some(1), true), (Some(2), true), (Some(1), false)]);
    assert_eq!(outline.errors.len(), 1);
}

#[test]
fn recovers_from_mistakes() {
    check(Cxx, "BOUNDS(256) void k() {x} int a;", "k `{x}` | a");
    check(Cxx, "void f() { g(; } void h() { if (a) {", "f `{g(;}` | h `{if(a){`");
    check(Cxx, "struct S {} template<class T> void f();", "Tag:S | f");
}

#[test]
fn items_are_ordered_and_in_bounds_for_any_soup_of_tokens() {
    let words = "( ) [ ] { } < > >> <<< , ; : :: * ~ = -> a b int struct enum template operator using namespace \
        extern \"C\" friend try catch decltype __attribute__ public requires";
    let mut state = 1u64;
    for language in [C, Cuda] {
        let pieces = lex(language, words);
        for round in 0..40_000 {
            let mut pick = || {
                state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
                pieces[(state >> 33) as usize % pieces.len()]
            };
            let tokens: Vec<_> = (0..round % 24).map(|_| pick()).collect();
            let mut end = 0;
            for item in outline_of(language, &tokens).items {
                assert!(end <= item.tokens.start && item.tokens.start < item.tokens.end, "{tokens:?}");
                end = item.tokens.end;
                assert!(item.bodies.iter().all(|body| item.tokens.start <= body.start && body.end <= end));
            }
            assert!(end as usize <= tokens.len());
        }
    }
}
