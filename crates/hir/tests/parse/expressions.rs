//! Expressions and statements, and how they are told from declarations.

use crate::{C, Cuda, Cxx, OpenCl, check_bodies};

#[test]
fn operators() {
    check_bodies(
        C,
        &[
            (
                "a = b += c ? 1 : 2, a || b && c | 1 << 2 + 3 * -*p++;",
                "Comma(Assign(a, Assign(Add, b, Conditional(c, 1, 2))), Or(a, And(b, BitOr(c, Shl(1, Add(2, Mul(3, Unary(Minus, Unary(Deref, Unary(PostIncrement, p))))))))))",
            ),
            ("a - b - c; a ?: b; p->x.y[1](2);", "Sub(Sub(a, b), c); Conditional(a, b); Index(p->x.y, 1)(2)"),
            (
                "(T)-a; (a)-b; (T){ 1 }.x; sizeof(T) * a; sizeof(a) * b; sizeof (T){ 0 };",
                "Cast(CStyle, T, Unary(Minus, a)); Sub(Paren(a), b); CompoundLiteral(T, List([1])).x; Mul(Sizeof(Type(T)), a); Mul(Sizeof(Paren(a)), b); Sizeof(CompoundLiteral(T, List([0])))",
            ),
        ],
    );
}

#[test]
fn gnu_c() {
    check_bodies(
        C,
        &[
            (
                "T x = { .a.b = 1, [2 ... 3] = { 0 }, c: 4 };",
                "Decls([x: T Copy(List([[Field(a), Field(b)], 1, [Range(2, 3)], List([0]), [Field(c)], 4]))])",
            ),
            (
                "a = __extension__({ __label__ l; __auto_type x = &&l; l: goto *x; });",
                "Assign(a, Statements(Block([Empty, Decls([x: Auto Copy(LabelAddress(l.7))]), Label(l.7, IndirectGoto(x))])))",
            ),
            (
                "_Generic(a, int: 1, default: __real__ b); __builtin_offsetof(T, x[1].y); __builtin_va_arg(a, int *);",
                "Generic(a, [(Int, 1), (Unary(Real, b))]); Offsetof(T, [Field(x), Index(1), Field(y)]); TypeBuiltin(__builtin_va_arg, [a, Type(*Int)])",
            ),
            (
                r#"asm volatile("nop" ::: "memory"); asm("x" : [o] "=r"(a) : "r"(b));"#,
                "Asm(String([nop]), is_volatile); Asm(String([x]), [AsmOperand(=r, a), AsmOperand(r, b)])",
            ),
        ],
    );
}

#[test]
fn statements() {
    check_bodies(
        C,
        &[
            ("if (a) ; else if (b) return; else break;", "If(a, Empty, If(b, Return, Break))"),
            (
                "for (int i = 0; i < a; ) continue; for (;; a) ; while (a) ; do ; while (b);",
                "Loop(Decls([i: Int Copy(0)]), Lt(i, a), Continue); Loop(step: a, Empty); Loop(a, Empty); DoWhile(Empty, b)",
            ),
            (
                "switch (a) { case 1 ... 2: __attribute__((fallthrough)); default: T: }",
                "Switch(a, Block([Case(1, 2, Attributed([Attribute(fallthrough, fallthrough)], Empty)), Default(Label(T, Empty))]))",
            ),
            (
                "\n#pragma unroll 4\nfor (;;) ;",
                "Attributed([Attribute(#pragma unroll, #pragma unroll, [4])], Loop(Empty))",
            ),
        ],
    );
}

#[test]
fn scopes_decide_what_a_name_is() {
    check_bodies(
        C,
        &[
            (
                "T * a; { int T; T * a; } T * b;",
                "Decls([a: *T]); Block([Decls([T: Int]), Mul(T, a)]); Decls([b: *T])",
            ),
            (
                "typedef int a; a * b; struct f { int T; }; f * c; T * p;",
                "Decls([a: Typedef(Int)]); Decls([b: *a]); Decls([f: Class(Struct, [T: Int], is_standalone)]); Mul(f, c); Decls([p: *T])",
            ),
            ("enum { T }; T * a;", "Decls([Enum([T: Enumerator], is_standalone)]); Mul(T, a)"),
        ],
    );
}

#[test]
fn cxx_scopes() {
    check_bodies(
        Cxx,
        &[
            (
                "using namespace ns; Inner * a; W<int>(b);",
                "Decls([ns: UsingDirective]); Decls([a: *Inner]); Decls([b: W<Type(Int)>])",
            ),
            (
                "namespace n = ns; typedef Base B; n::Inner(a); B::Inner(b);",
                "Decls([n: NamespaceAlias(ns)]); Decls([B: Typedef(Base)]); Decls([a: n::Inner]); Decls([b: B::Inner])",
            ),
            (
                "using ns::Inner; Inner(a); [](int T) { T * b; };",
                "Decls([ns::Inner: Using]); Decls([a: Inner]); Lambda(Class(Struct, [constexpr operator(): fn(T: Int) const -> Auto Body(Block([Mul(T, b)])), static constexpr _FUN: fn(T: Int) -> Auto Default]), __capture: <capture>)",
            ),
            (
                "struct S { using I = int; int f() { return I(1); } }; S::I(a);",
                "Decls([S: Class(Struct, [I: Typedef(Int), f: fn() -> Int Body(Block([Return(Construct(I, Parens([1])))]))], is_standalone)]); Decls([a: S::I])",
            ),
        ],
    );
}

#[test]
fn declaration_or_expression() {
    check_bodies(
        Cxx,
        &[
            ("T(a); T(b) = 1; T(*c)[2];", "Decls([a: T]); Decls([b: T Copy(1)]); Decls([c: *Array(T, 2)])"),
            (
                "T(a).f(); T(a, b); T{ a }; T()(a); int(a) + 1;",
                "Construct(T, Parens([a])).f(); Construct(T, Parens([a, b])); Construct(T, Braces(List([a]))); Construct(T, Parens)(a); Add(Construct(Int, Parens([a])), 1)",
            ),
            (
                "(T()) + 1; (T(a)); (T(*)())a; (V<int>::type)a;",
                "Add(Paren(Construct(T, Parens)), 1); Paren(Construct(T, Parens([a]))); Cast(CStyle, *fn() -> T, a); Cast(CStyle, V<Type(Int)>::type, a)",
            ),
            (
                "if (T x = a; T y{ x }) ; if constexpr (T(a) == b) ; while (T *q = p) ;",
                "If(Decls([x: T Copy(a)]), Decl(y: T Braces(List([x]))), Empty); If(is_constexpr, Eq(Construct(T, Parens([a])), b), Empty); Loop(Decl(q: *T Copy(p)), Empty)",
            ),
            (
                "for (auto &[x, y] : { a }) ; try {} catch (T &) {} catch (...) { throw; }",
                "RangeFor(Bindings(decomposed Reference(Auto), [x, y]), List([a]), Empty); Try(Block, [(Reference(T), Block), (Block([Throw]))])",
            ),
        ],
    );
}

#[test]
fn angle_brackets() {
    check_bodies(
        Cxx,
        &[
            ("a < b > (c); g<b>(c);", "Gt(Lt(a, b), Paren(c)); g<b>(c)"),
            (
                "p.x < a || p.y > (b); p.x < a >> (b); f(p.x < a, p.y > b);",
                "Or(Lt(p.x, a), Gt(p.y, Paren(b))); Lt(p.x, Shr(a, Paren(b))); f(Lt(p.x, a), Gt(p.y, b))",
            ),
            (
                "f(p.x < a, p.y > (b)); p.get<a && b>(); g<int(foo::n)>();",
                "f(Lt(p.x, a), Gt(p.y, Paren(b))); p.get<And(a, b)>(); g<Construct(Int, Parens([foo::n]))>()",
            ),
            (
                "p.get<0>(); p->as<T>; p.template x<a>; p.Base::f(); p->~T();",
                "p.get<0>(); p->as<Type(T)>; p.x<a>; p.Base::f(); p->Destructor(T)()",
            ),
        ],
    );
}

#[test]
fn unknown_names() {
    check_bodies(
        Cxx,
        &[
            (
                "foo x; foo *y = p; foo<int> z; foo<1> w;",
                "Decls([x: foo]); Decls([y: *foo Copy(p)]); Decls([z: foo<Type(Int)>]); Decls([w: foo<1>])",
            ),
            (
                "foo(a); foo * 2; foo < a; (foo)a; (foo)(a);",
                "foo(a); Mul(foo, 2); Lt(foo, a); Cast(CStyle, foo, a); Paren(foo)(a)",
            ),
        ],
    );
}

#[test]
fn cxx_expressions() {
    check_bodies(
        Cxx,
        &[
            (
                "new T; ::new (p) T *[a]{ 1 }; new (T)(1); delete[] p;",
                "New(T); New(global, [p], Array(*T, a), Braces(List([1]))); New(T, Parens([1])); Delete(array, p)",
            ),
            (
                "static_cast<V<T>>(a); typeid(T); noexcept(a); __is_same(T, U...); a.*b;",
                "Cast(Static, V<Type(T)>, a); Typeid(Type(T)); Noexcept(a); TypeBuiltin(__is_same, [Type(T), Type(Pack(U))]); DotStar(a, b)",
            ),
            (
                "(a + ...); (... && a); (1, ..., a); f(a..., sizeof...(a), { 1 });",
                "Fold(Add, left: a); Fold(And, right: a); Fold(Comma, left: 1, right: a); f(Pack(a), SizeofPack(a), List([1]))",
            ),
            (
                "[&, a, &b, c = 1, *this](auto x) mutable -> T { return x; };",
                "Lambda(default_by_reference, [Capture(a), Capture(b, by_reference), Capture(c, Copy(1)), Capture], Class(Struct, [<auto:1: TypeParam> constexpr operator(): fn(x: auto:1) -> T Body(Block([Return(x)])), <auto:1: TypeParam> static constexpr _FUN: fn(x: auto:1) -> T Default]), __capture: <capture>)",
            ),
        ],
    );
}

#[test]
fn cuda() {
    check_bodies(
        Cuda,
        &[
            (
                "f<<<a, b >> 1>>>(c); g<V<int>><<<1, 2, 0, p>>>(); f << <1, 2 >> >();",
                "Launch(f, [a, Shr(b, 1)], [c]); Launch(g<Type(V<Type(Int)>)>, [1, 2, 0, p]); Launch(f, [1, 2])",
            ),
            (
                "[=] __attribute__((device)) () __attribute__((host)) {};",
                "Lambda(Class(Struct, [#device #host constexpr operator(): fn() const -> Auto Body(Block), #device #host static constexpr _FUN: fn() -> Auto Default]), __capture: <capture>)",
            ),
        ],
    );
}

#[test]
fn opencl() {
    check_bodies(
        OpenCl,
        &[
            (
                "local int x; (float4)(a, b).x; vec_step(float4);",
                "Decls([x: local Int]); Cast(CStyle, float4, Paren(Comma(a, b)).x); VecStep(Type(float4))",
            ),
            (
                "^{}; ^(int T) { T * a; }; ^int {}; ^T(void) {};",
                "Block(fn() -> none, Block); Block(fn(T: Int) -> none, Block([Mul(T, a)])); Block(fn() -> Int, Block); Block(fn() -> T, Block)",
            ),
        ],
    );
}
