#pragma once

template <class...> using Void = void;
template <int n> struct Number { static constexpr int value = n; };

template <class T, class = void> struct Tagged : Number<1> {};
template <class T> struct Tagged<T, Void<typename T::tag>> : Number<2> {};

template <class T, int use = 0, class = void> struct Complete : Number<1> {};
template <class T, int use> struct Complete<T, use, decltype(void(sizeof(T)))> : Number<sizeof(T) + 1> {};

template <class T> constexpr auto probe(T value, int) -> decltype(late(value), 1) { return 2; }
template <class T> constexpr int probe(T, long) { return 1; }
template <class T> struct Callable : Number<probe(T{}, 0)> {};

template <class D> struct Base { char member[Tagged<D>::value]; };
template <class D> struct Sized { char member[Complete<D>::value]; };
template <class D> struct Lazy {
    static constexpr int value = Tagged<D>::value;
    using Early = Number<Complete<D, 3>::value>;
};
template <class T> constexpr int size_of = Complete<T, 4>::value;
