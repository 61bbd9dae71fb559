template <class T> int size_of(T value) { return value.size(); } // error: base type 'int' is not a structure
template <class T> struct Small { static_assert(sizeof(T) < 4, "too big"); }; // error: too big
template <class T> struct Undefined;
template <class T> T same(T, T);

int a = size_of(1);
Small<long> b;
Undefined<int> c;            // error: incomplete type 'Undefined<int>'
Small<1> d;                  // error: template argument must be a type
Small<char, char> e;         // error: too many template arguments
int g = same(1, 2.0);        // error: no matching function for call to 'same'
