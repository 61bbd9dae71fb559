// The C library's wrapper headers, from <cassert> to <cwctype>, used through namespace std.
#include <cassert>
#include <cctype>
#include <cerrno>
#include <cfenv>
#include <cfloat>
#include <cinttypes>
#include <climits>
#include <clocale>
#include <csetjmp>
#include <csignal>
#include <cstdarg>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <cuchar>
#include <cwchar>
#include <cwctype>
void say(const char *f, ...) {
  std::va_list a;
  va_start(a, f);
  std::vprintf(f, a);
  va_end(a);
  std::puts("");
}
std::jmp_buf back;
volatile std::sig_atomic_t got;
struct Record {
  char c;
  double d;
};
int main() {
  assert(CHAR_BIT == 8);
  std::atexit([] { say("exit"); });
  say("%s", std::setlocale(LC_ALL, "C"));
  say("%c %d %d %g %" PRId64, std::toupper('q'), !!std::isdigit('7'), INT_MIN, FLT_EPSILON, INT64_MAX);
  errno = 0;
  long big = std::strtol("99999999999999999999", nullptr, 10);
  say("%ld %d", big, errno == ERANGE);
  std::fesetround(FE_UPWARD);
  bool up = std::fegetround() == FE_UPWARD;
  std::fesetround(FE_TONEAREST);
  if (setjmp(back) == 0) std::longjmp(back, 1);
  else say("jumped %d", up);
  std::signal(SIGINT, [](int s) { got = s; });
  std::raise(SIGINT);
  say("%d", got == SIGINT);
  say("%zu %d", offsetof(Record, d), std::to_integer<int>(std::byte{3} << 4 | std::byte{1}));
  char s[32];
  std::strcpy(s, "compiler");
  say("%s %zu", std::strchr(s, 'p'), std::strlen(s));
  std::qsort(s, 8, 1, [](const void *a, const void *b) { return std::memcmp(a, b, 1); });
  say("%s %ld %d %jd", s, std::abs(-5L), std::div(17, 5).rem, std::strtoimax("0x1f", nullptr, 0));
  std::time_t t = 1000000000;
  std::strftime(s, sizeof s, "%F %T", std::gmtime(&t));
  say("%s", s);
  std::mbstate_t state{};
  char32_t c;
  std::mbrtoc32(&c, "A", 1, &state);
  wchar_t w[16];
  std::swprintf(w, 16, L"%lc%d", std::towlower(c), 12);
  say("%ls %zu", w, std::wcslen(w));
}
