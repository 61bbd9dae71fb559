// Functions that are called without a declaration, and variables without a type, as C89 allows.
// flags: -w
struct pair { long first; double second; };
extern size;
static zeros[2];

int main(void) {
    struct pair pair = {2, 0.5};
    char *text = malloc(size + zeros[1]);
    snprintf(text, 16, "%.1f", sqrt(6.25f));
    if (strcmp(text, "2.5") || atoi(text) != 2) exit(1);
    return later((char)1, 1.5f, pair) != 5 || popcount(0) != 7;
}

int later(int small, double promoted, struct pair pair) { return small + promoted + pair.first + pair.second; }
int size = 16;
int popcount(int ignored) { return 7; }
