//! Declarations, classes and templates.

use crate::{C, Cuda, Cxx, OpenCl, check_items};

#[test]
fn c_declarators() {
    check_items(
        C,
        &[
            (
                "unsigned long long int x, *const y[3], (*z)(void);",
                "x: ULongLong; y: Array(const *ULongLong, 3); z: *fn() -> ULongLong",
            ),
            (
                "void (*signal(int n, void (*)(int)))(int);",
                "signal: fn(n: Int, *fn(Int) -> Void) -> *fn(Int) -> Void",
            ),
            (
                "typedef struct S { int a : 3, : 0; struct S *next; } S;",
                "S: Class(Struct, [a: Int 3, Int 0, S: Class(Struct), next: *tag S]); S: Typedef(tag S)",
            ),
            (
                "enum E { A, B = A + 1, };",
                "E: Enum([A: Enumerator, B: Enumerator(Add(A, 1))], is_standalone)",
            ),
            (
                "static _Atomic(int) x; long double _Complex z; int *_Atomic q;",
                "static x: Atomic(Int); z: Complex(LongDouble); q: Atomic(*Int)",
            ),
            (
                r#"int f(); int printf(const char *__restrict, ...) __asm__("p") __attribute__((__format__(printf, 1, 2), nonnull));"#,
                "f: oldfn() -> Int; #asm[String([p])] #format[printf, 1, 2] #nonnull printf: fn(restrict *const Char ...) -> Int",
            ),
            ("void f(int a[static const 3], int T);", "f: fn(a: Array(Int, 3, CONST), T: Int) -> Void"),
            (
                "main(argc, argv) char **argv; { return; }",
                "main: oldfn(argc: Int, argv: **Char) -> Int Body(Block([Return]))",
            ),
            (
                "static x; int class, new, this, bool;",
                "static x: Int; class: Int; new: Int; this: Int; bool: Int",
            ),
            (
                "__extension__ typeof(int *) x; __typeof__(a) y; _Alignas(16) char z;",
                "x: *Int; y: Typeof(a); #aligned[16] z: Char",
            ),
            (
                "struct __attribute__((packed)) S { int a; } __attribute__((aligned(4))) s;",
                "#packed #aligned[4] S: Class(Struct, [a: Int]); s: tag S",
            ),
            (
                r#"_Static_assert(sizeof(T) == 4, "a" "b");"#,
                "StaticAssert(Eq(Sizeof(Type(T)), 4), String([a, b]))",
            ),
        ],
    );
}

#[test]
fn opencl_declarators() {
    check_items(
        OpenCl,
        &[
            (
                "kernel void k(global const float4 *restrict a, __local half *private b, read_only image2d_t i) {}",
                "#kernel k: fn(a: restrict *const global float4, b: private *local Half, #read_only i: image2d_t) -> Void Body(Block)",
            ),
            (
                "void f(read_only pipe int p, int (^b)(int));",
                "f: fn(#read_only p: Pipe(Int), b: BlockPointer(fn(Int) -> Int)) -> Void",
            ),
            ("constant bool t = true; void f();", "t: constant Bool Copy(Bool(true)); f: fn() -> Void"),
        ],
    );
}

#[test]
fn cxx_declarators() {
    check_items(
        Cxx,
        &[
            (
                "T x(a), y(U), z(U(a), 1), w{a};",
                "x: T Parens([a]); y: fn(U) -> T; z: T Parens([Construct(U, Parens([a])), 1]); w: T Braces(List([a]))",
            ),
            (
                "int (T::*m)(int) const &&, T::*d;",
                "m: MemberPointer(T, fn(Int) const && -> Int); d: MemberPointer(T, Int)",
            ),
            (
                "auto f(T &&x) noexcept(a) -> decltype(x);",
                "f: fn(x: Reference(T, rvalue)) If(a) -> Decltype(x)",
            ),
            (r#"extern "C" int f(void) throw();"#, "extern_c f: fn() Yes -> Int"),
            (
                "void Base::f(Inner i); Base::Base(int) {} Base::~Base() = default; Base::operator T *() const;",
                "Base::f: fn(i: Inner) -> Void; Base::Base: fn(Int) -> none Body(Block); Base::Destructor(Base): fn() -> none Default; Base::Conversion(*T): fn() const -> none",
            ),
            (
                r#"void *operator new[](T); T operator""_km(long double); bool operator()(int);"#,
                r#"operatornew[]: fn(T) -> *Void; operator""_km: fn(LongDouble) -> T; operator(): fn(Int) -> Bool"#,
            ),
            (
                "using A = V<int> *; using ns::Inner; using namespace ns; namespace n = ::ns;",
                "A: Typedef(*V<Type(Int)>); ns::Inner: Using; ns: UsingDirective; n: NamespaceAlias(global, ns)",
            ),
            (
                "enum class E : short { A }; enum F : int;",
                "E: Enum(scoped, Short, [A: Enumerator], is_standalone); F: Enum(Int, is_standalone)",
            ),
            ("[[nodiscard, gnu::hot, x::y(1 2)]] int f();", "#nodiscard #hot #x::y f: fn() -> Int"),
        ],
    );
}

#[test]
fn classes() {
    check_items(
        Cxx,
        &[
            (
                "class A final : Base, public virtual V<int> { Inner i; public: explicit A(int) : i(1), Base{} {} virtual ~A() = 0; };",
                "final A: Class(Class, [Base(Base, Private), Base(V<Type(Int)>, is_virtual)], [Private i: Inner, explicit A: fn(Int) -> none Body([MemberInit(i, Parens([1])), MemberInit(Base, Braces(List))], Block), virtual Destructor(A): fn() -> none Pure], is_standalone)",
            ),
            (
                "struct A { typedef int I; I(x); A(I); A(*next); operator bool() const override; friend T; friend class B; };",
                "A: Class(Struct, [I: Typedef(Int), x: I, A: fn(I) -> none, next: *A, override Conversion(Bool): fn() const -> none, friend FriendType(T), friend B: Class(Class, is_standalone)], is_standalone)",
            ),
            (
                "struct A { struct B { using C = int; }; void f(B::C); enum E : 2; };",
                "A: Class(Struct, [B: Class(Struct, [C: Typedef(Int)], is_standalone), f: fn(B::C) -> Void, E: Enum, tag E 2], is_standalone)",
            ),
            ("union { int a; };", "Class(Union, [a: Int], is_standalone)"),
        ],
    );
}

#[test]
fn templates() {
    check_items(
        Cxx,
        &[
            (
                "template <class A, int N = (1 > 2), template <class> class B = V, typename... C> struct S : C... {};",
                "<A: TypeParam, N: Int Copy(Paren(Gt(1, 2))), B: TemplateParam([TypeParam], V), pack C: TypeParam> S: Class(Struct, [Base(Pack(C))], is_standalone)",
            ),
            (
                "template <class A> typename A::type f(typename A::template X<int> x, int = A::n < 3);",
                "<A: TypeParam> f: fn(x: A::X<Type(Int)>, Int Copy(Lt(A::n, 3))) -> A::type",
            ),
            (
                "template <class A> struct V<A *> { V<A> *p; }; template <> struct V<int>;",
                "<A: TypeParam> V<Type(*A)>: Class(Struct, [p: *V<Type(A)>], is_standalone); <> V<Type(Int)>: Class(Struct, is_standalone)",
            ),
            (
                "template <class A> template <class B> V<A>::V(B) {}",
                "<A: TypeParam> <B: TypeParam> V<Type(A)>::V: fn(B) -> none Body(Block)",
            ),
            (
                "extern template class V<int>; template void g<int>(int);",
                "extern instantiation V<Type(Int)>: Class(Class, is_standalone); instantiation g<Type(Int)>: fn(Int) -> Void",
            ),
            (
                "template <class... A> void f(A &&...a, A...); void h(int...);",
                "<pack A: TypeParam> f: fn(pack a: Reference(A, rvalue), pack A) -> Void; h: fn(Int ...) -> Void",
            ),
            ("template <class A> V(A) -> V<A>;", "<A: TypeParam> V: DeductionGuide(fn(A) -> V<Type(A)>)"),
            (
                "template <class A, V<A>* = nullptr, V<V<A>>= 1> using B = A(A......);",
                "<A: TypeParam, *V<Type(A)> Copy(Nullptr), V<Type(V<Type(A)>)> Copy(1)> B: Typedef(fn(pack A ...) -> A)",
            ),
            (
                "V<T(), T(1), T, a, T::Inner *, V<int>::value, sizeof(int)> x;",
                "x: V<Type(fn() -> T), Construct(T, Parens([1])), Type(T), a, Type(*T::Inner), V<Type(Int)>::value, Sizeof(Type(Int))>",
            ),
        ],
    );
}

#[test]
fn cuda_declarations() {
    check_items(
        Cuda,
        &[
            (
                "__noinline__ __attribute__((global, __noinline__)) void k(V<V<V<int>>> v);",
                "#noinline #global #noinline k: fn(v: V<Type(V<Type(V<Type(Int)>)>)>) -> Void",
            ),
            (
                "struct A { friend T operator<<<T>(T, A); };",
                "A: Class(Struct, [friend operator<<<Type(T)>: fn(T, A) -> T], is_standalone)",
            ),
        ],
    );
}
