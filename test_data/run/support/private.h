// Each unit that includes this has its own of everything here, though the link names are the same.
static int variable = UNIT;
static int function() { return UNIT; }
namespace {
template <class> struct Template { static constexpr int value = UNIT; };
struct Class { int value = UNIT; };
}

template <int *pointer> __attribute__((noinline)) int by_address() { return *pointer; }
template <int (*...callee)()> __attribute__((noinline)) int by_function() { return (callee() + ...); }
template <template <class> class T> __attribute__((noinline)) int by_template() { return T<int>::value; }
__attribute__((noinline)) inline int by_parameter(Class *) { return Class().value; }

static bool are_own() {
    return by_address<&variable>() == UNIT && by_function<function>() == UNIT && by_template<Template>() == UNIT &&
           by_parameter(nullptr) == UNIT;
}
