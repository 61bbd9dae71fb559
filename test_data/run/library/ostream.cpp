// <ostream>: inserters, unformatted output, seeking, flushing and user manipulators.
#include <cstdio>
#include <ostream>
#include <sstream>
struct Buffer : std::stringbuf {
  int flushes = 0;
  int sync() override {
    flushes++;
    return 0;
  }
};
struct Repeat {
  char c;
  int n;
};
std::ostream &operator<<(std::ostream &o, Repeat r) {
  if (std::ostream::sentry ok(o); ok)
    while (r.n--) o.rdbuf()->sputc(r.c);
  return o;
}
std::ostream &comma(std::ostream &o) { return o << ", "; }
int main() {
  Buffer b;
  std::ostream o(&b);
  o << short(-3) << comma << 4000000000u << comma << 1.5f << comma << Repeat{'=', 4};
  o << std::endl;
  o.put('>').write("abcdef", 3) << static_cast<unsigned char>(65) << std::flush;
  long end = o.tellp();
  o.seekp(0).put('+');
  o.setstate(std::ios::badbit);
  o << "lost";
  printf("%s\n%ld %d\n", b.str().c_str(), end, b.flushes);
}
