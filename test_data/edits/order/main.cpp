// Each value depends on where a specialization is first needed, so most moves change one and break nothing.
#include "traits.h"

struct Class;
struct Other;
int before = Complete<Class>::value;
int in_body() { return Complete<Class, 1>::value + Complete<Other>::value; }
int variable_before = size_of<Class>;
struct Class { int member[2]; };
int after = Complete<Class>::value + Complete<Class, 1>::value * 10;
int fresh = Complete<Class, 2>::value;
struct Other { char member[3]; };
int variable_after = size_of<Class> + size_of<Other> * 10;

struct Empty {};
int probed_before = probe(Empty{}, 0);
int callable_before = Callable<Empty>::value;
void late(Empty);
int probed_after = probe(Empty{}, 0);
int callable_after() { return Callable<Empty>::value; }

struct Derived : Base<Derived>, Lazy<Derived> { using tag = int; };
int derived = sizeof(Derived) + Derived::value * 10 + Derived::Early::value * 100;
template <class T> struct Generic : Sized<Generic<T>> { T held; };
int generic = sizeof(Generic<int>);

struct HalfWay {
    char first[Tagged<HalfWay>::value];
    using tag = int;
    static constexpr int inside = Complete<HalfWay>::value;
    char second[Tagged<HalfWay>::value + 2];
};
int half_way = sizeof(HalfWay) + HalfWay::inside * 10;

int injected(Empty);
template <int n> struct Injector {
    friend int injected(Empty) { return n; }
};
Injector<5> injector;
int call_injected() { return injected(Empty{}); }

template <class T> int pick(T) { return 1; }
int picked_before() { return pick(1) + pick(2.0); }
int pick(long) { return 2; }
template <> int pick(char) { return 3; }
int picked_after() { return pick(1L) + pick('c'); }

void late(Empty) {}
int main() { return in_body() + callable_after(); }
