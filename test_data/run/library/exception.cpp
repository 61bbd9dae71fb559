// <exception>: exception_ptr, nested exceptions, uncaught_exceptions and terminate handlers.
#include <cstdio>
#include <cstdlib>
#include <exception>
struct Error : std::exception {
  const char *text;
  Error(const char *t) : text(t) {}
  const char *what() const noexcept override { return text; }
};
struct Guard {
  ~Guard() { printf("in flight: %d\n", std::uncaught_exceptions()); }
};
void explain(const std::exception &e) {
  puts(e.what());
  try {
    std::rethrow_if_nested(e);
  } catch (const std::exception &in) {
    explain(in);
  }
}
void load() {
  try {
    Guard g;
    throw Error("inner");
  } catch (...) {
    std::throw_with_nested(Error("outer"));
  }
}
int main() {
  std::exception_ptr p;
  try {
    load();
  } catch (...) {
    Guard g;
    p = std::current_exception();
  }
  try {
    std::rethrow_exception(p);
  } catch (const Error &e) {
    explain(e);
  }
  try {
    std::rethrow_exception(std::make_exception_ptr(7));
  } catch (int n) {
    printf("%d\n", n);
  }
  std::set_terminate([] {
    puts("terminate handler");
    std::exit(0);
  });
  std::terminate();
}
