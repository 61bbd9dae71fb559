// flags: -cl-std=CL2.0
#define EXPECT(condition) if (!(condition)) *failure = __LINE__

typedef struct { char tag; long sum; } Total;
typedef int (^Unary)(int);

int (^const square)(int) = ^(int x) { return x * x; };

kernel void test(global int *failure) {
  int id = get_global_id(0);
  int taps[3] = {id, 2, 3};
  Total total = {'t', id * 10};
  float4 tint = (float4)(1, 2, 3, id);

  Unary pick = ^(int index) { return taps[index]; };
  Total (^add)(long) = ^Total(long more) { return (Total){total.tag, total.sum + more + (long)tint.w}; };
  Unary nested = ^(int x) {
    int doubled = 2 * x;
    Unary inner = ^(int y) { return doubled + y + pick(2) + id; };
    doubled = 0;
    return inner(1);
  };

  // A block sees the values from when its literal was reached.
  taps[0] = taps[2] = -1;
  total.sum = 0;
  EXPECT(pick(0) == id && pick(id % 2 + 1) == id % 2 + 2);
  EXPECT(add(5).sum == id * 11 + 5 && add(0).tag == 't');
  EXPECT(nested(10) == 24 + id && square(id) == id * id);
  Unary same = pick;
  EXPECT(same(2) == 3 && ^{ return taps[2]; }() == -1);
}
