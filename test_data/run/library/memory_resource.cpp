// <memory_resource>: a user resource, arenas, pools and propagation through pmr containers.
#include <cstdio>
#include <map>
#include <memory_resource>
#include <string>
#include <vector>
namespace pmr = std::pmr;
struct Counting : pmr::memory_resource {
  long live = 0;
  void *do_allocate(size_t n, size_t a) override {
    live += n;
    return pmr::new_delete_resource()->allocate(n, a);
  }
  void do_deallocate(void *p, size_t n, size_t a) override {
    live -= n;
    pmr::new_delete_resource()->deallocate(p, n, a);
  }
  bool do_is_equal(const memory_resource &o) const noexcept override { return this == &o; }
};
int main() {
  char room[1024];
  pmr::monotonic_buffer_resource arena(room, sizeof room, pmr::null_memory_resource());
  pmr::vector<pmr::string> v(&arena);
  v.emplace_back(40, 'x');
  v.emplace_back("short");
  printf("%s %d\n", v[1].c_str(), v[0].get_allocator().resource() == &arena);
  Counting c;
  try {
    v.resize(1000);
  } catch (const std::bad_alloc &) {
    puts("arena full");
  }
  {
    pmr::unsynchronized_pool_resource pool(&c);
    pmr::map<int, pmr::string> m(&pool);
    for (int i = 0; i < 50; i++) m[i % 7] += "abc";
    printf("%s %d\n", m[0].c_str(), c.live > 0);
  }
  printf("%ld\n", c.live);
}
