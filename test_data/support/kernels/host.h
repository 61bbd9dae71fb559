/* Runs one compiled kernel after another, since a driver takes longer to start than to compile one.

   A request is a line with two shapes of a block, a kernel and a path: `64 1 1 16 2 2 test0 all.fatbin`.
   The answer has a hash of each array after each launch, and ends with an empty line. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "data.h"

enum { SECONDS_FOR_A_REQUEST = 120 };

static void load(const char *path);
static void launch(const char *name, const unsigned shape[3]);
static void unload(void);

static Input input;
static Output output;
static Arguments arguments;

/* Small numbers come as often as any others. */
static i64 next_number(void) {
  static u64 state = 1;
  state = state * 6364136223846793005 + 1442695040888963407;
  return (i64)state >> (state >> 20 & 1 ? 60 : state >> 21 & 63);
}

static void fill(void) {
#define FILL(T) \
  for (int i = 0; i < TABLE; i++) input.table_##T[i] = (T)0.5 ? (T)next_number() / 4 : (T)next_number(); \
  arguments.given_##T = input.table_##T[0];
  TYPES(FILL)
  for (size_t i = 0; i < sizeof input.table_Mixed; i++) ((u8 *)input.table_Mixed)[i] = next_number();
  for (int i = 0; i < 4 * TABLE; i++) ((i32 *)input.table_Quad)[i] = next_number();
  for (int i = 0; i < 8; i++) arguments.list[i] = next_number(), arguments.own[i] = next_number();
}

static void print_hash(const char *name, const void *start, size_t size) {
  u64 hash = 0, word;
  for (size_t at = 0; at < size; at += sizeof word) {
    memcpy(&word, (const char *)start + at, sizeof word);
    hash = (hash ^ hash >> 29 ^ word) * 0x9e3779b97f4a7c15;
  }
  printf("%s %016llx\n", name, hash);
}

static void print_hashes(void) {
  /* Devices differ in the bits of a NaN. */
#define SAME_NAN(T, array) \
  for (T *at = (T *)output.array; at < (T *)(&output.array + 1); at++) if (*at != *at) *at = 12345;
#define SAME_NANS(T) SAME_NAN(T, row_##T) SAME_NAN(T, own_##T) SAME_NAN(T, column_##T)
  SAME_NANS(f32) SAME_NANS(f64)
#define HASH(field) print_hash(#field, &output.field, sizeof output.field);
#define HASHES(T) HASH(row_##T) HASH(own_##T) HASH(column_##T)
#define HASH_TOTAL(T, name) HASH(totals.name)
  TYPES(HASHES) HASH(row_Mixed) HASH(row_Quad) TOTALS(HASH_TOTAL) HASH(board)
}

int main(void) {
  fill();
  unsigned shapes[6], *at = shapes;
  static char name[64], path[4096], loaded[4096];
  while (scanf("%u %u %u %u %u %u %63s %4095[^\n]", at, at + 1, at + 2, at + 3, at + 4, at + 5, name, path) == 8) {
    alarm(SECONDS_FOR_A_REQUEST);
    if (strcmp(path, loaded)) {
      if (*loaded) unload();
      load(strcpy(loaded, path));
    }
    for (int i = 0; i < 2; i++) {
      memset(&output, 0, sizeof output);
      launch(name, shapes + 3 * i);
      print_hashes();
    }
    alarm(0);
    puts("");
    fflush(stdout);
  }
}
