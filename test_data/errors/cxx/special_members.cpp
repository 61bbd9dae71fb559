// Members that are deleted by default, and faults in new and delete.
struct Unique { Unique(); Unique(Unique &&); }; // note: declares a move constructor
struct Owner { Unique unique; };
struct Refers { int &to; }; // note: field 'Refers::to' is a reference
struct Text { Text(); ~Text(); };
union Raw { Text text; int n; }; // note: is a union's member
struct Base { explicit Base(int); };
struct NoDefault { NoDefault(int); };
struct Derived : Base { using Base::Base; NoDefault field; }; // note: has no single best default constructor
struct Explicit : Base { using Base::Base; };
struct Unrelated { using Base::Base; }; // error: direct base
struct Placed { static void operator delete(void *, int); };
struct Later;

void use(Owner &owner, Refers &refers, Raw *raw, Placed *placed, Later *later, void (*function)()) {
  Owner copy = owner; // error: implicitly-deleted function 'Owner::Owner'
  refers = refers; // error: implicitly-deleted function 'Refers::operator='
  delete raw; // error: implicitly-deleted function 'Raw::~Raw'
  Derived derived(1); // error: implicitly-deleted function 'Derived::Derived'
  Explicit converted = 1; // error: no viable conversion
  auto lambda = [] {};
  lambda = lambda; // error: implicitly-deleted
  new int[-1]; // error: negative
  new int[1.5]; // error: integral type
  new int[1]{1, 2}; // error: excess elements
  new int[2](1); // error: initialization arguments
  new auto; // error: auto
  delete placed; // error: no suitable member 'operator delete'
  delete function; // error: cannot delete
  delete later; // warning: incomplete type
}
