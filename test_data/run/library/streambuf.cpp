// <streambuf>: user-defined buffered output and generated input.
#include <cstdio>
#include <istream>
#include <ostream>
#include <streambuf>
struct Chunks : std::streambuf {
  char room[6];
  Chunks() { setp(room, room + 6); }
  int sync() override {
    printf("[%.*s]", int(pptr() - pbase()), pbase());
    setp(room, room + 6);
    return 0;
  }
  int_type overflow(int_type c) override {
    sync();
    return c == traits_type::eof() ? 0 : sputc(char(c));
  }
};
struct Squares : std::streambuf {
  char room[16];
  int n = 0;
  int_type underflow() override {
    if (++n > 6) return traits_type::eof();
    setg(room, room, room + snprintf(room, 16, "%d ", n * n));
    return traits_type::to_int_type(*gptr());
  }
};
int main() {
  Chunks c;
  Squares s;
  std::ostream out(&c);
  std::istream in(&s);
  c.sputn("squares:", 8);
  c.sputc(char(s.sgetc()));
  for (int n; in >> n;) out << ' ' << n;
  c.pubsync();
  puts("");
}
