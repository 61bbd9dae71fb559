// The order of construction and destruction. A capital is a birth and a small letter a death.
#include "../check.h"

#include <string.h>

char trace[100];
void note(char event) { trace[strlen(trace)] = event; }

bool saw(const char *expected) {
    bool same = !strcmp(trace, expected);
    if (!same) fprintf(stderr, "the trace is %s\n", trace);
    memset(trace, 0, sizeof trace);
    return same;
}

struct T {
    char name;
    T *self = this;
    T(char name = 'Z') : name(name) { note(name); }
    T(const T &other) : name(other.name) { note('='); }
    T(T &&other) : name(other.name) { note('<'); }
    ~T() { note(self == this ? name + 32 : '!'); }
    explicit operator bool() const { return name != 'N'; }
};

struct Pair {
    T first, second{'S'};
    Pair(char name) : first(name) { note('+'); }
    Pair() : Pair('D') { note('*'); }
    ~Pair() {
        note('-');
        if (first) return;
        note('?');
    }
};

struct Implicit { T a, b[2]; };

T make(char name) { return T(name); }
T forward(T t) { return t; }
int use(const T &) { return note('.'), 1; }

int early(int n) {
    T a('A');
    for (int i = 0; i < 3; i++) {
        T b('B');
        if (i == 0) continue;
        if (n == 0) break;
        T c('C');
        if (n == 1) return use(T('R'));
        goto out;
    }
    note('_');
out:
    return 0;
}

void once() { static T kept('K'); }

struct Announced {
    const char *name;
    Announced(const char *name) : name(name) { printf("%s begins\n", name); }
    ~Announced() { printf("%s ends\n", name); }
} first("first"), second("second");

int main() {
    { T a('A'), b('B'); { T c = 'C'; } note('.'); }
    CHECK(saw("ABCc.ba"));
    use(T('A')), use(make('B'));
    make('C');
    CHECK(saw("A.B.baCc"));
    { const T &kept = make((use(T('A')), 'B')); T &&also = T('C'); note('.'); }
    CHECK(saw("A.BaC.cb"));
    { T a = make('A'), b = a, c = forward(T('C')); note('.'); }
    CHECK(saw("A=C<c.caa"));

    for (int i = 0; i < 3; i++) i == 1 ? use(T('A')) : i && use(T('B'));
    CHECK(saw("A.aB.b"));
    { T chosen = trace[0] ? T('A') : make('B'); }
    CHECK(saw("Bb"));
    if (T('A') && T('N') && T('C')) note('?'); else note('.');
    CHECK(saw("ANna."));
    if (T a = 'N') note('?'); else note('.');
    for (char name = 'M'; T t = name; name++) note('.');
    CHECK(saw("N.nM.mNn"));

    early(0);
    CHECK(saw("ABbBb_a"));
    early(1);
    CHECK(saw("ABbBCR.rcba"));
    early(2);
    CHECK(saw("ABbBCcba"));
    int rounds = 0;
    { again: T a('A'); if (++rounds < 2) goto again; }
    switch (T('S').name) { case 'S': { T b('B'); break; } }
    CHECK(saw("AaAaSsBb"));

    { T row[3] = {'A', 'B'}; T grid[2][2]; }
    CHECK(saw("ABZZZZZzzzzzba"));
    { Pair p; }
    CHECK(saw("DS+*-sd"));
    { Implicit i = {'A', {'B', 'C'}}, j = i, k = static_cast<Implicit &&>(i); }
    CHECK(saw("ABC===<<<cbacbacba"));

    once(), once();
    CHECK(saw("K"));
    static Announced third("third");
    puts("main ends");
}
