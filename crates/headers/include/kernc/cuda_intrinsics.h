/* The device's intrinsics: bits, integers, fast math, conversions and cache hints. */

__KERNC_DEVICE int __popc(unsigned __x) { return __builtin_popcount(__x); }
__KERNC_DEVICE int __popcll(unsigned long long __x) { return __builtin_popcountll(__x); }
__KERNC_DEVICE int __clz(int __x) { return __x ? __builtin_clz(__x) : 32; }
__KERNC_DEVICE int __clzll(long long __x) { return __x ? __builtin_clzll(__x) : 64; }
__KERNC_DEVICE int __ffs(int __x) { return __builtin_ffs(__x); }
__KERNC_DEVICE int __ffsll(long long __x) { return __builtin_ffsll(__x); }
__KERNC_DEVICE unsigned __brev(unsigned __x) {
  __KERNC_PTX(unsigned, "r", "brev.b32 %0, %1;", "r"(__x))
  return __builtin_bitreverse32(__x);
}
__KERNC_DEVICE unsigned long long __brevll(unsigned long long __x) {
  __KERNC_PTX(unsigned long long, "l", "brev.b64 %0, %1;", "l"(__x))
  return __builtin_bitreverse64(__x);
}
__KERNC_BOTH unsigned short __nv_bswap16(unsigned short __x) { return __builtin_bswap16(__x); }
__KERNC_BOTH unsigned __nv_bswap32(unsigned __x) { return __builtin_bswap32(__x); }
__KERNC_BOTH unsigned long long __nv_bswap64(unsigned long long __x) { return __builtin_bswap64(__x); }

/* Returns what a PTX instruction makes of three words. */
#define __KERNC_PTX_3(instruction, x, y, z) __KERNC_PTX(unsigned, "r", instruction " %0, %1, %2, %3;", "r"(x), "r"(y), "r"(z))

/* The position of the n-th set bit from `__base`, upward or downward, where 0 asks for `__base` itself. */
__KERNC_DEVICE unsigned __fns(unsigned __mask, unsigned __base, int __n) {
  __KERNC_PTX_3("fns.b32", __mask, __base, __n)
  if (__n == 0) return __mask >> __base & 1 ? __base : -1;
  for (int __step = __n < 0 ? -1 : 1; __base < 32; __base += __step)
    if (__mask >> __base & 1 && (__n -= __step) == 0) return __base;
  return -1;
}

__KERNC_DEVICE unsigned long long __kernc_join(unsigned __low, unsigned __high) {
  return (unsigned long long)__high << 32 | __low;
}
__KERNC_DEVICE unsigned __byte_perm(unsigned __x, unsigned __y, unsigned __selectors) {
  __KERNC_PTX_3("prmt.b32", __x, __y, __selectors & 0x7777)
  unsigned __result = 0;
  for (int __i = 0; __i < 4; __i++)
    __result |= (unsigned)(__kernc_join(__x, __y) >> (__selectors >> 4 * __i & 7) * 8 & 255) << 8 * __i;
  return __result;
}
__KERNC_DEVICE unsigned __funnelshift_lc(unsigned __low, unsigned __high, unsigned __n) {
  __KERNC_PTX_3("shf.l.clamp.b32", __low, __high, __n)
  return __kernc_join(__low, __high) << (__n < 32 ? __n : 32) >> 32;
}
__KERNC_DEVICE unsigned __funnelshift_rc(unsigned __low, unsigned __high, unsigned __n) {
  __KERNC_PTX_3("shf.r.clamp.b32", __low, __high, __n)
  return __kernc_join(__low, __high) >> (__n < 32 ? __n : 32);
}
__KERNC_DEVICE unsigned __funnelshift_l(unsigned __low, unsigned __high, unsigned __n) {
  __KERNC_PTX_3("shf.l.wrap.b32", __low, __high, __n)
  return __funnelshift_lc(__low, __high, __n & 31);
}
__KERNC_DEVICE unsigned __funnelshift_r(unsigned __low, unsigned __high, unsigned __n) {
  __KERNC_PTX_3("shf.r.wrap.b32", __low, __high, __n)
  return __funnelshift_rc(__low, __high, __n & 31);
}

#define __KERNC_BINARY(T, name, result) __KERNC_DEVICE T name(T __x, T __y) { return result; }

__KERNC_BINARY(int, __mul24, (unsigned)((int)((unsigned)__x << 8) >> 8) * ((int)((unsigned)__y << 8) >> 8))
__KERNC_BINARY(unsigned, __umul24, (__x & 0xffffff) * (__y & 0xffffff))
__KERNC_BINARY(int, __mulhi, __kernc_mul_hi(__x, __y))
__KERNC_BINARY(unsigned, __umulhi, __kernc_mul_hi(__x, __y))
__KERNC_BINARY(long long, __mul64hi, __kernc_mul_hi(__x, __y))
__KERNC_BINARY(unsigned long long, __umul64hi, __kernc_mul_hi(__x, __y))
__KERNC_BINARY(int, __hadd, (__x & __y) + ((__x ^ __y) >> 1))
__KERNC_BINARY(unsigned, __uhadd, (__x & __y) + ((__x ^ __y) >> 1))
__KERNC_BINARY(int, __rhadd, (__x | __y) - ((__x ^ __y) >> 1))
__KERNC_BINARY(unsigned, __urhadd, (__x | __y) - ((__x ^ __y) >> 1))

__KERNC_DEVICE unsigned __sad(int __x, int __y, unsigned __sum) {
  __KERNC_PTX_3("sad.s32", __x, __y, __sum)
  return __sum + (__x > __y ? (unsigned)__x - __y : (unsigned)__y - __x);
}
__KERNC_DEVICE unsigned __usad(unsigned __x, unsigned __y, unsigned __sum) {
  __KERNC_PTX_3("sad.u32", __x, __y, __sum)
  return __sum + (__x > __y ? __x - __y : __y - __x);
}

#define __KERNC_DOT_PTX(instruction) \
  __KERNC_PTX_3(instruction, __builtin_bit_cast(unsigned, __x), __builtin_bit_cast(unsigned, __y), __sum)
#define __KERNC_DOT(T, Vector, Pair, types)                                                  \
  __KERNC_DEVICE T __dp2a_lo(Pair __x, Vector __y, T __sum) {                               \
    __KERNC_DOT_PTX("dp2a.lo" types)                                                        \
    return (unsigned)__sum + __x.x * __y.x + __x.y * __y.y;                                 \
  }                                                                                         \
  __KERNC_DEVICE T __dp2a_hi(Pair __x, Vector __y, T __sum) {                               \
    __KERNC_DOT_PTX("dp2a.hi" types)                                                        \
    return (unsigned)__sum + __x.x * __y.z + __x.y * __y.w;                                 \
  }                                                                                         \
  __KERNC_DEVICE T __dp2a_lo(T __x, T __y, T __sum) {                                       \
    return __dp2a_lo(__builtin_bit_cast(Pair, __x), __builtin_bit_cast(Vector, __y), __sum); \
  }                                                                                         \
  __KERNC_DEVICE T __dp2a_hi(T __x, T __y, T __sum) { return __dp2a_lo(__x, __y >> 16, __sum); } \
  __KERNC_DEVICE T __dp4a(Vector __x, Vector __y, T __sum) {                                \
    __KERNC_DOT_PTX("dp4a" types)                                                           \
    return (unsigned)__sum + __x.x * __y.x + __x.y * __y.y + __x.z * __y.z + __x.w * __y.w; \
  }                                                                                         \
  __KERNC_DEVICE T __dp4a(T __x, T __y, T __sum) {                                          \
    return __dp4a(__builtin_bit_cast(Vector, __x), __builtin_bit_cast(Vector, __y), __sum); \
  }
__KERNC_DOT(int, char4, short2, ".s32.s32")
__KERNC_DOT(unsigned, uchar4, ushort2, ".u32.u32")

/* The fast forms are approximate in PTX alone. */
__KERNC_DEVICE float __expf(float __x) { return __kernc_math_approx_exp(__x); }
__KERNC_DEVICE float __exp10f(float __x) { return __kernc_math_approx_exp10(__x); }
__KERNC_DEVICE float __logf(float __x) { return __kernc_math_approx_log(__x); }
__KERNC_DEVICE float __log2f(float __x) { return __kernc_math_approx_log2(__x); }
__KERNC_DEVICE float __log10f(float __x) { return __kernc_math_approx_log10(__x); }
__KERNC_DEVICE float __sinf(float __x) { return __kernc_math_approx_sin(__x); }
__KERNC_DEVICE float __cosf(float __x) { return __kernc_math_approx_cos(__x); }
__KERNC_DEVICE float __tanf(float __x) { return __kernc_math_approx_tan(__x); }
__KERNC_DEVICE float __tanhf(float __x) { return __kernc_math_approx_tanh(__x); }
__KERNC_DEVICE void __sincosf(float __x, float *__sin, float *__cos) { *__sin = __sinf(__x), *__cos = __cosf(__x); }
__KERNC_DEVICE float __saturatef(float __x) {
  __KERNC_PTX(float, "f", "cvt" __KERNC_FTZ ".sat.f32.f32 %0, %1;", "f"(__x))
  return __x > 1.0f ? 1.0f : __x > 0.0f ? __x : 0.0f;
}
__KERNC_DEVICE float __frsqrt_rn(float __x) { return __kernc_rsqrt((double)__x); }
__KERNC_BINARY(float, __powf, __kernc_math_approx_pow(__x, __y))
__KERNC_BINARY(float, __fdividef, __kernc_math_approx_divide(__x, __y))
__KERNC_BINARY(float, fdividef, __x / __y)

/* On PTX these are never fused or approximated. */
#define __KERNC_ROUNDED_1(T, kind, name, instruction, result) \
  __KERNC_DEVICE T name(T __x) { __KERNC_PTX(T, kind, instruction " %0, %1;", kind(__x)) return result; }
#define __KERNC_ROUNDED_2(T, kind, name, instruction, result)             \
  __KERNC_DEVICE T name(T __x, T __y) {                                   \
    __KERNC_PTX(T, kind, instruction " %0, %1, %2;", kind(__x), kind(__y)) \
    return result;                                                        \
  }
#define __KERNC_NEAREST(T, kind, prefix, f, type)                                      \
  __KERNC_ROUNDED_2(T, kind, prefix##add_rn, "add.rn" type, __x + __y)                 \
  __KERNC_ROUNDED_2(T, kind, prefix##sub_rn, "sub.rn" type, __x - __y)                 \
  __KERNC_ROUNDED_2(T, kind, prefix##mul_rn, "mul.rn" type, __x * __y)                 \
  __KERNC_ROUNDED_2(T, kind, prefix##div_rn, "div.rn" type, __x / __y)                 \
  __KERNC_ROUNDED_1(T, kind, prefix##rcp_rn, "rcp.rn" type, 1 / __x)                   \
  __KERNC_ROUNDED_1(T, kind, prefix##sqrt_rn, "sqrt.rn" type, __builtin_sqrt##f(__x))  \
  __KERNC_DEVICE T __fma##f##_rn(T __x, T __y, T __z) { return __builtin_fma##f(__x, __y, __z); }
__KERNC_NEAREST(float, "f", __f, f, __KERNC_FTZ ".f32")
__KERNC_NEAREST(double, "d", __d, , ".f64")

#define __KERNC_BIT_CAST(name, From, To) \
  __KERNC_DEVICE To name(From __x) { return __builtin_bit_cast(To, __x); }
__KERNC_BIT_CAST(__float_as_int, float, int)
__KERNC_BIT_CAST(__float_as_uint, float, unsigned)
__KERNC_BIT_CAST(__int_as_float, int, float)
__KERNC_BIT_CAST(__uint_as_float, unsigned, float)
__KERNC_BIT_CAST(__double_as_longlong, double, long long)
__KERNC_BIT_CAST(__longlong_as_double, long long, double)
__KERNC_DEVICE int __double2hiint(double __x) { return __double_as_longlong(__x) >> 32; }
__KERNC_DEVICE int __double2loint(double __x) { return __double_as_longlong(__x); }
__KERNC_DEVICE double __hiloint2double(int __high, int __low) {
  return __longlong_as_double(__kernc_join(__low, __high));
}

#define __KERNC_CONVERSIONS(name, From, To, kind)                                     \
  __KERNC_DEVICE To name##_rn(From __x) { return __kernc_convert_##kind##_rte(__x); } \
  __KERNC_DEVICE To name##_rz(From __x) { return __kernc_convert_##kind##_rtz(__x); } \
  __KERNC_DEVICE To name##_ru(From __x) { return __kernc_convert_##kind##_rtp(__x); } \
  __KERNC_DEVICE To name##_rd(From __x) { return __kernc_convert_##kind##_rtn(__x); }
__KERNC_CONVERSIONS(__float2int, float, int, int)
__KERNC_CONVERSIONS(__float2uint, float, unsigned, uint)
__KERNC_CONVERSIONS(__float2ll, float, long long, long)
__KERNC_CONVERSIONS(__float2ull, float, unsigned long long, ulong)
__KERNC_CONVERSIONS(__double2int, double, int, int)
__KERNC_CONVERSIONS(__double2uint, double, unsigned, uint)
__KERNC_CONVERSIONS(__double2ll, double, long long, long)
__KERNC_CONVERSIONS(__double2ull, double, unsigned long long, ulong)
__KERNC_CONVERSIONS(__double2float, double, float, float)
__KERNC_CONVERSIONS(__int2float, int, float, float)
__KERNC_CONVERSIONS(__uint2float, unsigned, float, float)
__KERNC_CONVERSIONS(__ll2float, long long, float, float)
__KERNC_CONVERSIONS(__ull2float, unsigned long long, float, float)
__KERNC_CONVERSIONS(__ll2double, long long, double, double)
__KERNC_CONVERSIONS(__ull2double, unsigned long long, double, double)
__KERNC_DEVICE double __int2double_rn(int __x) { return __x; }
__KERNC_DEVICE double __uint2double_rn(unsigned __x) { return __x; }

template <class __T> __KERNC_DEVICE __T __ldg(const __T *__p) {
  union __U { __T __value; __device__ __U() {} } __copy;
  __kernc_copy_read_only((void *)&__copy, (const void *)__p, sizeof(__T), alignof(__T));
  return __copy.__value;
}
