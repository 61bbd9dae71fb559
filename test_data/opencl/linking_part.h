/* The second unit of linking.cl. */
typedef struct { int first, rest[4]; } Record;

constant int table[4] = {1, 2, 3, 4};
global int calls = 40;

static constant int step = 3;
static int scale(int x) { return x * step; }

Record make(int first) { return (Record){first, {0, 0, 0, 10}}; }

int consume(Record record) {
  atomic_inc(&calls);
  record.first = scale(record.first);
  return record.first + record.rest[3];
}

kernel void mark(global int *place) { place[get_global_id(0)] = get_global_id(0) + 100; }
