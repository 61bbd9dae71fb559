/* Integer operations on the two halves or the four bytes of a word. */

enum __kernc_lane_op {
  __kernc_plus, __kernc_minus, __kernc_clamped_plus, __kernc_clamped_minus, __kernc_distance,
  __kernc_clamped_distance, __kernc_mean_down, __kernc_mean_away, __kernc_least, __kernc_most,
  __kernc_same, __kernc_differs, __kernc_below, __kernc_not_above, __kernc_above, __kernc_not_below
};

/* A comparison gives `__truth` or 0 in each lane. */
template <class __Lane, __kernc_lane_op __op>
__KERNC_BOTH unsigned __kernc_lanes(unsigned __a, unsigned __b, int __truth = -1) {
  const int __bits = 8 * sizeof(__Lane), __mask = (1 << __bits) - 1;
  const int __high = (__Lane)-1 < 0 ? __mask / 2 : __mask, __low = __high - __mask;
  unsigned __word = 0;
  for (int __at = 0; __at < 32; __at += __bits) {
    int __x = (__Lane)(__a >> __at), __y = (__Lane)(__b >> __at), __r = 0;
    switch (__op) {
    case __kernc_plus: __r = __x + __y; break;
    case __kernc_minus: __r = __x - __y; break;
    case __kernc_clamped_plus: __r = max(__low, min(__x + __y, __high)); break;
    case __kernc_clamped_minus: __r = max(__low, min(__x - __y, __high)); break;
    case __kernc_distance: __r = __builtin_abs(__x - __y); break;
    case __kernc_clamped_distance: __r = min(__builtin_abs(__x - __y), __high); break;
    case __kernc_mean_down: __r = (__x + __y) >> 1; break;
    case __kernc_mean_away: __r = (__x + __y + (__x + __y >= 0)) >> 1; break;
    case __kernc_least: __r = min(__x, __y); break;
    case __kernc_most: __r = max(__x, __y); break;
    case __kernc_same: __r = (__x == __y) * __truth; break;
    case __kernc_differs: __r = (__x != __y) * __truth; break;
    case __kernc_below: __r = (__x < __y) * __truth; break;
    case __kernc_not_above: __r = (__x <= __y) * __truth; break;
    case __kernc_above: __r = (__x > __y) * __truth; break;
    case __kernc_not_below: __r = (__x >= __y) * __truth; break;
    }
    __word |= (unsigned)(__r & __mask) << __at;
  }
  return __word;
}

#define __KERNC_WORDS(name) __KERNC_BOTH unsigned name(unsigned __a, unsigned __b)
#define __KERNC_LANES(name, Lane, op) __KERNC_WORDS(__v##name) { return __kernc_lanes<Lane, __kernc_##op>(__a, __b); }
#define __KERNC_LANE_TEST(name, Lane, op) \
  __KERNC_LANES(cmp##name, Lane, op) __KERNC_WORDS(__vset##name) { return __kernc_lanes<Lane, __kernc_##op>(__a, __b, 1); }
#define __KERNC_SIGNED_LANES(n, sign, Lane)                                                              \
  __KERNC_LANES(add##sign##s##n, Lane, clamped_plus) __KERNC_LANES(sub##sign##s##n, Lane, clamped_minus) \
  __KERNC_LANES(absdiff##sign##n, Lane, distance) __KERNC_LANES(avg##sign##n, Lane, mean_away)           \
  __KERNC_LANES(min##sign##n, Lane, least) __KERNC_LANES(max##sign##n, Lane, most)                       \
  __KERNC_LANE_TEST(lt##sign##n, Lane, below) __KERNC_LANE_TEST(le##sign##n, Lane, not_above)            \
  __KERNC_LANE_TEST(gt##sign##n, Lane, above) __KERNC_LANE_TEST(ge##sign##n, Lane, not_below)            \
  __KERNC_WORDS(__vsad##sign##n) { return __kernc_add_up##n(__vabsdiff##sign##n(__a, __b)); }
#define __KERNC_ALL_LANES(n, Signed, Unsigned)                                   \
  __KERNC_SIGNED_LANES(n, s, Signed) __KERNC_SIGNED_LANES(n, u, Unsigned)        \
  __KERNC_LANES(add##n, Signed, plus) __KERNC_LANES(sub##n, Signed, minus)       \
  __KERNC_LANES(haddu##n, Unsigned, mean_down)                                   \
  __KERNC_LANE_TEST(eq##n, Signed, same) __KERNC_LANE_TEST(ne##n, Signed, differs) \
  __KERNC_BOTH unsigned __vabs##n(unsigned __a) { return __vabsdiffs##n(__a, 0); } \
  __KERNC_BOTH unsigned __vneg##n(unsigned __a) { return __vsub##n(0, __a); }      \
  __KERNC_BOTH unsigned __vnegss##n(unsigned __a) { return __vsubss##n(0, __a); }  \
  __KERNC_BOTH unsigned __vabsss##n(unsigned __a) { return __kernc_lanes<Signed, __kernc_clamped_distance>(__a, 0); }

__KERNC_BOTH unsigned __kernc_add_up2(unsigned __a) { return (__a & 0xffff) + (__a >> 16); }
__KERNC_BOTH unsigned __kernc_add_up4(unsigned __a) { return __kernc_add_up2((__a & 0xff00ff) + (__a >> 8 & 0xff00ff)); }
__KERNC_ALL_LANES(2, short, unsigned short)
__KERNC_ALL_LANES(4, signed char, unsigned char)

/* The minima and maxima of dynamic programming. */
#define __KERNC_PICKS(name, kind, T, pick, add)                                                  \
  __KERNC_BOTH T __vi##name##3_##kind(T __a, T __b, T __c) { return pick(pick(__a, __b), __c); } \
  __KERNC_BOTH T __viadd##name##_##kind(T __a, T __b, T __c) { return pick(add, __c); }
#define __KERNC_POSITIVE_PICKS(name, kind, T, pick, most)                                                                  \
  __KERNC_BOTH T __vi##name##_##kind##_relu(T __a, T __b) { return most(pick(__a, __b), 0); }                              \
  __KERNC_BOTH T __vi##name##3_##kind##_relu(T __a, T __b, T __c) { return most(__vi##name##3_##kind(__a, __b, __c), 0); } \
  __KERNC_BOTH T __viadd##name##_##kind##_relu(T __a, T __b, T __c) { return most(__viadd##name##_##kind(__a, __b, __c), 0); }
#define __KERNC_TELLING_PICKS(name, sign, T)                                                                \
  __KERNC_PICKS(name, sign##32, T, name, (T)((unsigned)__a + __b))                                          \
  __KERNC_PICKS(name, sign##16x2, unsigned, __v##name##sign##2, __vadd2(__a, __b))                          \
  __KERNC_BOTH T __vib##name##_##sign##32(T __a, T __b, bool *__is_first) {                                 \
    return *__is_first = name(__a, __b) == __a, name(__a, __b);                                             \
  }                                                                                                         \
  __KERNC_BOTH unsigned __vib##name##_##sign##16x2(unsigned __a, unsigned __b, bool *__high, bool *__low) { \
    unsigned __r = __v##name##sign##2(__a, __b);                                                            \
    return *__high = (__r ^ __a) < 0x10000, *__low = !((__r ^ __a) & 0xffff), __r;                          \
  }
#define __KERNC_ALL_PICKS(name)                                                \
  __KERNC_TELLING_PICKS(name, s, int) __KERNC_TELLING_PICKS(name, u, unsigned) \
  __KERNC_POSITIVE_PICKS(name, s32, int, name, max)                            \
  __KERNC_POSITIVE_PICKS(name, s16x2, unsigned, __v##name##s2, __vmaxs2)
__KERNC_ALL_PICKS(min)
__KERNC_ALL_PICKS(max)
