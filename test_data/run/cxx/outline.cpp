// Declarations whose names and ends are hard to find without parsing them.
#include "../check.h"

template <int width, bool = width < 8> struct Narrow { static const bool value = false; };
template <int width> struct Narrow<width, true> { static const bool value = true; };
template <int N> struct Ratio { static const int num = N; static int count; };
template <int N> int Ratio<N>::count = N;
template <bool holds> struct Truth { static const bool value = holds; };
template <class R, class S> struct Less : Truth<R::num < S::num> {};
const int count = 1;
bool first_of_two = count < 2, second_of_two = 3 > count;
static_assert(Narrow<4>::value && Less<Ratio<1>, Ratio<2>>::value);

void mentions(struct InParameter *);
template <class T> struct Always { static const bool value = true; };
bool in_argument = Always<struct InArgument>::value;
InParameter *from_parameter;
InArgument *from_argument;
using Alias = enum Aliased { aliased = 2 };

typedef int Int;
void handler(int) {}
void (*installed(int))(int) { return handler; }
struct Owner { int method() { return 3; } Int : 2; };
int (Owner::*member)() = &Owner::method;
Int (parenthesized) = 4;

const Alias variable(aliased);
int original(int);
__typeof(original) typed;
int typed(int n) { return n; }

int guarded() try { throw 5; } catch (int thrown) { return thrown; }
struct Pair { int a, b; Pair(); };
Pair::Pair() : a{1}, b(2) {}
struct Trailing { int value; } trailing = {6};

namespace elsewhere { template <class> struct namesake; }
int namesake = 1, limit = 2;
bool below = namesake < limit, above = limit > namesake;

enum { unscoped = 7 };
static union { int anonymous; char alias; };
inline namespace version { int inlined = 8; }
extern "C" { int linked = 9; }

struct Defined { static int value; };
typedef Defined Qualifier;
int Qualifier::value = 10;

int main() {
    anonymous = 1;
    CHECK(first_of_two && second_of_two && Ratio<3>::count == 3 && in_argument && !from_parameter && !from_argument);
    CHECK(installed(0) == handler && (Owner().*member)() == 3 && parenthesized == 4 && variable == 2 && typed(1) == 1);
    CHECK(guarded() == 5 && Pair().b == 2 && trailing.value == 6 && below && above);
    CHECK(alias + unscoped + inlined + linked + Defined::value == 35);
}
