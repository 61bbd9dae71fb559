// Character and string literals, and what the preprocessor makes of text.
#include "../check.h"

#include <string.h>
#include <uchar.h>
#include <wchar.h>

#define QUOTE(...) #__VA_ARGS__
#define EXPANDED(x) QUOTE(x)
#define GLUE(a, b) a##b
#define COUNT(...) (sizeof((int[]){0, ##__VA_ARGS__}) / sizeof(int) - 1)

static const char *const names[] = {"zero", "one" "-" "two", [3] = ""};
static const int line = __LINE__;
static const char *own_name(void) { return __func__; }

int main(void) {
    CHECK(sizeof "abc" == 4 && sizeof "a\0b" == 4 && "abc"[1] == 'b' && *"" == 0 && sizeof *&"four" == 5);
    CHECK(!memcmp("\a\b\f\n\r\t\v\\\'\"\?\e", (char[]){7, 8, 12, 10, 13, 9, 11, 92, 39, 34, 63, 27, 0}, 13));
    CHECK(!strcmp("\101\x42\1034", "ABC4") && "\x4" "1"[1] == '1' && "\377"[0] == -1 && 'ab' == 0x6162);
    CHECK(!strcmp("\u00e9", "\xc3\xa9") && sizeof u8"€" == 4 && !strcmp("spl\
it", "split"));
    CHECK(sizeof L"ab" == 12 && wcslen(L"é" "x") == 2 && L'€' == 0x20ac && U"\U0001F600"[0] == 0x1f600);
    char16_t pair[] = u"\U0001F600";
    CHECK(sizeof pair == 6 && pair[0] == 0xd83d && pair[1] == 0xde00);

    CHECK(!strcmp(names[1], "one-two") && !names[2] && !*names[3] && !strcmp(own_name(), "own_name"));
    CHECK(!strcmp(QUOTE(a  +  "b\n", 'c'), "a + \"b\\n\", 'c'") && GLUE(0x, 1f) == 31 && COUNT() == 0 && COUNT(4, 5) == 2);
    int here = __LINE__, spelled = atoi(EXPANDED(__LINE__));
    CHECK(here == spelled && here == line + 15 && strstr(__FILE__, "strings.c"));

    for (int i = 0; i < 2; i++) {
        char own[] = "copy";
        CHECK(own[0]++ == 'c');
    }
}
