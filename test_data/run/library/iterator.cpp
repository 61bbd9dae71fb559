// <iterator>: insert, stream, move and reverse iterators, traits and a user-defined iterator.
#include <algorithm>
#include <iostream>
#include <iterator>
#include <list>
#include <sstream>
using namespace std;
struct Counter {
  using iterator_category = input_iterator_tag;
  using value_type = int;
  using difference_type = long;
  using pointer = const int *;
  using reference = int;
  int n;
  int operator*() const { return n; }
  Counter &operator++() {
    ++n;
    return *this;
  }
  bool operator==(Counter o) const { return n == o.n; }
  bool operator!=(Counter o) const { return n != o.n; }
};
int main() {
  istringstream in("5 6 7");
  list<int> l{istream_iterator<int>(in), istream_iterator<int>()};
  copy(Counter{1}, Counter{3}, front_inserter(l));
  int a[] = {10, 20};
  *back_inserter(l) = 99;
  copy(rbegin(a), rend(a), inserter(l, next(l.begin(), 3)));
  copy(cbegin(l), cend(l), ostream_iterator<int>(cout, ","));
  auto i = l.end();
  advance(i, -2);
  cout << *prev(i) << ' ' << *make_reverse_iterator(i) << ' ' << distance(Counter{2}, Counter{9}) << '\n';
  string from[] = {"one", "two"};
  list<string> to(make_move_iterator(from), make_move_iterator(end(from)));
  cout << to.back() << size(a) << empty(l) << *data(a) << sizeof(iterator_traits<short *>::value_type)
       << '\n';
}
