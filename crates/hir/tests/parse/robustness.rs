//! No input panics, hangs or overflows the stack.

use kernc_hir::{MAX_DEPTH, Tree, parse_body, parse_item};

use crate::{C, Cuda, Cxx, Names, OpenCl, body, dialect, tokens};

const SAMPLE: &str = r#"
template <class A, int N = 1, template <class> class... B> struct [[x]] S final : public V<A>, B<A>... {
    using Base::Inner; enum class E : int { X = 1 }; friend T; int bits : 3; typedef int (T::*M)(int) const;
    explicit S(int x = 0) noexcept(N) try : V<A>(x), y{ 1 } {} catch (...) {}
    operator T *() const = delete; auto operator[](A &&...) -> decltype(auto); static_assert(N, "n");
};
extern "C" __attribute__((global, aligned(4))) void k(const float *__restrict p, int n[], ...) asm("k");
int old(a, b) char *b; { __label__ l; l: return _Generic(a, int: (T){ .x[1 ... 2] = 1 }, default: &&l); }
kernel void Base::f(global Inner *i) {
    for (auto &[x, y] : p) if (T z(a); z < b) continue; else switch (a) { case 1: default: break; }
    g<V<V<T>>><<<1, 2>>>(new (p) T[a]{}, static_cast<T>(a), (a + ... + b), sizeof...(a), p->get<0>());
    do { T(a); namespace n = ns; using I = typename V<T>::type; } while ([=, &a](auto x) mutable { throw x; });
    asm volatile("x" : "=r"(a) :: "memory"); a = ({ ^int(int x) { goto *x; }; }) ?: __builtin_offsetof(T, a.b);
}"#;

fn with_compiler_stack(test: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(256 << 20).spawn(test).unwrap().join().unwrap();
}

#[test]
fn truncated_and_mutated_input() {
    let mut state = 0x9e37_79b9_7f4a_7c15_u64;
    let mut random = move |bound: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % bound
    };
    for language in [C, Cuda, OpenCl] {
        let sample = tokens(language, SAMPLE);
        for round in 0..sample.len() * 3 {
            let mut input = sample[..round.min(sample.len())].to_vec();
            if round > sample.len() {
                for _ in 0..=random(12) {
                    let (at, other) = (random(input.len()), sample[random(sample.len())]);
                    match random(3) {
                        0 => _ = input.remove(at),
                        1 => input.insert(at, other),
                        _ => input[at] = other,
                    }
                }
            }
            let tail = &input[random(input.len() + 1)..];
            let trees =
                [parse_item(&input, dialect(language), &Names), parse_body(tail, dialect(language), &Names)];
            for tree in trees {
                assert!(tree.errors.iter().all(|error| (error.0 as usize) < input.len().max(1)));
                let has_error = tree.exprs.values().any(|expr| expr.kind == kernc_hir::ExprKind::Error)
                    || tree.types.values().any(|ty| ty.kind == kernc_hir::TypeKind::Error);
                assert!(!has_error || !tree.errors.is_empty(), "an error is not reported in {input:?}");
            }
        }
    }
}

/// A start, what opens a level, a core, what closes a level, and an end.
const NESTS: [[&str; 5]; 14] = [
    ["", "(", "a", ")", ";"],
    ["", "{", "", "}", ""],
    ["a", "", "", " + a", ";"],
    ["p", "", "", "->x", ";"],
    ["", "a = ", "a", "", ";"],
    ["", "if (a) ; else ", ";", "", ""],
    ["int ", "*", "x", "", ";"],
    ["int ", "(", "x", ")", ";"],
    ["T x = ", "{", "", "}", ";"],
    ["", "V<", "int", "> ", "x;"],
    ["", "g<", "1", "> ", ";"],
    ["a = ", "(T(", "a", ") + 1)", ";"],
    ["", "T(a)[0, [] { ", "", "}].x;", ""],
    ["", "struct S { ", "", "};", ""],
];

fn nest([start, open, core, close, end]: [&str; 5], depth: usize) -> Tree {
    body(Cxx, &[start, &open.repeat(depth), core, &close.repeat(depth), end].concat())
}

#[test]
fn deep_nesting_does_not_multiply_the_work() {
    with_compiler_stack(|| {
        for parts in NESTS {
            assert_eq!(nest(parts, 100).errors, [], "{parts:?}");
        }
        assert_eq!(nest(NESTS[2], 4000).errors, []);
        assert_eq!(nest(NESTS[5], 4000).errors, []);
    });
}

#[test]
fn too_deep_nesting_is_one_error() {
    with_compiler_stack(|| {
        for parts in NESTS {
            let messages: Vec<_> =
                nest(parts, MAX_DEPTH as usize * 2).errors.into_iter().map(|it| it.1).collect();
            assert_eq!(messages, ["nesting level exceeded maximum of 4096"], "{parts:?}");
        }
    });
}
