// <type_traits>: categories, properties, relations, transformations and detection.
#include <cstdio>
#include <type_traits>
using namespace std;
struct Empty {};
struct Shape {
  virtual ~Shape();
  virtual int size() = 0;
};
enum class Tag : short {};
struct Square final : Shape {
  int size() override;
};
struct Moves {
  Moves(Moves &&) noexcept;
};
union U {};
template <class T, class = void> constexpr bool sized = false;
template <class T> constexpr bool sized<T, void_t<decltype(declval<T>().size())>> = true;
template <template <class> class... P> struct Table {
  template <class... T> static void rows() { (row<T>(), ...); }
  template <class T> static void row() {
    (putchar('0' + P<T>::value), ...);
    printf(" %d\n", sized<T>);
  }
};
int main() {
  Table<is_arithmetic, is_class, is_enum, is_union, is_empty, is_abstract, is_final, is_polymorphic,
        is_aggregate, is_standard_layout, is_trivially_destructible, is_copy_constructible, is_swappable,
        is_nothrow_move_constructible>::rows<int, int &, char[2], Empty, Shape, Square, Tag, Moves, U>();
  bool facts[] = {is_same_v<decay_t<const int (&)[2]>, const int *>,
                  is_base_of_v<Shape, U>,
                  is_same_v<common_type_t<char, long>, long>,
                  is_convertible_v<Square *, Shape *>,
                  is_invocable_r_v<long, int (Shape::*)(), Square &>,
                  is_same_v<make_unsigned_t<long>, unsigned>,
                  conjunction_v<is_void<void>, negation<is_const<int>>>,
                  is_assignable_v<int, int>};
  for (bool b : facts) printf("%d ", b);
  printf("%zu %zu %zu\n", sizeof(underlying_type_t<Tag>), rank_v<int[2][3]>, extent_v<int[2][3], 1>);
}
