/* What the device math library is written in. No program includes it: compile/src/definitions/math.rs compiles
   each file on demand, and lists which of its functions each target uses.

   Each function keeps the error bound of the CUDA programming guide, and is written once for both types. It has
   no tables, and its usual path has few branches, so that it suits both a GPU and vector code. Much depends
   on where each result is rounded, so it is compiled without contraction.

   Each polynomial is a fit of the function that its comment names, on that interval: a minimax fit for the
   error that it causes in the result, by Lawson's reweighted least squares at 80 digits. Its coefficients were
   rounded one by one from the lowest, and the rest fitted again. The highest comes first. */
#ifndef __KERNC_MATH_BASE_H__
#define __KERNC_MATH_BASE_H__

#define FUNCTION static inline __attribute__((device, always_inline))
#define GENERIC template <class T> FUNCTION

/* The compiler looks for the operation `exp` on `float` under the name `exp_f32`. */
#define EXPORT_AS(entry, Result, params, call) __attribute__((device)) Result entry params { return call; }
#define EXPORT1(name) \
  EXPORT_AS(name##_f32, float, (float x), name(x)) EXPORT_AS(name##_f64, double, (double x), name(x))
#define EXPORT2(name)                                         \
  EXPORT_AS(name##_f32, float, (float x, float y), name(x, y)) \
  EXPORT_AS(name##_f64, double, (double x, double y), name(x, y))

#define fma __kernc_math_fma
#define fabs __kernc_math_fabs
#define fmin __kernc_math_fmin
#define fmax __kernc_math_fmax
#define copysign __kernc_math_copysign
#define sqrt __kernc_math_sqrt
#define rint __kernc_math_rint
#define trunc __kernc_math_trunc
/* Only PTX has the `native_` operations. They are good to about 22 bits, and flush subnormal numbers. */
#define IS_PTX __kernc_on_ptx()

template <class T> struct Format { typedef long Int; };
template <> struct Format<float> { typedef int Int; };

/* These speak of the type `T`. */
#define INT typename Format<T>::Int
#define SINGLE (sizeof(T) == 4)
#define PICK(for_float, for_double) T(SINGLE ? for_float : for_double)
#define FRACTION_BITS (SINGLE ? 23 : 52)
#define BIAS (SINGLE ? 127 : 1023)
#define BITS(x) __builtin_bit_cast(INT, (T)(x))
#define FROM_BITS(bits) __builtin_bit_cast(T, (INT)(bits))
#define POWER_OF_TWO(n) FROM_BITS((INT)((n) + BIAS) << FRACTION_BITS)
#define INF T(__builtin_inf())
#define NOT_A_NUMBER T(__builtin_nan(""))
#define LEAST_NORMAL PICK(0x1p-126, 0x1p-1022)
/* Adding it rounds a small number to a whole one, which is then in the sum's lowest bits. */
#define SHIFTER PICK(0x1.8p23, 0x1.8p52)

/* A constant as `T`, and what that lacks. */
#define HIGH(constant) constant(HIGH_OF)
#define LOW(constant) constant(LOW_OF)
#define HIGH_OF(high, low) T(high)
#define LOW_OF(high, low) T(high - T(high) + low)
#define PI(part) part(3.141592653589793, 1.2246467991473532e-16)
#define HALF_PI(part) part(1.5707963267948966, 6.123233995736766e-17)
#define LN_2(part) part(0.6931471805599453, 2.3190468138462996e-17)
#define LN_10(part) part(2.302585092994046, -2.1707562233822494e-16)
#define LOG2_E(part) part(1.4426950408889634, 2.0355273740931033e-17)
#define LOG2_10(part) part(3.321928094887362, 1.661617516973592e-16)
#define LOG10_E(part) part(0.4342944819032518, 1.098319650216765e-17)
#define LOG10_2(part) part(0.3010299956639812, -2.8037281277851704e-18)

/* A number as the sum of two, for more precision than `T` has. */
template <class T> struct Pair { T high, low; };

/* Exact, if `large` is the larger or is zero. */
GENERIC Pair<T> exact_sum(T large, T small) {
  T sum = large + small;
  return {sum, large - sum + small};
}

GENERIC Pair<T> exact_product(T x, T y) {
  T product = x * y;
  return {product, fma(x, y, -product)};
}

template <class T, class... Rest> FUNCTION T polynomial(T x, double highest, Rest... rest) {
  T sum = highest;
  ((sum = fma(sum, x, T(rest))), ...);
  return sum;
}

GENERIC T rough_reciprocal(T x) { return IS_PTX ? __kernc_math_native_recip(x) : 1 / x; }

/* To 1 ulp, of a normal number. A subnormal result may be flushed. */
GENERIC T reciprocal(T x) {
  T r = rough_reciprocal(x);
  if (SINGLE || !IS_PTX) return r;
  T error = fma(-x, r, T(1));
  return fma(r, fma(error, error, error), r);
}

template <class T> struct Split { T fraction; int exponent; };

/* A positive finite x as fraction * 2^exponent, where the fraction is from `least` up to twice that. */
GENERIC Split<T> split(T x, T least) {
  bool is_subnormal = x < LEAST_NORMAL;
  T scaled = x * T(0x1p54);
  INT bits = BITS(is_subnormal ? scaled : x);
  INT excess = (bits - BITS(least)) & -((INT)1 << FRACTION_BITS);
  int exponent = (int)(excess >> (SINGLE ? 0 : 32)) >> (SINGLE ? 23 : 20);
  return {FROM_BITS(bits - excess), exponent - (is_subnormal ? 54 : 0)};
}

/* x * 2^n, for x near 1 and n up to twice the largest exponent. It rounds once. */
GENERIC T scale(T x, int n) { return x * POWER_OF_TWO(n >> 1) * POWER_OF_TWO(n - (n >> 1)); }

#endif
