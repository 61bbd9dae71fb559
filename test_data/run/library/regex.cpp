// <regex>: matching, searching, groups, iterators, replacing, flags and errors.
#include <cstdio>
#include <regex>
#include <string>
using namespace std;
int main() {
  string text = "due 2024-03-09, paid 2024-11-30.";
  regex date(R"((\d{4})-(\d\d)-(\d\d))");
  smatch m;
  if (regex_search(text, m, date))
    printf("%td %s [%s]\n", m.position(), m.str(2).c_str(), m.prefix().str().c_str());
  for (sregex_iterator i(text.begin(), text.end(), date), end; i != end; ++i) puts((*i)[3].str().c_str());
  puts(regex_replace(text, date, "$3/$2/$1").c_str());
  regex gap("[ ,.]+");
  for (sregex_token_iterator i(text.begin(), text.end(), gap, -1), e; i != e; ++i)
    printf("<%s>", i->str().c_str());
  regex twice(R"(^([[:alpha:]]+) \1(?:!|\?)?$)", regex::icase);
  printf("\n%d %d\n", regex_match("Bye Bye!", twice), regex_match("bye now", twice));
  try {
    regex("(a");
  } catch (regex_error &e) {
    printf("%d\n", e.code() == regex_constants::error_paren);
  }
}
