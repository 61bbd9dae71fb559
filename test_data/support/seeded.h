// What the programs of xtask's seeded test have in common.
#include <new>
#include <stdio.h>
#include <string.h>
#include <typeinfo>

// Objects are built here, and places are printed as offsets into it.
extern unsigned char arena[1 << 16];
void place(const char *what, const void *address);
void changed_bit(const char *what, const unsigned char *before, const void *object, unsigned long size);

#define DECLARE(C) struct C; namespace first { void probe(C *); } namespace second { void probe(C *); }
#define BUILD(C) \
  printf(#C " size %zu align %zu\n", sizeof(C), alignof(C)); \
  C *p = new (arena) C; \
  first::probe(p); \
  second::probe(p); \
  probe(new (arena + sizeof arena / 2) C(*p))
#define BITS(field) { \
  unsigned char before[sizeof *p]; \
  p->field = 0; \
  memcpy(before, (void *)p, sizeof before); \
  p->field = 1; \
  changed_bit(#field, before, p, sizeof before); }

namespace first { void run(); }
namespace second { void run(); }

#ifdef IS_first
alignas(64) unsigned char arena[1 << 16];
void place(const char *what, const void *address) {
  printf("%s at %ld\n", what, address ? (const unsigned char *)address - arena : -1);
}
void changed_bit(const char *what, const unsigned char *before, const void *object, unsigned long size) {
  const unsigned char *after = (const unsigned char *)object;
  for (unsigned long i = 0; i < size; i++)
    if (before[i] != after[i]) printf("%s at %lu mask %d\n", what, i, before[i] ^ after[i]);
}
void operator delete(void *p) noexcept { place("freed", p); }
void operator delete(void *p, size_t) noexcept { place("freed", p); }
void operator delete(void *p, std::align_val_t) noexcept { place("freed aligned", p); }
void operator delete(void *p, size_t, std::align_val_t) noexcept { place("freed aligned", p); }
#endif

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
