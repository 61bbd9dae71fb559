// Loops, switches and jumps, into and out of scopes.
#include "../check.h"

#include <string.h>

static int calls;
static int noted(int value) { return calls++, value; }

static int classify(long n) {
    int result = 0;
    switch (n) {
        result = 1000;
    case -1: result += 1;
    default: result += 2;
    case 0: result += 4; break;
    case 'a' ... 'z': return 26;
    case 1000 ... 100000: return 99;
    case 1L << 40: { case 7: result = 40; }
    }
    return result;
}

static void duff(char *to, const char *from, int count) {
    int rounds = (count + 3) / 4;
    switch (count % 4) {
    case 0: do { *to++ = *from++;
    case 3:      *to++ = *from++;
    case 2:      *to++ = *from++;
    case 1:      *to++ = *from++;
            } while (--rounds > 0);
    }
}

static int into_the_middle(int n) {
    int total = 0;
    if (n & 1) goto odd;
    while (n > 0) {
        int kept[2];
        total += 100, n--;
    odd:
        kept[1] = n--;
        total += kept[1];
    }
    return total;
    if (0) {
    never:
        goto never;
    }
}

static _Noreturn void finish(int status) { exit(status); }
static int ackermann(int m, int n) { return !m ? n + 1 : ackermann(m - 1, n ? ackermann(m, n - 1) : 1); }

int main(void) {
    CHECK(classify(-1) == 7 && classify(5) == 6 && classify(0) == 4 && classify('q') == 26 && classify(7) == 40);
    CHECK(classify(100000) == 99 && classify(100001) == 6 && classify(1L << 40) == 40 && classify(0xffffffff) == 6);
    char copy[8] = "";
    duff(copy, "abcdefgh", 7);
    CHECK(!strcmp(copy, "abcdefg") && into_the_middle(3) == 104 && into_the_middle(4) == 204 && ackermann(2, 3) == 9);

    int sum = 0;
    for (int i = 0, j = 10; i < j; i++, j--) {
        switch ((unsigned char)(i + 255)) {
        case 255: continue;
        case 1: break;
        default: sum += 100;
        }
        for (;;) {
            if (++sum % 2) continue;
            break;
        }
    }
    CHECK(sum == 308);
    do {
        if (++sum < 400) continue;
        sum = -1;
    } while (sum < 310);
    CHECK(sum == 310);

    for (int i = 0; i < 9; i++)
        for (int j = 0; j < 9; j++)
            if ((sum = i * j) == 12) goto found;
    finish(1);
found:
    if (sum != 12) if (sum) finish(2); else finish(3);
    switch (sum) {}

    CHECK(!(noted(0) && noted(1)) && (noted(2) || noted(3)) && calls == 2);
    CHECK((noted(0) || (noted(5) && noted(6))) == 1 && (noted(0) ? noted(1) : noted(2)) == 2 && calls == 7);
    CHECK((noted(8) ?: 9) == 8 && (noted(0) ?: 9) == 9 && sizeof(noted(1)) == 4 && calls == 9);
    calls ? (void)calls++ : finish(4);
    finish(calls != 10);
}
