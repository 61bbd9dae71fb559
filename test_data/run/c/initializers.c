// Initializers, designators and compound literals, for static and automatic objects alike.
#include "../check.h"

#include <string.h>

struct point { int x, y; };
struct shape { char name[6]; struct point corners[3]; union { float radius; int sides; }; const char *note; };
struct flexible { int count; short items[]; };

#define OBJECTS(storage)                                                                                  \
    storage int sparse[] = {1, [5] = 6, 7, [2] = 3};                                                      \
    storage int ranged[40] = {[1 ... 38] = 9, [20] = 0};                                                  \
    storage int elided[2][3] = {1, 2, 3, 4}, ragged[][2] = {{1}, {2, 3}, 4};                              \
    storage struct shape full = {"tri", {{1, 2}, 3, 4, {.y = 6}}, {1.5f}, "note"};                        \
    storage struct shape named = {.corners[1].y = 8, 9, .sides = 4, .name = {'a', [2] = 'c'}};            \
    storage struct point twice[2] = {[0] = {1, 2}, [1].x = 3, [0] = {.y = 5}};                            \
    storage char exact[3] = "abc", padded[8] = {"ab"}, words[][4] = {"one", "two"};                       \
    storage union { char c; long l; } first = {'u'}, chosen = {.l = -1};                                  \
    storage double scalar = {2}, empty[4] = {};                                                           \
    storage short table[50] = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15, 16, 17, 18, \
                               19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32, 33, 34, 35, -36};  \
    CHECK(sizeof sparse == 28 && sparse[1] == 0 && sparse[2] == 3 && sparse[6] == 7);                     \
    CHECK(ranged[0] == 0 && ranged[1] == 9 && ranged[20] == 0 && ranged[38] == 9 && ranged[39] == 0);     \
    CHECK(elided[1][0] == 4 && elided[1][2] == 0 && sizeof ragged == 24 && ragged[0][1] == 0);            \
    CHECK(!memcmp(full.name, "tri\0\0", 6) && full.corners[1].y == 4 && full.corners[2].x == 0);          \
    CHECK(full.radius == 1.5 && full.note[3] == 'e' && named.corners[2].x == 9 && named.sides == 4);      \
    CHECK(named.name[2] == 'c' && !named.note && twice[0].x == 0 && twice[0].y == 5 && twice[1].x == 3);  \
    CHECK(exact[2] == 'c' && padded[7] == 0 && words[1][1] == 'w' && first.c == 'u' && chosen.l == -1);   \
    CHECK(scalar == 2 && empty[3] == 0 && table[35] == 35 && table[36] == -36 && table[49] == 0)

static void with_static(void) { OBJECTS(static); }
static void with_automatic(void) { OBJECTS(auto); }

static void dirty_the_stack(void) {
    volatile char junk[2048];
    for (int i = 0; i < 2048; i++) junk[i] = 0x55;
}

static int numbers[4] = {10, 20, 30, 40};
static int *inside = &numbers[3] - 1, **indirect = &inside;
static struct node { struct node *next; int *value; } ring[2] = {{ring + 1, numbers}, {ring, (int[]){7, 8}}};
static void (*const actions[])(void) = {dirty_the_stack, &with_static, with_automatic};
static const char *tail = "abcdef" + 4;
static struct flexible sized = {3, {4, 5, 6}};
static long offset = (long)&((struct shape *)0)->corners[1];
static double folded = 1 / 4.0 + (3 > 2 ? sizeof(int) : 0);

static int length(const struct point *p) { return p->x + p->y; }

int main(void) {
    for (int i = 0; i < 3; i++) actions[i]();
    CHECK(**indirect == 30 && ring[0].next->next == ring && ++ring[1].value[1] == 9);
    CHECK(*tail == 'e' && sized.items[2] == 6 && offset == 16 && folded == 4.25);

    struct point p = {1, 2}, pair[] = {p, {p.y, length(&p)}};
    p = (struct point){p.y, p.x};
    CHECK(p.x == 2 && p.y == 1 && pair[0].y == 2 && pair[1].y == 3 && length(&(struct point){.y = 4}) == 4);
    for (int i = 0; i < 3; i++) {
        int *fresh = (int[3]){i};
        CHECK(fresh[0] == i && fresh[2]++ == 0);
    }
}
