// Namespaces, `using`, enums, and lookup by arguments.
#include "../check.h"

int value = 1;
int which(int) { return 0; }

namespace outer {
int value = 2;
int which(char) { return 1; }
namespace inner {
int value = 3;
int sum() { return value + outer::value + ::value; }
int declared();
}
inline namespace v2 {
int version() { return 2; }
}
}

int outer::inner::declared() { return value + which(0); }

namespace outer::inner {
struct Tag {
    friend int hidden_friend(Tag) { return 7; }
};
int found_by_argument(const Tag *) { return 8; }
}

namespace {
int secret = 5;
namespace nested { int secret = 6; }
}

namespace alias = outer::inner;
namespace first { int shared(int) { return 1; } }
namespace second { using namespace first; int shared(double) { return 2; } }
namespace library { extern "C" int atoi(const char *) noexcept; }

enum class Mode : unsigned char { Off, On = 200 };
enum Plain { Zero, One };
using Callback = int (*)(char);
struct both { int n; };
int both(int n) { return n; }

int main() {
    CHECK(alias::sum() == 6 && alias::declared() == 4 && outer::version() == 2 && outer::v2::version() == 2);
    CHECK(secret + nested::secret == 11 && library::atoi("12") == 12 && which('a') == 0);
    {
        using outer::value, outer::which;
        using ::which;
        Callback callback = which;
        CHECK(value == 2 && which('a') == 1 && which(1) == 0 && callback(0) == 1);
    }
    {
        using namespace second;
        CHECK(shared(1) == 1 && shared(1.0) == 2 && second::shared(1) == 2);
    }
    alias::Tag tag;
    CHECK(hidden_friend(tag) == 7 && found_by_argument(&tag) == 8);

    Mode mode = Mode::On;
    CHECK(sizeof mode == 1 && static_cast<int>(mode) == 200 && mode > Mode::Off && Mode(0) == Mode::Off && Plain::One + 1 == 2);
    struct both object = {both(3)};
    if (int value = object.n; value > 5) return 1;
    else CHECK(value == 3);
}
