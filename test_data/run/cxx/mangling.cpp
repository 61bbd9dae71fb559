// Link names. Each is declared again with C linkage, so a wrong one fails to link.
#include "../check.h"

#include <stdarg.h>

#define NAMED(symbol)       \
    extern "C" void symbol(); \
    void (*volatile is##symbol)() = symbol;

namespace std { struct tag {}; template <typename T> struct box {}; void in_std(tag, box<int>, box<char>) {} }
NAMED(_ZSt6in_stdSt3tagSt3boxIiES0_IcE)

void numbers(bool, char, signed char, unsigned short, long long, unsigned __int128, wchar_t, long double, ...) {}
NAMED(_Z7numbersbcatxowez)
void pointers(const char *, const char *const *, volatile int &, int &&, int (*)[3], const int (&)[2][3]) {}
NAMED(_Z8pointersPKcPKS0_RViOiPA3_iRA2_A3_Ki)
void callbacks(int (*)(int), int (&)(int), void (*)(), va_list, decltype(nullptr)) {}
NAMED(_Z9callbacksPFiiERS_PFvvEP13__va_list_tagDn)

namespace a::b {
int variable;
enum Colour { Red };
typedef struct { int n; } Unnamed;
struct S {
    struct Inner {};
    static int count;
    S(const S &, Inner);
    ~S();
    S operator-() const;
    int operator-(const S *) &&;
    operator Colour() const volatile;
};
int S::count;
S::S(const S &, Inner) {}
S::~S() {}
S S::operator-() const { return S(*this, {}); }
int S::operator-(const S *) && { return 0; }
S::operator Colour() const volatile { return Red; }
bool operator<(Unnamed, Unnamed) { return false; }
}
NAMED(_ZN1a1b1SC1ERKS1_NS1_5InnerE)
NAMED(_ZN1a1b1SD1Ev)
NAMED(_ZNK1a1b1SngEv)
NAMED(_ZNO1a1b1SmiEPKS1_)
NAMED(_ZNVK1a1b1ScvNS0_6ColourEEv)
NAMED(_ZN1a1bltENS0_7UnnamedES1_)
extern "C" int _ZN1a1b8variableE, _ZN1a1b1S5countE;

template <typename T, int N> struct Row {
    using type = T;
    template <typename U> U member(T, U, Row *) { return U(); }
};
template <typename T, int N> T *deduced(T (&)[N], const T *, Row<T, N>) { return 0; }
template <typename T> typename T::type nested(T, typename T::type *) { return 0; }
template <typename... T> void pack(T &&...) {}
template <bool B, long N, a::b::Colour C> void values() {}
template <template <typename, int> class C> void higher(C<int, 1>) {}

template long Row<char, 2>::member(char, long, Row *);
NAMED(_ZN3RowIcLi2EE6memberIlEET_cS2_PS0_)
template int *deduced(int (&)[2], const int *, Row<int, 2>);
NAMED(_Z7deducedIiLi2EEPT_RAT0__S0_PKS0_3RowIS0_XT0_EE)
template int nested(Row<int, 1>, int *);
NAMED(_Z6nestedI3RowIiLi1EEENT_4typeES2_PS3_)
template void pack(int &, float &&);
NAMED(_Z4packIJRifEEvDpOT_)
template void values<true, -3, a::b::Red>();
NAMED(_Z6valuesILb1ELln3ELN1a1b6ColourE0EEvv)
template void higher(Row<int, 1>);
NAMED(_Z6higherI3RowEvT_IiLi1EE)

inline int *local(bool first) {
    static int n;
    if (first) return &n;
    {
        static int n;
        return &n;
    }
}
extern "C" int _ZZ5localbE1n, _ZZ5localbE1n_0;

int main() {
    int *volatile addresses[] = {&_ZN1a1b8variableE, &_ZN1a1b1S5countE, &_ZZ5localbE1n, &_ZZ5localbE1n_0};
    CHECK(addresses[0] == &a::b::variable && addresses[1] == &a::b::S::count);
    CHECK(addresses[2] == local(true) && addresses[3] == local(false));
}
