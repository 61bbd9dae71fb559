// What the random signatures of `cargo xtask trust cxx` are made of.
#include "print.h"
#include <typeinfo>

// Makes the linker look for a function.
template <class T> static void keep(T function) {
  static volatile T kept;
  kept = function;
}

struct Typed { using type = short; };
struct Plain : Typed {};
typedef struct : Typed {} Typedefed;
template <class T> struct Box : Typed {};
template <template <class> class, bool> struct Apply : Typed {};
namespace a {
struct Plain : Typed { struct Inner : Typed {}; enum class Scoped : char {}; };
enum Enum { enumerator };
inline namespace v1 { struct Versioned : Typed {}; }
template <class T, int N> struct Row : Typed {};
namespace b {
struct Plain : Typed {};
template <class... T> struct List : Typed {};
}
}
namespace std {
struct Own : Typed {};
template <class T> struct Holder : Typed {};
}

template <class T> using Pointer = T *;
template <class T, int N> using Array = T[N];
template <class C, class T> using Member = T C::*;
template <class R, class... P> using Function = R(P...);
template <class R, class... P> using Variadic = R(P..., ...);
template <class R, class... P> using Noexcept = R(P...) noexcept;
template <class R, class... P> using Constant = R(P...) const;
template <class R, class... P> using Expiring = R(P...) &&;
