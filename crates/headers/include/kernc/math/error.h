/* The error function, its relatives and their inverses. */
#include <kernc/math/exponential.h>
#include <kernc/math/logarithm.h>

GENERIC T erf(T x) {
  T a = fabs(x), z = x * x, t = at_most(a, PICK(4, 6)) - 1, near, exponent;
  /* erf(x) / x - 1 for z <= 1, and log erfc(1 + t). */
  if constexpr (SINGLE) {
    near = polynomial(z, 7.9241305e-05, -0.0008031836, 0.0051908446, -0.026855174, 0.11283619, -0.3761263,
        0.12837917);
    exponent = polynomial(t, 0.00017933217, -0.0017996382, 0.009849806, -0.041471843, -0.8431276, -2.6389656,
        -1.8496056);
  } else {
    near = polynomial(z, -7.786960375415203e-10, 1.3714793860496158e-08, -1.6207129899731326e-07,
        1.6447226030062793e-06, -1.4924718556013129e-05, 0.00012055293796443997, -0.0008548325931357245,
        0.005223977605988385, -0.02686617064306029, 0.11283791670943444, -0.37612638903183476, 0.12837916709551256);
    exponent = polynomial(t, -4.9211093949757145e-12, 1.2055964777765354e-10, -1.3313110401731795e-09,
        8.590713287621912e-09, -3.367299371022739e-08, 5.878640025849313e-08, 2.032701903703903e-07,
        -2.1296859271295516e-06, 9.668943415376605e-06, -2.7197037641810032e-05, 2.62952056455588e-05,
        0.00023731689942790073, -0.0019779013495352347, 0.01003382520470464, -0.04156109802812225,
        -0.8431072563592108, -2.638967514234782, -1.8496055099332482);
  }
  near = fma(a, near, a);
  T far = 1 - exp(exponent);
  return copysign(a < 1 ? near : far, x);
}

/* e^(a^2) erfc a, for a >= 0. Times 1 + 2 a it is near 1 and smooth in q, as Shepherd and Laframboise found. */
GENERIC T scaled_erfc(T a) {
  const T middle = PICK(2, 4);
  T bounded = at_most(a, T(0x1p60)), r = reciprocal(bounded + middle), q = (bounded - middle) * r, excess;
  q = fma(fma(-q, bounded, fma(-middle, q + 1, bounded)), r, q);
  /* (1 + 2 a) erfcx(a) - 1. */
  if constexpr (SINGLE) excess = polynomial(q, 0.00015621743, -0.00018503185, -0.0013843159, 0.0010462095,
      0.008679242, -0.007944984, -0.05420841, 0.16403645, -0.16603155, -0.092763126, 0.2769784);
  else excess = polynomial(q, 9.008412492691271e-10, 1.582239429785075e-09, -1.2173133193026841e-08,
      -1.6418490254390245e-08, 1.0590608917126323e-07, 7.126562963184801e-08, -8.204805509464977e-07,
      2.978606686811486e-07, 5.706058490881088e-06, -1.1224972104770647e-05, -2.4397429812399885e-05,
      0.00015062302603909483, -0.00019925726688572993, -0.0007577736817931189, 0.005031970096975861,
      -0.016197733987125276, 0.03716751552219353, -0.06633036581955183, 0.09373283499945463, -0.10103906603591999,
      0.06809705425465537, 0.015379652102612194, -0.13962111684056214, 0.23299511862555253);
  r = reciprocal(fma(T(2), bounded, T(1)));
  T result = fma(excess, r, r);
  return fma(fma(-2 * result, bounded, T(1)) - result + excess, r, result);
}

GENERIC T erfc(T x) {
  T tail = exp_times(exact_product(-x, x), scaled_erfc(fabs(x)));
  return x < 0 ? 2 - tail : tail;
}

GENERIC T erfcx(T x) {
  if (x > T(0x1p60)) return T(0.5641895835477563) / x;
  T tail = scaled_erfc(fabs(x));
  return x < 0 ? exp_times(exact_product(x, x), T(2)) - tail : tail;
}

GENERIC T normcdf(T x) {
  T tail = exp_times(exact_product(x / -2, x), scaled_erfc(fabs(x) * ROOT_HALF) / 2);
  return x > 0 ? 1 - tail : tail;
}

/* The root of erf = a to the precision of `float`, from w = -log(1 - a^2). */
GENERIC T rough_erfinv(T a, T w) {
  if (w < 5) {
    /* erfinv(a) / a - 1. */
    return fma(a, polynomial(w, -8.78843e-09, 2.2097701e-07, -1.976027e-06, 3.9815727e-06, 4.4567612e-05,
        -0.00012747843, -0.0023343125, 0.011548676, 0.2320138, -0.11377308), a);
  }
  T s = sqrt(w), t = 1 / sqrt(s) - T(0.5);
  /* erfinv(a) - s. */
  return s + polynomial(t, 426.73553, 306.3724, 27.903685, -26.18627, -8.531031, -1.2823457, -1.0477233, 0.35991657,
      0.7765973, -0.15192369, -0.16021636);
}

/* The root of erf = a, where `complement` is 1 - a. The smaller of the two must be exact. */
GENERIC T invert_erf(T a, T complement) {
  bool is_central = a < T(0.7);
  T w = -log(is_central ? fma(-a, a, T(1)) : complement * (2 - complement)), root = rough_erfinv(a, w);
  if constexpr (!SINGLE) {
    /* One step of Halley's method, from a guess whose square is exact. */
    root = (float)root;
    T growth = exp(root * root / 2), excess;
    if (is_central) excess = (erf(root) - a) * growth * growth;
    else excess = fma(complement * growth, growth, -scaled_erfc(root));
    T newton = excess * 0.886226925452758;
    root -= newton / fma(root, newton, 1.0);
  }
  return complement == 0 ? INF : root;
}

GENERIC T erfinv(T x) { return copysign(invert_erf(fabs(x), 1 - fabs(x)), x); }

GENERIC T erfcinv(T y) { return copysign(invert_erf(fabs(1 - y), y > 1 ? 2 - y : y), 1 - y); }

GENERIC T normcdfinv(T p) { return 0 - 2 * ROOT_HALF * erfcinv(2 * p); }

EXPORT1(erf) EXPORT1(erfc) EXPORT1(erfcx) EXPORT1(normcdf) EXPORT1(erfinv) EXPORT1(erfcinv) EXPORT1(normcdfinv)
