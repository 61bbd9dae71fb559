// Several errors in one run, and none that only follows from another.
struct point { int x, y; unsigned flag : 1; };
int twice(int value);

void expressions(struct point point, struct point *pointer, const int fixed, float real) {
    int sum = missing + 1;       // error: use of undeclared identifier 'missing'
    sum = point.z;               // error: no member named 'z' in 'struct point'
    sum = pointer.x;             // error: did you mean to use '->'
    sum = point->x;              // error: is not a pointer
    fixed = 1;                   // error: read-only
    sum + 1 = 2;                 // error: expression is not assignable
    sum = point + 1;             // error: invalid operands to binary expression ('struct point' and 'int')
    sum = real % 2;              // error: invalid operands to binary expression ('float' and 'int')
    sum = *sum;                  // error: indirection requires pointer operand
    sum = sum[1];                // error: subscripted value is not an array
    sum = twice();               // error: too few arguments to function call, expected 1, have 0
    sum = twice(1, 2);           // error: too many arguments
    sum = twice(point);          // error: incompatible type 'int'
    sum = sum(1);                // error: called object type 'int' is not a function
    pointer = &point.flag;       // error: address of bit-field requested
    pointer = &real;             // warning: incompatible pointer types
    pointer = (struct point *)real; // error: cannot cast from type 'float'
    if (point) sum = 0;          // error: not contextually convertible to 'bool'
}
