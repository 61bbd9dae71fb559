struct Base {
  virtual void pure() = 0;  // note: 'Base::pure' is pure virtual
  virtual void last() final;
  virtual int number();
  virtual Base *self();
  virtual void gone();
  virtual void plain(int);
  virtual void calm() noexcept;
};
struct Other {};
struct Wrong : Base {
  void pure() const override;  // error: marked 'override' but overrides nothing
  void last();                 // error: overrides a 'final' function
  long number();               // error: not covariant
  Other *self();               // error: not covariant
  void gone() = delete;        // error: must be deleted if, and only if
  static void plain(int);      // error: a static member function cannot be virtual
  void calm();                 // error: may throw
  void own() final;            // error: only a virtual function can be marked 'final'
  void zero() = 0;             // error: only a virtual function can be pure
  virtual Wrong();             // error: a constructor cannot be virtual
  template <class T> virtual void generic();  // error: a function template cannot be virtual
};
union Union { virtual void f(); };  // error: a union cannot have virtual functions
struct Sealed final {};
struct Opened : Sealed {};          // error: is marked 'final'
struct Twice : Other, Other {};     // error: specified more than once

struct Top { int value; virtual void f(); };
struct Left : virtual Top { void f(); };
struct Right : virtual Top { void f(); };
struct Both : Left, Right {};  // error: more than one final overrider
struct Apart : Top {};
struct Mixed : Left, Apart {};

void use(Top *top, Mixed *mixed, Other *other, const Top *constant) {
  Base base;                       // error: abstract class type 'Base'
  new Base;                        // error: abstract class type 'Base'
  static_cast<Left *>(top);        // error: through virtual base 'Top'
  mixed->value = 1;                // error: ambiguous conversion
  dynamic_cast<Top *>(other);      // error: is not polymorphic
  dynamic_cast<int *>(top);        // error: not a pointer or reference to a class
  dynamic_cast<Left *>(constant);  // error: cannot cast
  typeid(int);                     // error: include <typeinfo>
}
struct Holder { Base held[2]; };   // error: field has abstract class type
