// The operators whose operands have an order keep it when they are overloaded.
#include "../check.h"

int trace;
template <class T> T &&noted(int step, T &&value) { return trace = trace * 10 + step, static_cast<T &&>(value); }
bool saw(int expected) { return trace == expected && !(trace = 0); }

struct Plain { int value; };
struct Owner {
    int value;
    Owner(int value = 0) : value(value) {}
    Owner(const Owner &other) : value(other.value) {}
    Owner &operator=(const Owner &other) { return value = other.value, *this; }
    Owner &operator=(int other) { return value = other, *this; }
    void operator+=(Owner other) { value += other.value; }
    Owner operator*=(Plain other) { return value *= other.value; }
    bool operator<<(int) { return true; }
};
void operator-=(Owner &left, int right) { left.value -= right; }

int main() {
    Owner owners[2], five = 5;
    noted(1, owners[0]) = noted(2, 3);
    CHECK(saw(21) && owners[0].value == 3);
    noted(1, owners[0]) = noted(2, five);
    CHECK(saw(21) && owners[0].value == 5);
    noted(1, owners[0]) += noted(2, five);
    CHECK(saw(21) && owners[0].value == 10);
    CHECK((noted(1, owners[0]) *= noted(2, Plain{3})).value == 30 && saw(21));
    noted(1, owners[0]) -= noted(2, 1);
    CHECK(saw(21) && owners[0].value == 29);
    CHECK(noted(1, five) << noted(2, 0) && saw(12));

    int index = 0;
    owners[index] = ++index;
    CHECK(owners[1].value == 1);
    CHECK(noted(1, 1)[noted(2, owners)].value == 1 && saw(12));
}
