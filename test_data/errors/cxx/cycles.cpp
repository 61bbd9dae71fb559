// Declarations that lead back to themselves.

struct Nested { struct Nested {}; }; // error: redefinition of 'Nested

struct Endless { int value = Endless().value; };
constexpr Endless endless; // error: constant
