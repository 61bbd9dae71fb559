// <istream>: formatted and unformatted input, putting back, seeking and a user extractor.
#include <cstdio>
#include <istream>
#include <sstream>
struct Size {
  int w, h;
};
std::istream &operator>>(std::istream &in, Size &s) {
  if (std::istream::sentry ok(in); ok && in >> s.w && in.get() != 'x') in.setstate(std::ios::failbit);
  return in >> s.h;
}
int main() {
  std::stringbuf buf("640x480 ff 1.5e1 skip this\n  name:rest of line\nabcdef");
  std::istream in(&buf);
  Size s;
  unsigned u;
  float f;
  in >> s >> std::hex >> u >> f;
  printf("%d %d %u %g\n", s.w, s.h, u, f);
  char a[20], b[20];
  in.ignore(99, '\n') >> std::ws;
  in.get(a, 20, ':').ignore().getline(b, 20);
  printf("%s|%s|%td\n", a, b, in.gcount());
  auto mark = in.tellg();
  int c = in.get();
  in.unget();
  printf("%c %c\n", c, in.peek());
  in.read(a, 20);
  printf("%td %d\n", in.gcount(), in.eof());
  in.clear();
  in.seekg(mark + std::streamoff(3));
  printf("%c\n", in.get());
}
