/* CUDA's fast intrinsics, such as `__expf`, from PTX's approximate instructions. */
#include <kernc/math/exponential.h>

/* The instruction, but for subnormal arguments too. */
FUNCTION float subnormal_log2(float x) {
  bool is_subnormal = fabs(x) < 0x1p-126f;
  float log = __kernc_math_native_log2(is_subnormal ? x * 0x1p24f : x);
  return is_subnormal ? log - 24 : log;
}

template <bool flushes> FUNCTION float rough_exp2(float x) {
  return flushes ? __kernc_math_native_exp2(x) : subnormal_exp2(x);
}

template <bool flushes> FUNCTION float rough_log2(float x) {
  return flushes ? __kernc_math_native_log2(x) : subnormal_log2(x);
}

/* A subnormal divisor is scaled, along with the dividend. */
template <bool flushes> FUNCTION float rough_quotient(float x, float y) {
  if (flushes) return x * __kernc_math_native_recip(y);
  float factor = fabs(y) < 0x1p-126f ? 0x1p24f : 1;
  return x * factor * __kernc_math_native_recip(y * factor);
}

/* Older GPUs lack an instruction for it. Near 0 the formula cancels, and x itself is close enough. */
FUNCTION float rough_tanh(float x) {
  float far = fma(-2.0f, __kernc_math_native_recip(__kernc_math_native_exp2(x * 2.88539f) + 1), 1.0f);
  return fabs(x) < 0x1p-6f ? x : far;
}

/* The second of each is for `-ftz=true`, where subnormal numbers need no care. */
#define EXPORT_APPROXIMATE(name, params, result)                                                             \
  __attribute__((device)) float approx_##name##_f32 params { constexpr bool flushes = false; return result; } \
  __attribute__((device)) float flushing_##name##_f32 params { constexpr bool flushes = true; return result; }
EXPORT_APPROXIMATE(exp, (float x), rough_exp2<flushes>(x * 1.442695f))
EXPORT_APPROXIMATE(exp10, (float x), rough_exp2<flushes>(x * 3.321928f))
EXPORT_APPROXIMATE(log, (float x), rough_log2<flushes>(x) * 0.6931472f)
EXPORT_APPROXIMATE(log2, (float x), rough_log2<flushes>(x))
EXPORT_APPROXIMATE(log10, (float x), rough_log2<flushes>(x) * 0.30103f)
EXPORT_APPROXIMATE(sin, (float x), __kernc_math_native_sin(x))
EXPORT_APPROXIMATE(cos, (float x), __kernc_math_native_cos(x))
EXPORT_APPROXIMATE(tan, (float x), rough_quotient<true>(__kernc_math_native_sin(x), __kernc_math_native_cos(x)))
EXPORT_APPROXIMATE(tanh, (float x), rough_tanh(x))
EXPORT_APPROXIMATE(pow, (float x, float y), rough_exp2<flushes>(y * rough_log2<flushes>(x)))
EXPORT_APPROXIMATE(divide, (float x, float y), rough_quotient<flushes>(x, y))
