// Storage classes, redeclarations, tentative definitions and scopes.
#include "../check.h"

int tentative;
int tentative;
int later;
int later = 5;
int unsized[];
extern int completed[];
int completed[3] = {1, 2, 3};
static int hidden;
extern int hidden;
struct incomplete whole;
struct incomplete { long a, b; };
_Thread_local int per_thread = 9;

static int forward(int);
extern inline int external_inline(int n) { return n + 1; }
static inline int internal_inline(int n) { return n + 2; }
int absolute(int) __asm__("abs");
__attribute__((weak)) int replaceable(void) { return 4; }

static int started;
__attribute__((constructor)) static void before_main(void) { started = 1; }

static int count(void) {
    static int n;
    {
        static int n = 100;
        n++;
        if (n == 103) return n;
    }
    return ++n;
}

static int other_count(void) {
    static int n = 50, *self = &n;
    return ++*self;
}

typedef int name;
struct name { name name; };

int main(void) {
    CHECK(tentative == 0 && later == 5 && unsized[0] == 0 && sizeof completed == 12 && whole.b == 0 && started);
    CHECK(forward(1) == 1 && hidden == 1 && external_inline(1) == 2 && internal_inline(1) == 3);
    CHECK(absolute(-3) == 3 && replaceable() == 4 && ++per_thread == 10 && *&per_thread == 10);
    CHECK(count() == 1 && count() == 2 && other_count() == 51 && count() == 103);

    register int later = 6;
    {
        extern int later, defined_below;
        int declared_inside(void);
        CHECK(later == 5 && defined_below == 8 && declared_inside() == 7);
    }
    struct name outer = {later};
    {
        struct name { char c; };
        long name = sizeof(struct name) + sizeof name;
        enum { later = 20 };
        CHECK(name == 9 && later == 20);
    }
    goto name;
name:
    CHECK((name)outer.name == 6);
}

int defined_below = 8;
int declared_inside(void) { return 7; }
static int forward(int n) { return hidden += n; }
