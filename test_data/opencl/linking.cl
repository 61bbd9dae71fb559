// flags: -cl-std=CL2.0 -x cl linking_part.h
#include "expect.h"

typedef struct { int first, rest[4]; } Record;

extern constant int table[4];
extern global int calls;
constant int *constant second = &table[1];

Record make(int first);
int consume(Record record);
kernel void mark(global int *place);

// The other file has its own of these.
static constant int step = 1;
static int scale(int x) { return x + step; }

kernel void test(global int *failure, global int *places) {
  int id = get_global_id(0);
  Record record = make(id);
  EXPECT(consume(record) == id * 3 + 10 && record.first == id);
  EXPECT(scale(id) == id + 1 && *second == 2 && table[id % 4] == id % 4 + 1);
  EXPECT(atomic_add(&calls, 0) > 40);
  mark(places);
  EXPECT(places[id] == id + 100);
}
