// flags: -fblocks
// Outside OpenCL C a block is an ordinary pointer, but it cannot capture an array.
typedef int (^Step)(int);
struct Task { Step step; int rows[2]; };
Step twice = ^(int n) { return 2 * n; };
__block int global; // error: __block storage type

Step choose(Step first, Step *others, struct Task task) {
    int array[2] = {1, 2}, copied = 0;
    __block int shared = 0;
    Step chosen = 0;
    chosen = first ? first : others[0];
    chosen = ^(int n) { return shared += n + task.rows[0] + *&copied + (int)sizeof array; };
    chosen = ^(int n) { return array[n]; }; // error: array type inside block
    chosen = ^(int n) { return copied = n; }; // error: not assignable
    chosen(1, 2); // error: too many arguments
    *chosen; // error: indirection requires pointer operand
    return twice(1) == task.step(2) ? chosen : twice;
}
