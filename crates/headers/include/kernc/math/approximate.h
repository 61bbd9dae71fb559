/* CUDA's fast intrinsics, such as `__expf`, from PTX's approximate instructions. */
#include <kernc/math/exponential.h>

/* The instruction, but for subnormal arguments too. */
FUNCTION float subnormal_log2(float x) {
  bool is_subnormal = fabs(x) < 0x1p-126f;
  float log = __kernc_math_native_log2(is_subnormal ? x * 0x1p24f : x);
  return is_subnormal ? log - 24 : log;
}

#define EXPORT_APPROXIMATE(name, result) EXPORT_AS(approx_##name##_f32, float, (float x), result)
EXPORT_APPROXIMATE(exp, subnormal_exp2(x * 1.442695f))
EXPORT_APPROXIMATE(exp10, subnormal_exp2(x * 3.321928f))
EXPORT_APPROXIMATE(log, subnormal_log2(x) * 0.6931472f)
EXPORT_APPROXIMATE(log2, subnormal_log2(x))
EXPORT_APPROXIMATE(log10, subnormal_log2(x) * 0.30103f)
EXPORT_APPROXIMATE(sin, __kernc_math_native_sin(x))
EXPORT_APPROXIMATE(cos, __kernc_math_native_cos(x))
EXPORT_APPROXIMATE(tan, __kernc_math_native_sin(x) * __kernc_math_native_recip(__kernc_math_native_cos(x)))
/* Older GPUs lack an instruction for it. Near 0 the formula cancels, and x itself is close enough. */
FUNCTION float rough_tanh(float x) {
  float far = fma(-2.0f, __kernc_math_native_recip(__kernc_math_native_exp2(x * 2.88539f) + 1), 1.0f);
  return fabs(x) < 0x1p-6f ? x : far;
}
EXPORT_APPROXIMATE(tanh, rough_tanh(x))
EXPORT_AS(approx_pow_f32, float, (float x, float y), subnormal_exp2(y * subnormal_log2(x)))

/* A subnormal divisor is scaled, along with the dividend. */
FUNCTION float rough_quotient(float x, float y) {
  float factor = fabs(y) < 0x1p-126f ? 0x1p24f : 1;
  return x * factor * __kernc_math_native_recip(y * factor);
}
EXPORT_AS(approx_divide_f32, float, (float x, float y), rough_quotient(x, y))
