// A null character ends a name in an attribute, since an object file cannot hold one.

int labelled __asm__("short_name\0ignored") = 3;
__attribute__((section("own_section\0ignored"))) int placed = 4;
extern int short_name;

int main(void) { return short_name + placed - 7; }
