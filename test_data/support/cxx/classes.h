// What the random class hierarchies of `cargo xtask trust cxx` have in common.
#include "print.h"
#include <new>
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
  __builtin_memcpy(before, (void *)p, sizeof before); \
  p->field = 1; \
  changed_bit(#field, before, p, sizeof before); }

#ifdef SUPPORT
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
void operator delete(void *p, std::size_t) noexcept { place("freed", p); }
void operator delete(void *p, std::align_val_t) noexcept { place("freed aligned", p); }
void operator delete(void *p, std::size_t, std::align_val_t) noexcept { place("freed aligned", p); }
#endif
