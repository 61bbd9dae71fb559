// <memory>: unique, shared and weak pointers, deleters, casts and uninitialized storage.
#include <cstdio>
#include <memory>
struct Base {
  virtual ~Base() = default;
};
struct Node : Base, std::enable_shared_from_this<Node> {
  int id;
  std::shared_ptr<Node> next;
  std::weak_ptr<Node> prev;
  explicit Node(int i) : id(i) {}
  ~Node() override { printf("drop %d\n", id); }
};
int main() {
  std::unique_ptr<Base> u = std::make_unique<Node>(1);
  auto v = std::move(u);
  printf("%d\n", !u);
  v.reset();
  auto a = std::make_shared<Node>(2);
  a->next = std::make_shared<Node>(3);
  a->next->prev = a;
  std::weak_ptr<Node> w = a->next;
  std::shared_ptr<Base> b = a->shared_from_this();
  std::shared_ptr<int> id(a, &a->id);
  printf("%ld\n", a.use_count());
  printf("%d %d\n", std::dynamic_pointer_cast<Node>(b)->id, w.lock()->prev.lock()->id);
  a.reset();
  b.reset();
  printf("%d %d\n", *id, w.expired());
  id = nullptr;
  printf("%d\n", w.expired());
  {
    std::shared_ptr<int> p(new int(4), [](int *q) {
      printf("deleter %d\n", *q);
      delete q;
    });
  }
  auto zeros = std::make_unique<int[]>(4);
  zeros[1] = 5;
  std::allocator<Node> al;
  Node *raw = al.allocate(2);
  std::uninitialized_copy_n(zeros.get(), 2, raw);
  std::destroy(raw, raw + 2);
  al.deallocate(raw, 2);
}
