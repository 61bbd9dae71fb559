#include <map>
#include <memory>
#include <string>
#include <vector>

namespace geometry {
constexpr double scale = 2.5;
thread_local int depth = 4;
enum class Kind : char { Flat, Round };

struct Named {
  std::string name = "shape";
};
struct Shape : virtual Named {
  static int count;
  virtual ~Shape() {}
  virtual int area() const { return 0; }
};
int Shape::count = 4;

template <class T, int N> struct Grid : Shape {
  T cells[N] = {};
  Kind kind = Kind::Round;
  int area() const override {
    return N * N; // @area
  }
};
} // namespace geometry

template <int N> struct Endless {
  Endless<N + 1> *next = nullptr;
};

std::string greet(std::string who, const std::vector<int> &numbers) {
  return who + std::to_string(numbers.size()); // @greet
}

int main() {
  std::vector<int> numbers = {1, 2};
  numbers.push_back(3);
  std::map<std::string, int> ages = {{"ada", 36}};
  auto grid = std::make_unique<geometry::Grid<short, 3>>();
  geometry::Shape &shape = *grid;
  auto shared = std::make_shared<int>(4);
  Endless<0> endless;
  auto add = [&numbers, bias = 5](int x) {
    return numbers[0] + bias + x; // @lambda
  };
  std::string greeting = greet("you", numbers); // @call
  int total = shape.area() + add(1);
  try {
    throw total;
  } catch (int thrown) {
    return thrown - geometry::depth * geometry::Shape::count; // @handler
  }
}

// (gdb) break greet
// (gdb) break @lambda
// (gdb) break @handler
// (gdb) run
// greet (who="you", numbers=std::vector of length 3, capacity 4 = {...}) at host.cpp:@greet
// (gdb) whatis who
// = std::string
// (gdb) finish
// main () at host.cpp:@call
// = "you3"
// (gdb) print numbers
// = {1, 2, 3}
// (gdb) print ages
// = std::map with 1 element = {["ada"] = 36}
// (gdb) print grid
// = std::unique_ptr<geometry::Grid<short, 3>> = {get() = 0x
// (gdb) print numbers.size() + shape.area() + geometry::Shape::count + geometry::scale
// = 18.5
// (gdb) print -object on -- shape
// = (geometry::Grid<short, 3> &)
// name = "shape"
// cells = {0, 0, 0}, kind = geometry::Kind::Round}
// (gdb) print geometry::depth
// = 4
// (gdb) print shared
// = std::shared_ptr<int> (use count 1, weak count 0)
// (gdb) print endless
// = {next = 0x0}
// (gdb) break geometry::Grid<short, 3>::area
// (gdb) continue
// geometry::Grid<short, 3>::area (this=0x
// host.cpp:@area
// (gdb) print kind
// = geometry::Kind::Round
// (gdb) continue
// x=1) at host.cpp:@lambda
// (gdb) print bias + x
// = 6
// (gdb) continue
// (gdb) print thrown
// = 16
// (gdb) continue
// exited normally
