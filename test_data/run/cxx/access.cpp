// Every way to be granted access, and its lack as a substitution failure. Narrowing is one too.
#include "../check.h"

template <class T> T &&declval();
template <class...> using void_t = void;
template <class T> struct Wrapper;
template <class T> int generic(T &);
namespace far { struct Away; }
struct Member { int read(class Vault &); };

class Vault {
    struct Coin { int worth; };
    Coin coin{7};
    static constexpr int code = 3;
    static Coin spare;
    Coin take(int amount = code);
    struct Guard;

    friend class Later;
    friend far::Away;
    friend Coin copy(const Vault &);
    friend int Member::read(Vault &);
    template <class T> friend struct Wrapper;
    template <class T> friend int generic(T &);
    template <class T, class> friend struct FriendSees;

public:
    int nested();
    friend int inlined(Vault &vault) { return vault.take().worth; }
};

Vault::Coin Vault::spare{code};
Vault::Coin Vault::take(int amount) { return {amount}; }
struct Vault::Guard : Coin { int look(Vault &vault); };
int Vault::Guard::look(Vault &vault) { return vault.coin.worth; }
int Vault::nested() {
    struct Local { static int get() { return spare.worth; } };
    return Local::get() + Guard().look(*this) + [this] { return coin.worth; }();
}

class Later : Vault::Coin {
public:
    struct Inner { static const int value = Vault::code; };
};
struct far::Away { static const int value = Vault::code; };
Vault::Coin copy(const Vault &vault) { return vault.coin; }
int Member::read(Vault &vault) { return vault.coin.worth; }
template <class T> struct Wrapper { static const int value = T::code; };
template <class T> int generic(T &vault) { return [&] { return vault.coin.worth; }(); }
template struct Wrapper<Vault>;

template <class T, class = void> struct Sees { static const bool value = false; };
template <class T> struct Sees<T, void_t<typename T::Coin>> { static const bool value = true; };
template <class T, class = void> struct FriendSees { static const bool value = false; };
template <class T> struct FriendSees<T, void_t<typename T::Coin>> { static const bool value = true; };
static_assert(!Sees<Vault>::value && FriendSees<Vault, void>::value);

struct Base {
protected:
    Base() = default;
    Base &operator=(const Base &) { return *this; }
    operator long() const { return kept; }
    int kept = 5;
};
class Private : Base {
    friend int through(Private &heir) { return heir.kept + static_cast<Private &>(static_cast<Base &>(heir)).kept; }
    Private(int);

public:
    Private() = default;
    using Base::operator long;
    // A trait has nobody's rights.
    static bool probe() { return __is_constructible(Private, int); }
};
static_assert(!__is_constructible(Base) && __is_constructible(Private) && __is_base_of(Base, Private));
static_assert(!__is_constructible(Base *, Private *) && !__is_assignable(Base &, Private));

template <class To, class From> constexpr auto braces(int) -> decltype(To{declval<From>()}, true) { return true; }
template <class To, class From> constexpr bool braces(...) { return false; }
static_assert(braces<long, int>(0) && !braces<int, long>(0) && !braces<float, int>(0) && !braces<bool, char *>(0));

int main() {
    Vault vault;
    Private heir;
    heir = Private();
    CHECK(vault.nested() == 17 && inlined(vault) == 3 && copy(vault).worth == 7 && Member().read(vault) == 7);
    CHECK(Later::Inner::value + far::Away::value + Wrapper<Vault>::value == 9 && generic(vault) == 7);
    CHECK(through(heir) == 10 && long(heir) == 5);
#ifdef __KERNC__ // g++ 12 lends a trait the rights of the function that it is in.
    CHECK(!Private::probe());
#endif
}
