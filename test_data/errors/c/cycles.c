// Declarations that lead back to themselves.
// flags: -g

typedef Itself Itself; // error: depends on itself
Itself object;

struct Outer { struct Outer { int inner; }; }; // error: redefinition of 'Outer
