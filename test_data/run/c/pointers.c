// Pointers, arrays and the declarators that build them.
#include "../check.h"

#include <stddef.h>
#include <stdint.h>

struct odd { char bytes[12]; };
struct list { int value; struct list *next; };
struct buffer { size_t length; double data[]; };

static int add(int, int);
static int add(int a, int b) { return a + b; }
static int subtract(int a, int b) { return a - b; }
static int (*pick(char sign))(int, int) { return sign == '+' ? add : &subtract; }
static int apply(int operation(int, int), const int pair[static 2]) { return (**operation)(pair[0], pair[1]); }
static int (*last_row(int rows[][4], int count))[4] { return rows + count - 1; }

static void insert(struct list **link, struct list *node) {
    while (*link && (*link)->value < node->value) link = &(*link)->next;
    node->next = *link;
    *link = node;
}

int main(void) {
    int grid[3][4], *flat = &grid[0][0];
    for (int i = 0; i < 12; i++) grid[i / 4][i % 4] = i;
    CHECK(grid[2][1] == 9 && 1[grid][3] == 7 && **(grid + 1) == 4 && (*last_row(grid, 3))[3] == 11);
    CHECK(sizeof grid == 48 && sizeof *grid == 16 && sizeof(grid + 0) == 8 && (char *)(&grid + 1) - (char *)grid == 48);

    int *p = flat + 3;
    unsigned one = 1;
    signed char back = -2;
    CHECK(*p-- == 3 && *--p == 1 && (*p)++ == 1 && *(p += 2) == 3 && p[back] == 2 && *(p - one) == 2);
    CHECK(p - flat == 3 && flat - p == -3 && flat < p && p >= p && p != NULL && &*p == p && !!p);

    struct odd odds[5];
    void *untyped = odds;
    CHECK(&odds[4] - odds == 4 && odds - &odds[3] == -3 && untyped + 24 == (void *)&odds[2]);
    CHECK((int *)((uintptr_t)flat + 8) == flat + 2 && (intptr_t)(void *)-1 == -1 && (one ? NULL : p) == 0);

    int (*operations[])(int, int) = {add, pick('-')};
    CHECK(operations[1](5, 3) == 2 && pick('+')(5, 3) == 8 && apply(add, (int[]){1, 2}) == 3 && *operations == add);
    int (*unprototyped)() = add;
    CHECK(unprototyped(1, 2) == 3);

    struct list nodes[] = {{3}, {1}, {2}}, *head = 0;
    for (struct list *node = nodes; node < nodes + 3; node++) insert(&head, node);
    CHECK(head->value == 1 && head->next->next == nodes && !nodes->next);
    CHECK((struct list *)((char *)&head->next - offsetof(struct list, next)) == head);

    struct buffer *buffer = malloc(sizeof *buffer + 3 * sizeof(double));
    buffer->data[2] = 1;
    CHECK(sizeof *buffer == 8 && ((unsigned char *)buffer)[31] == 0x3f);
    free(buffer);
}
