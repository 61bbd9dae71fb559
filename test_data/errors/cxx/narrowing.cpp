struct Point { int x; float y; };
struct Size { Size(unsigned width); };
enum Small { one = 1 };

void take(Point);

void narrow(int whole, double real, Small small, char *pointer) {
    const int known = 100;
    char fits[] = {known, 'a', small};
    Point exact = {'a', 16777216}, rounded = {true, 0.1};
    long wider{whole};
    unsigned line{__LINE__};

    char large{300};  // error: narrowing conversion from 'int' to 'char'
    unsigned negative[] = {-1};  // error: narrowing conversion
    Point fraction = {1.0};  // error: narrowing conversion from 'double' to 'int'
    Point inexact = {0, 16777217};  // error: narrowing conversion
    float huge{1e300};  // error: narrowing conversion

    Size size{whole};  // warning: narrowing conversion from 'int' to 'unsigned int'
    take({1, real});  // warning: narrowing conversion
    bool truth{pointer};  // warning: narrowing conversion
}
