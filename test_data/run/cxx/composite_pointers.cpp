// Pointers that differ only in qualifiers meet in a type that has those of both, however deep they are.
template <class A, class B> constexpr bool same = false;
template <class A> constexpr bool same<A, A> = true;
template <class A, class B> using Common = decltype(true ? A() : B());

static_assert(same<Common<int **, const int **>, const int *const *>);
static_assert(same<Common<const int **, volatile int **>, const volatile int *const *>);
static_assert(same<Common<int ***, const int ***>, const int *const *const *>);
static_assert(same<Common<int *const ***, int **volatile **>, int *const *const volatile *const *>);
static_assert(same<Common<int ***, int **volatile *>, int **volatile *>);

int main() {
    int value, *one = &value, **two = &one, ***three = &two;
    const volatile int ***other = nullptr;
    return three == other || (value = 1, value ? three : other) != three;
}
