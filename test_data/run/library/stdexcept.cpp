// <stdexcept>: the exception hierarchy, messages, copies and user-derived errors.
#include <cstdio>
#include <stdexcept>
#include <string>
using namespace std;
struct ParseError : runtime_error {
  int line;
  ParseError(int l) : runtime_error("parse"), line(l) {}
};
template <class E> void report(E error) {
  try {
    throw error;
  } catch (const ParseError &e) {
    printf("%s at %d\n", e.what(), e.line);
  } catch (const logic_error &e) {
    printf("logic: %s\n", e.what());
  } catch (const exception &e) {
    printf("other: %s\n", e.what());
  }
}
int main() {
  report(invalid_argument("argument"));
  report(domain_error("domain"));
  report(length_error("length"));
  report(out_of_range("index " + to_string(9)));
  report(range_error("range"));
  report(ParseError(12));
  report(overflow_error("over"));
  report(underflow_error("under"));
  runtime_error kept("old");
  kept = ParseError(1);
  report(kept);
}
