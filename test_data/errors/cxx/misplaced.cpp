// What the grammar takes, but the declaration cannot have.

typedef auto Unknown;                 // error: 'auto' is not allowed here
using Undecided = decltype(auto);     // error: 'auto' is not allowed here
void abbreviated(auto value) {}       // error: 'auto' is not allowed here
template <class T> struct Box { T held; };
Box<auto> box;                        // error: 'auto' is not allowed here
int size = sizeof(auto *);            // error: 'auto' is not allowed here
struct Holder { auto *field; };       // error: 'auto' is not allowed in a field
void handles() try {} catch (auto) {} // error: 'auto' is not allowed here

struct NoFunction { ~NoFunction; };   // error: a type specifier is required
struct NoList { operator int; };      // error: a type specifier is required

virtual void lone() {}                // error: can only appear inside a class
mutable int loose;                    // error: can only appear inside a class
void constant() const {}              // error: only a non-static member function
void pure() = 0;                      // error: only a virtual function can be pure
struct Shared { static Shared(); };   // error: must be a non-static member
struct Choosy { ~Choosy(int); };      // error: cannot have parameters
struct Generic { template <class T> ~Generic(); }; // error: cannot be a template
union Derived : Box<int> { int own; }; // error: a union cannot have base classes

// Where it is deduced.
template <auto N, decltype(auto) M> struct Values { operator auto() { return N; } };
auto (*pointer)() = +[]() -> decltype(auto) { return *new auto(1) + 1; };
auto generic = [](const auto &first, auto... rest) -> auto { return first; };
typedef auto Trailing() -> int;
