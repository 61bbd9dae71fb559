// What kernc lacks is refused by name.
struct Base { Base(int); int member; };
struct Heir : Base { using Base::Base; };    // error: inheriting constructors are not supported yet
int Base::*selector;                         // error: pointers to members are not supported yet

void unsupported(Base base) {
    auto lambda = [] { return 1; };          // error: lambda expressions are not supported yet
    auto [first] = base;                     // error: structured bindings are not supported yet
    throw 1;                                 // error: exceptions are not supported yet
}
