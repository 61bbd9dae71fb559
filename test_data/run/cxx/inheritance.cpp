// Bases without virtual functions: layout, conversions, lookup and implicit members.
#include "../check.h"

struct Named {
    char initial;
    Named(char initial = '?') : initial(initial) {}
    int describe() const { return 1; }
    int scale(int n) const { return n; }
};

class Sized {
protected:
    long size;

public:
    static int made;
    enum { Unit = 8 };
    typedef long Size;
    explicit Sized(long size) : size(size) { made++; }
    Size bytes() const { return size * Unit; }
};
int Sized::made = 0;

struct Box : Named, Sized {
    mutable int reads = 0;
    Box(char initial, Size size) : Named(initial), Sized(size) {}
    int describe() const { return reads++, Named::describe() + 10; }
    using Named::scale;
    int scale(double) const { return size; }
};

struct Crate final : Box {
    struct Label { int code = 5; } label;
    Crate() : Box('c', 3) {}
};

struct Empty {};
struct Light : Empty { int n; };
struct Padded { Padded() {} int n = 1; char c = 2; };
struct Tucked : Padded { char d = 3; };
struct Late : Named, Empty { Late(const Empty &empty) : Named('l'), Empty(empty) {} };
static_assert(sizeof(Empty) == 1 && sizeof(Light) == 4 && sizeof(Tucked) == 8 && sizeof(Box) == 24 && sizeof(Late) == 1);

int nearest(const Named *) { return 1; }
int nearest(const Box *) { return 2; }
long sliced(Sized sized) { return sized.bytes(); }
__attribute__((noinline)) int around(int a, Empty, int b) { return a - b; }

int main() {
    Crate crate, *none = nullptr;
    const Named &named = crate;
    Sized *sized = &crate, *still_none = none;
    CHECK(named.initial == 'c' && named.describe() == 1 && crate.describe() == 11 && crate.Named::describe() == 1);
    CHECK((char *)sized - (char *)&crate == 8 && static_cast<Crate *>(sized) == &crate && sized == &crate && !still_none);
    CHECK(static_cast<const Box &>(*sized).reads == 1 && !static_cast<Box *>(still_none));
    CHECK(crate.scale(7) == 7 && crate.scale(7.0) == 3 && nearest(&crate) == 2 && sliced(crate) == 24);

    Crate copy = crate;
    Box box('b', 1);
    static_cast<Box &>(copy) = box;
    CHECK(copy.initial == 'b' && copy.bytes() == Crate::Unit && copy.label.code == 5 && Crate::made == 2 && box.made == 2);

    // Assigning to a base leaves alone what lives in its padding.
    Tucked tucked, other;
    other.c = other.d = 9;
    static_cast<Padded &>(tucked) = other;
    CHECK(tucked.c == 9 && tucked.d == 3 && Late(Empty()).initial == 'l' && around(5, {}, 3) == 2);
    Light light = {{}, 4};
    CHECK(light.n == 4 && Light().n == 0);
}
