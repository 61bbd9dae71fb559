struct later;
struct later missing_type[2];                  // error: incomplete type 'struct later'
struct holds_itself { struct holds_itself inner; }; // error: depends on itself
struct twins { int a; float a; };              // error: duplicate member 'a'
struct wide { char bits : 9; };                // error: exceeds the width of its type
struct once { int a; };
struct once { int b; };                        // error: redefinition of 'once'
typedef int number;
typedef long number;                           // error: typedef redefinition with different types
int counter = 1;
int counter = 2;                               // error: redefinition of 'counter'
int declared(int);
long declared(int);                            // error: conflicting types for 'declared'
int defined(void) { return 0; }
int defined(void) { return 1; }                // error: redefinition of 'defined'
int copy = counter;                            // error: initializer element is not a compile-time constant
int negative[-1];                              // error: array size is negative
char huge[1ul << 60];                          // error: array is too large
char text[2] = "abc";                          // error: too long
struct once designated = {.b = 1};             // error: field designator 'b'
int odd __attribute__((aligned(3)));           // error: not a power of 2
widget unknown;                                // error: unknown type name 'widget'
_Static_assert(sizeof(int) == 8, "wide ints"); // error: static assertion failed: wide ints
