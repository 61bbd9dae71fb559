// Variable arguments, and calls without a prototype.
#include "../check.h"

#include <stdarg.h>
#include <string.h>

struct mixed { double d; int i; };
struct floats { float a, b, c; };
struct large { long a[5]; };

static double sum_list(const char *kinds, va_list list) {
    double sum = 0;
    for (; *kinds; kinds++) {
        switch (*kinds) {
        case 'i': sum += va_arg(list, int); break;
        case 'l': sum += va_arg(list, long); break;
        case 'd': sum += va_arg(list, double); break;
        case 'L': sum += va_arg(list, long double); break;
        case 'p': sum += *va_arg(list, int *); break;
        case 'f': sum += va_arg(list, struct floats).c; break;
        case 'b': sum += va_arg(list, struct large).a[4]; break;
        case 'm': {
            struct mixed m = va_arg(list, struct mixed);
            sum += m.d * m.i;
        }
        }
    }
    return sum;
}

static double sum(const char *kinds, ...) {
    va_list list, again;
    va_start(list, kinds);
    va_copy(again, list);
    double result = sum_list(kinds, list);
    CHECK(sum_list(kinds, again) == result);
    va_end(again);
    va_end(list);
    return result;
}

static struct large after_many(int a, int b, int c, int d, int e, int f, double g, ...) {
    va_list list, *pointer = &list;
    va_start(list, g);
    struct large result = {{a + b + c + d + e + f + g, va_arg(*pointer, int)}};
    result.a[2] = va_arg(list, double);
    va_end(list);
    return result;
}

static const char *format(const char *pattern, ...) {
    static char text[200];
    va_list list;
    va_start(list, pattern);
    vsnprintf(text, sizeof text, pattern, list);
    va_end(list);
    return text;
}

double old_style();

int main(void) {
    int seven = 7;
    struct mixed m = {1.5, 4};
    CHECK(sum("") == 0 && sum("iidp", (char)-1, (short)2, 0.5f, &seven) == 8.5);
    CHECK(sum("iiiiiiiil", 1, 2, 3, 4, 5, 6, 7, 8, 1L << 40) == 36 + 0x1p40);
    CHECK(sum("dddddddddd", 1., 2., 3., 4., 5., 6., 7., 8., 9., 10.) == 55);
    CHECK(sum("mfbiLd", m, (struct floats){1, 2, 3}, (struct large){{[4] = 20}}, 1, 0.25L, 0.5) == 30.75);
    CHECK(sum("mmmmmmmd", m, m, m, m, m, m, m, 1.0) == 43);
    struct large l = after_many(1, 2, 3, 4, 5, 6, 7, 8, 9.0);
    CHECK(l.a[0] == 28 && l.a[1] == 8 && l.a[2] == 9);
    CHECK(!strcmp(format("%d %s %.1f %c %Lg %lu", -1, "two", 3.0f, '4', 5.5L, 6ul), "-1 two 3.0 4 5.5 6"));
    double (*volatile indirect)(const char *, ...) = sum;
    CHECK(indirect("di", 0.5, 1) == 1.5 && old_style('a', 0.5f, &seven) == 104.5);
}

double old_style(c, f, p) char c; float f; int *p; { return c + f + *p; }
