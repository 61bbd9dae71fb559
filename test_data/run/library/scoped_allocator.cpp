// <scoped_allocator>: handing stateful allocators down to nested containers.
#include <cstdio>
#include <scoped_allocator>
#include <vector>
template <class T> struct Tagged {
  using value_type = T;
  int tag;
  Tagged(int t = 0) : tag(t) {}
  template <class U> Tagged(const Tagged<U> &o) : tag(o.tag) {}
  T *allocate(size_t n) { return static_cast<T *>(::operator new(n * sizeof(T))); }
  void deallocate(T *p, size_t) { ::operator delete(p); }
  template <class U> bool operator==(const Tagged<U> &o) const { return tag == o.tag; }
  template <class U> bool operator!=(const Tagged<U> &o) const { return tag != o.tag; }
};
int main() {
  using Row = std::vector<int, Tagged<int>>;
  using One = std::scoped_allocator_adaptor<Tagged<Row>>;
  std::vector<Row, One> a(One(Tagged<Row>(5)));
  a.emplace_back(3, 9);
  a.resize(4);
  printf("%d %d %d\n", a[0][2], a[0].get_allocator().tag, a[3].get_allocator().tag);
  using Two = std::scoped_allocator_adaptor<Tagged<Row>, Tagged<int>>;
  std::vector<Row, Two> b(Two(Tagged<Row>(1), Tagged<int>(2)));
  b.push_back(a[0]);
  printf("%d %d %zu\n", b.get_allocator().outer_allocator().tag, b[0].get_allocator().tag, b[0].size());
}
