// <strstream>: streams over fixed and growing character arrays.
#include <cstdio>
#include <strstream>
int main() {
  char room[12];
  std::ostrstream fixed(room, sizeof room);
  fixed << "n=" << 42 << std::ends;
  printf("%s %d\n", room, int(fixed.pcount()));
  fixed << "far too long to fit";
  printf("%d\n", fixed.good());
  std::ostrstream grown;
  for (int i = 0; i < 20; i++) grown << i << ',';
  grown << std::ends;
  puts(grown.str());
  grown.freeze(false);
  std::istrstream in("7 2.5 word");
  int n;
  double d;
  char word[8];
  in >> n >> d >> word;
  printf("%d %g %s %d\n", n, d, word, in.eof());
  std::strstream both;
  both << 123 << ' ' << 4.5;
  both >> n >> d;
  printf("%g\n", n + d);
}
