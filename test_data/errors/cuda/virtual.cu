#include <typeinfo>

struct Base {
  __device__ virtual void run();
  virtual void print();
};
struct Derived : Base {
  void run();               // error: is a __host__ function, but overrides a __device__ function
  __device__ void print();  // error: is a __device__ function, but overrides a __host__ function
};

__device__ void use(Base *base) {
  base->print();                  // error: reference to __host__ function
  dynamic_cast<Derived *>(base);  // error: cannot use 'dynamic_cast' in device code
  typeid(*base);                  // error: cannot use 'typeid' in device code
}
