// Declarations that lead back to themselves.
// flags: -g

typedef Itself Itself; // error: depends on itself
Itself object;

struct Outer { struct Outer { int inner; }; }; // error: redefinition of 'Outer

extern int aligned_as_itself;
int early = __alignof__(aligned_as_itself);
int aligned_as_itself __attribute__((aligned(__alignof__(aligned_as_itself)))); // error: depends on itself
