// GNU's atomic builtins on pointers, enums, floats and structs.
#include "../check.h"

enum class Color : short { red, green };
struct alignas(8) Pair { int a, b; };

static_assert(__atomic_always_lock_free(sizeof(Pair), 0) && !__atomic_always_lock_free(3, 0));

int main() {
    const int order = __ATOMIC_SEQ_CST;
    CHECK(!__atomic_always_lock_free(8, (void *)-4) && __atomic_always_lock_free(4, (void *)-8));
    int numbers[4], *pointer = numbers, *expected = nullptr;
    CHECK(__atomic_add_fetch(&pointer, sizeof(int), order) == numbers + 1);
    CHECK(!__atomic_compare_exchange_n(&pointer, &expected, nullptr, false, order, order) && expected == pointer);
    CHECK(__sync_val_compare_and_swap(&pointer, expected, nullptr) == expected && !__atomic_load_n(&pointer, order));

    Color color = Color::red;
    CHECK(__atomic_exchange_n(&color, Color::green, order) == Color::red && color == Color::green);
    wchar_t letter = L'a';
    CHECK(__atomic_fetch_add(&letter, 1, order) == L'a' && letter == L'b');

    double shared = 0, half = 0.5, seen;
    __atomic_store(&shared, &half, order);
    __atomic_load(&shared, &seen, order);
    CHECK(seen == 0.5);

    Pair pair{1, 2}, next{3, 4}, old;
    __atomic_exchange(&pair, &next, &old, order);
    CHECK(old.b == 2 && pair.a == 3 && __atomic_is_lock_free(sizeof pair, &pair));
    CHECK(!__atomic_compare_exchange(&pair, &old, &next, false, order, order) && old.b == 4);
    next.b = 9;
    CHECK(__atomic_compare_exchange(&pair, &old, &next, false, order, order) && pair.b == 9);
}
