// Overload resolution, references and default arguments.
#include "../check.h"

int number(int) { return 1; }
int number(long) { return 2; }
int number(double) { return 3; }
int number(bool) { return 4; }
int number(const void *) { return 5; }
int fallback(const char *) { return 1; }
int fallback(...) { return 2; }
int null(int) { return 1; }
int null(char *) { return 2; }

int binds(int &) { return 1; }
int binds(const int &) { return 2; }
int binds(int &&) { return 3; }
int length(int (&)[2]) { return 2; }
int length(int (&)[3]) { return 3; }

struct Meters {
    double value;
    Meters(double value) : value(value) {}
    explicit Meters(const char *) : value(-1) {}
    operator double() const { return value; }
    int self() & { return 1; }
    int self() const & { return 2; }
    int self() && { return 3; }
};

double doubled(Meters m) { return 2 * m; }
int standard_first(Meters) { return 1; }
int standard_first(long) { return 2; }

int ticket = 0;
int defaults(int a, int b = ++ticket, int c = 100) { return a + b + c; }
int &element(int *array, int i) { return array[i]; }
int global = 4, &global_alias = global;
const double &global_temporary = global + 0.5;
enum Small { Tiny };
struct Holder { int &target; unsigned bits : 4; };

int main() {
    int n = 0, three[3] = {};
    const int fixed = 0;
    CHECK(number('a') == 1 && number(short(1)) == 1 && number(1L) == 2 && number(1.f) == 3 && number(n < 1) == 4);
    CHECK(number(&n) == 5 && number(Tiny) == 1 && fallback("s") == 1 && fallback(1.5) == 2 && null(0) == 1 && null(nullptr) == 2);
    CHECK(binds(n) == 1 && binds(fixed) == 2 && binds(n + 1) == 3 && binds(static_cast<int &&>(n)) == 3 && binds(1.5) == 3);
    CHECK(binds(++n) == 1 && binds(n++) == 3 && binds(n = 0) == 1 && binds((1, n)) == 1 && binds(n ? n : fixed) == 2);
    CHECK(length(three) == 3 && static_cast<int (*)(long)>(number)(0) == 2);

    Meters m = 2;
    const Meters constant("text");
    CHECK(doubled(3) == 6 && number(m) == 3 && standard_first(1) == 2 && constant < 0);
    CHECK(m.self() == 1 && constant.self() == 2 && Meters(1).self() == 3);
    CHECK(defaults(1) == 102 && defaults(1) == 103 && defaults(1, 0, 0) == 1 && ticket == 2);

    element(three, 1) = 5;
    (n ? three[0] : three[2]) += 6;
    ++++(n = 1);
    for (int &each : three) each++;
    CHECK(three[0] == 1 && three[1] == 6 && three[2] == 7 && n == 3);

    const long &converted = n;
    int &&temporary = n * 2;
    int (&function)(double) = number;
    Holder holder = {n, 3};
    const unsigned &snapshot = holder.bits;
    holder.target = holder.bits = 9;
    temporary++, global_alias++;
    CHECK(n == 9 && converted == 3 && temporary == 7 && snapshot == 3 && function(0) == 3 && global == 5 && global_temporary == 4.5);

    auto copy = holder.target;
    auto &same = holder.target;
    decltype((n)) also = n;
    CHECK(&copy != &n && &same == &n && &also == &n);
}
