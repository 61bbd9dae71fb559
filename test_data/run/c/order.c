/* Tentative definitions are settled at the end of the file, and an implicit declaration stays in its body. */
#include "../check.h"

int twice;
int twice;
int lone[];
struct Late late;
struct Late { int value; };

int implicit(void) { return old_style(1, 'a'); }

int old_style(count, letter)
int count;
char letter;
{
    return count + letter;
}

int main(void) {
    lone[0] = late.value = 2;
    CHECK(twice == 0 && lone[0] + late.value == 4 && implicit() == 'b');
}
