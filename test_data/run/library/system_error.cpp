// <system_error>: codes, conditions, a user category and system_error.
#include <cerrno>
#include <cstdio>
#include <string>
#include <system_error>
enum class Door { locked = 1, jammed };
template <> struct std::is_error_code_enum<Door> : std::true_type {};
struct Category : std::error_category {
  const char *name() const noexcept override { return "door"; }
  std::string message(int n) const override { return n == 1 ? "locked" : "jammed"; }
  std::error_condition default_error_condition(int n) const noexcept override {
    return n == 1 ? std::errc::permission_denied : std::errc::io_error;
  }
} category;
std::error_code make_error_code(Door d) { return {int(d), category}; }
int main() {
  std::error_code e = Door::locked, sys(ENOENT, std::system_category());
  printf("%s %s %d\n", e.category().name(), e.message().c_str(), e == std::errc::permission_denied);
  printf("%d %d ", sys == std::errc::no_such_file_or_directory, sys == e);
  e.clear();
  printf("%d\n", bool(e));
  try {
    throw std::system_error(Door::jammed, "opening");
  } catch (const std::system_error &x) {
    printf("%d %d\n", x.code().value(), x.code() == Door::jammed);
  }
}
