#ifndef VEC_H
#define VEC_H

#include "config.h"

template <class T, int N> struct Vec {
    T at[N];
    __host__ __device__ Vec operator+(const Vec& other) const {
        Vec sum;
        for (int i = 0; i < N; i++) sum.at[i] = at[i] + other.at[i];
        return sum;
    }
    template <class F> __host__ __device__ Vec map(F f) const {
        Vec mapped;
        for (int i = 0; i < N; i++) mapped.at[i] = f(at[i]);
        return mapped;
    }
};

template <class T> __host__ __device__ constexpr T square(T x) { return x * x; }
template <> __host__ __device__ constexpr int square(int x) { return x * x + 0; }

struct Body {
    Vec<real, 3> place, speed;
    float mass = 1;
    short kind : 4;
    __host__ __device__ auto energy() const { return mass * square(speed.at[0]) / 2; }
};

void advance(Body* bodies, int n, Boundary boundary);
float total_energy(const Body* bodies);

#endif
