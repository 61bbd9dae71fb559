// <stack>: a postfix calculator, bracket matching and another underlying container.
#include <cstdio>
#include <stack>
#include <string>
#include <vector>
bool balanced(const std::string &text) {
  std::stack<char, std::vector<char>> s;
  for (char c : text)
    if (c == '(' || c == '[') s.push(c == '(' ? ')' : ']');
    else if (s.empty() || s.top() != c) return false;
    else s.pop();
  return s.empty();
}
int main() {
  std::stack<int> s, t;
  for (char c : std::string("34+52-*9+")) {
    if (c >= '0') {
      s.emplace(c - '0');
      continue;
    }
    int b = s.top();
    s.pop();
    int &a = s.top();
    a = c == '+' ? a + b : c == '-' ? a - b : a * b;
  }
  t.swap(s);
  printf("%d %zu %d %d %d\n", t.top(), t.size(), s < t, balanced("([])[]"), balanced("([)]"));
}
