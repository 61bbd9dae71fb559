// <new>: placement, nothrow, over-aligned and class allocation, launder and allocation failure.
#include <cstdint>
#include <cstdio>
#include <new>
struct Fixed {
  const int n;
};
struct alignas(128) Wide {
  char c;
  static void *operator new(size_t n, std::align_val_t a) {
    printf("new %zu %zu\n", n, size_t(a));
    return ::operator new(n, a);
  }
  static void operator delete(void *p, std::align_val_t a) {
    puts("delete");
    ::operator delete(p, a);
  }
};
int main() {
  alignas(Fixed) unsigned char room[sizeof(Fixed)];
  Fixed *f = new (room) Fixed{1};
  new (f) Fixed{2};
  int *a = new (std::nothrow) int[4]{7};
  printf("%d %d %d\n", std::launder(f)->n, a[0], a[3]);
  delete[] a;
  Wide *w = new Wide;
  printf("%d\n", int(reinterpret_cast<std::uintptr_t>(w) % 128));
  delete w;
  volatile size_t huge = SIZE_MAX / 2;
  void *volatile p = ::operator new(huge, std::nothrow);
  printf("%d\n", !p);
  std::set_new_handler([] {
    puts("handler");
    std::set_new_handler(nullptr);
  });
  try {
    p = ::operator new(huge);
  } catch (const std::bad_alloc &) {
    puts("bad_alloc");
  }
  try {
    p = new int[huge];
  } catch (const std::bad_array_new_length &) {
    puts("bad length");
  }
}
