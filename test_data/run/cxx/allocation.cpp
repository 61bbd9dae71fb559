// Every form of new and delete, with the sizes and cookies of the Itanium ABI.
#include <new>
#include <stdlib.h>

#include "../check.h"

static int alive, fuse = -1;
struct Counted {
  int n;
  Counted(int n = 1) : n(n) { if (fuse-- == 0) throw n; alive++; }
  ~Counted() { alive--; }
};

static size_t asked, freed, aligned_to;
struct Sized {
  int n;
  static void *operator new(size_t size) { return malloc(asked = size); }
  static void *operator new[](size_t size) { return malloc(asked = size); }
  static void operator delete(void *memory, size_t size) { freed = size, free(memory); }
  static void operator delete[](void *memory, size_t size) { freed = size, free(memory); }
};
struct SizedCounted : Sized { Counted counted; };
struct Refused : Counted {
  static void *operator new(size_t) noexcept { return nullptr; }
  static void *operator new[](size_t) noexcept { return nullptr; }
};
struct alignas(128) Wide { Counted counted; };
struct alignas(64) OwnWide {
  static void *operator new(size_t size, std::align_val_t align) { return aligned_alloc(size_t(align), size); }
  static void operator delete(void *) {}
  static void operator delete(void *memory, std::align_val_t align) { aligned_to = size_t(align), free(memory); }
};

struct Arena { alignas(16) char bytes[64]; int undone; };
void *operator new(size_t size, Arena &arena, int) { return asked = size, arena.bytes; }
void *operator new[](size_t size, Arena &arena, int) { return asked = size, arena.bytes; }
void operator delete(void *, Arena &arena, int tag) { arena.undone = tag; }

template <class T> struct Pair { T a, b; Pair(T a, T b) : a(a), b(b) {} };
template <class Caught, class F> bool throws(F action) {
  try { action(); } catch (const Caught &) { return true; }
  return false;
}

int main() {
  int three = 3;
  auto *deduced = new auto(2.5);
  auto *pair = new Pair(1, 2);
  CHECK(*deduced == 2.5 && pair->b == 2);
  delete deduced, delete pair, delete (int *)nullptr;

  typedef int Row[3];
  int *row = new Row{1, 2}, *open = new int[]{4, 5}, *zeros = new int[three](), (*rows)[3] = new Row[three]{1, 2, 3, 4};
  char *text = new char[three + 1]{"ab"};
  CHECK(row[1] == 2 && row[2] == 0 && open[1] == 5 && zeros[2] == 0 && rows[1][0] == 4 && rows[2][2] == 0);
#ifdef __KERNC__ // g++ 12 does not copy the string.
  CHECK(text[1] == 'b' && !text[3]);
#endif
  delete[] row, delete[] open, delete[] zeros, delete[] rows, delete[] text;

  Counted(*grid)[2] = new Counted[three][2]{{5}};
  CHECK(alive == 6 && ((size_t *)grid)[-1] == 6 && grid[0][0].n == 5 && grid[2][1].n == 1);
  delete[] grid;
  CHECK(alive == 0);

  delete new Sized;
  CHECK(asked == 4 && freed == 4);
  delete[] new Sized[three];
  CHECK(asked == 20 && freed == 20);
  ::delete ::new SizedCounted;
  CHECK(asked == 20 && freed == 20);
  CHECK(!(new Refused) && !(new Refused[three]) && alive == 0);
#ifdef __KERNC__ // g++ 12 throws all the same.
  CHECK(!(new (std::nothrow) int[-three]));
#endif

  Wide *wide = new Wide, *wides = new (std::nothrow) Wide[three];
  CHECK(size_t(wide) % 128 == 0 && size_t(wides) % 128 == 0 && alive == 4);
  delete wide, delete[] wides, delete new OwnWide;
  CHECK(alive == 0 && aligned_to == 64);

  Arena arena{};
  CHECK((void *)new (arena.bytes) Counted[2] == arena.bytes);
  CHECK((void *)new (arena, 0) Counted[2] == arena.bytes + 8 && asked == 16);

  alive = 0, fuse = 2;
  CHECK(throws<int>([&] { new SizedCounted[three + 1]; }) && alive == 0 && freed == 40);
  fuse = 2;
  CHECK(throws<int>([&] { new Counted[three]{7}; }) && alive == 0);
  fuse = 0;
  CHECK(throws<int>([&] { new (arena, ++three) Counted; }) && arena.undone == 4 && three == 4);
  CHECK(throws<std::bad_array_new_length>([&] { new int[-three]; }));
  CHECK(throws<std::bad_array_new_length>([&] { new int[three - 3]{1, 2}; }));
}
