// The built-in type traits.
struct Empty {};
struct Plain { int a, b; };
struct Padded { char a; int b; };
struct Bits { unsigned a : 20, b : 12; };
struct OnEmpty : Empty { int a; };
struct Twice : Plain { int c; };
struct FirstIsBase : Empty { Empty first; };
class Mixed { int a; public: int b; };
struct Initialized { int a = 1; };
struct Copies { Copies(const Copies &); };
struct Destroys { ~Destroys(); };
struct Pinned { Pinned() = default; Pinned(const Pinned &) = delete; };
struct Immortal { ~Immortal() = delete; };
struct Explicit { constexpr explicit Explicit(int) {} operator long() const; };
union Uneven { int a; char b; };
enum class Scoped : char {};

static_assert(__is_standard_layout(OnEmpty) && __is_standard_layout(int[2]) && !__is_standard_layout(int &));
static_assert(!__is_standard_layout(Twice) && !__is_standard_layout(FirstIsBase) && !__is_standard_layout(Mixed));
static_assert(__is_pod(Plain) && !__is_pod(Initialized) && !__is_pod(Twice) && __is_trivial(Twice) && !__is_pod(void));
static_assert(__is_trivially_copyable(Initialized) && __is_trivially_copyable(Pinned));
static_assert(!__is_trivially_copyable(Copies) && !__is_trivially_copyable(Destroys) && !__is_trivial(Explicit));
static_assert(__is_literal_type(Explicit) && __is_literal_type(Mixed) && __is_literal_type(void));
static_assert(!__is_literal_type(Copies) && !__is_literal_type(Destroys));
static_assert(__has_unique_object_representations(Bits[2]) && __has_unique_object_representations(OnEmpty));
static_assert(!__has_unique_object_representations(Padded) && !__has_unique_object_representations(Uneven));
static_assert(!__has_unique_object_representations(float) && !__has_unique_object_representations(Empty));
static_assert(__is_base_of(Plain, const Twice) && !__is_base_of(Uneven, Uneven) && !__is_base_of(int, int));

static_assert(__is_constructible(Explicit, int) && !__is_constructible(Explicit) && !__is_constructible(Immortal));
static_assert(__is_constructible(int[2]) && !__is_constructible(int[]) && !__is_constructible(void));
static_assert(__is_constructible(const long &, int) && !__is_constructible(long &, int) && !__is_constructible(int &));
static_assert(!__is_constructible(Pinned, Pinned) && !__is_constructible(int *, int) && !__is_constructible(int, void));
static_assert(__is_trivially_constructible(Plain, const Twice &) && !__is_trivially_constructible(Initialized));
static_assert(!__is_trivially_constructible(Destroys) && !__is_trivially_constructible(long, Explicit));
static_assert(__is_assignable(Plain, Plain) && !__is_assignable(int, int) && !__is_assignable(const int &, int));
static_assert(__is_trivially_assignable(Copies &, Copies) && !__is_trivially_assignable(long &, Explicit));
static_assert(__is_nothrow_constructible(Plain, Plain &) && !__is_nothrow_constructible(Copies, Copies &));
static_assert(__is_nothrow_constructible(Destroys) && !__is_nothrow_assignable(long &, Explicit));

template <class T, T... values> struct Sequence {};
template <int length> using Indices = Sequence<long, __integer_pack(length)...>;
template <int length> constexpr int count(Indices<length>) { return length; }
static_assert(__is_same(Indices<3>, Sequence<long, 0, 1, 2>) && __is_same(Indices<0>, Sequence<long>));
static_assert(count<2>(Sequence<long, 0, 1>()) == 2 && __is_same(__underlying_type(Scoped), char));

// These are newer than GCC 12.
#if __has_builtin(__is_convertible)
static_assert(__is_convertible(Explicit, int) && !__is_convertible(int, Explicit) && __is_convertible(void, const void));
static_assert(__is_convertible(int[2], int *) && !__is_convertible(int[2], int[2]) && !__is_convertible(Pinned, Pinned));
static_assert(__is_function(void() const) && __is_reference(int &&) && !__is_object(void) && __is_const(const int[2]));
static_assert(__is_member_object_pointer(int Plain::*) && __is_member_function_pointer(int (Plain::*)()) && !__is_member_pointer(int *));
static_assert(__is_scoped_enum(Scoped) && __array_rank(int[1][2]) == 2 && !__is_bounded_array(int[]));
static_assert(__is_same(__decay(const int (&)[2]), const int *) && __is_same(__remove_cvref(const int &&), int));
static_assert(__is_same(__add_pointer(int &), int *) && __is_same(__add_lvalue_reference(void), void));
static_assert(__is_same(__remove_extent(int[1][2]), int[2]) && __is_same(__remove_pointer(int *const), int));

template <class T> __remove_reference(T) copy(T &&value);
template <int index, class... T> struct Nth { using type = __type_pack_element<index, T...>; };
static_assert(__is_same(decltype(copy(Plain().a)), int) && __is_same(Nth<1, int, char>::type, char));

// Without a `(` after it, a trait's name is an ordinary one.
template <class T> struct __is_pointer {};
template <class T> using __remove_cv = T;
__remove_cv<__is_pointer<int>> ordinary;
#endif

int main() {
    struct { char a; int b : 4; } padded;
    __builtin_memset(&padded, -1, sizeof padded);
    __builtin_clear_padding(__builtin_launder(&padded));
    return __builtin_memcmp(&padded, "\xff\x0f\0", 4);
}
