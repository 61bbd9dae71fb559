// As in GCC, packing does not lower the alignment of an empty base, or of an empty member that takes no room.
// It does drop the padding that a member has given up.
#include "../check.h"

struct alignas(16) Empty {};
struct Derived : Empty {};
struct Plain {};
struct Padded { long double x; short y; Padded(); };

#pragma pack(push, 2)
struct Base : Empty { long x; };
struct Twice : Derived { Empty first; [[no_unique_address]] Empty second; long x; };
struct Virtual : virtual Empty { long x; };
struct Member { long x; [[no_unique_address]] Empty empty; };
struct Members { long x; [[no_unique_address]] Empty first, second; };
struct Raised { char x; [[no_unique_address]] alignas(8) Plain plain; };
struct Cut { [[no_unique_address]] Padded padded; };
#pragma pack(pop)
struct __attribute__((packed)) Packed { long x; [[no_unique_address]] Empty empty; };

// In GCC an empty member leaves a class nearly empty wherever it is, so the class can be a primary base.
struct Moved : Plain { [[no_unique_address]] Plain plain; virtual void f() {} };
struct Shares : virtual Moved { long x; };

// An empty virtual base at the end of such a member takes no room.
struct Clashes : Plain { virtual void f() {} };
struct Direct : Clashes, virtual Plain {};
struct Indirect : Direct {};
template <class T> struct Holds { [[no_unique_address]] T held; char next; };

#define SHOW(T) printf(#T " %zu %zu\n", sizeof(T), alignof(T))

int main() {
  SHOW(Base), SHOW(Twice), SHOW(Virtual), SHOW(Member), SHOW(Members), SHOW(Raised), SHOW(Cut), SHOW(Packed), SHOW(Shares);
  printf("%zu %zu\n", __builtin_offsetof(Holds<Direct>, next), __builtin_offsetof(Holds<Indirect>, next));
  printf("%zu %zu %zu\n", __builtin_offsetof(Twice, first), __builtin_offsetof(Twice, second), __builtin_offsetof(Members, second));
}
