/* The maths functions, each with its limit from the specification and a long double reference. */
#ifndef CPUDEV_TESTS_BUILTINS_MATHS_REFERENCE_H
#define CPUDEV_TESTS_BUILTINS_MATHS_REFERENCE_H

#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdbool.h>

typedef long double real;

#define PI 3.14159265358979323846264338327950288L

static inline bool is_odd(real whole) { return fmodl(whole, 2) != 0; }

static inline real sinpi_of(real x) {
  const real whole = rintl(x);
  return x == whole && isfinite(x) ? copysignl(0, x)
                                   : sinl(PI * (x - whole)) * (is_odd(whole) ? -1 : 1);
}

static inline real cospi_of(real x) { return sinpi_of(0.5L - fabsl(remainderl(x, 2))); }

static inline real powr_of(real x, real y) {
  return x < 0 || isnan(y * logl(x)) ? NAN : powl(fabsl(x), y);
}

static inline real rootn_of(real x, int n) {
  if (n == 0 || (x < 0 && n % 2 == 0)) {
    return NAN;
  }
  /* Enough of the exponent stays outside that the rounding of 1 / n does not show. */
  const int outside = isfinite(x) && x != 0 ? ilogbl(x) / n : 0;
  const real root = ldexpl(powl(ldexpl(fabsl(x), -outside * n), 1.0L / n), outside);
  return n % 2 != 0 ? copysignl(root, x) : root;
}

static inline real quotient_of(real x, real y) {
  const real within = fmodl(x, 128 * y);
  const real quotient = rintl((within - remainderl(within, y)) / y);
  return isnan(quotient) ? 0 : fmodl(quotient, 128) + 0;
}

static inline real fraction_of(real x) {
  int exponent;
  return frexpl(x, &exponent);
}

static inline real fract_of(real x, bool single) {
  const real below_one = 1 - (single ? FLT_EPSILON : DBL_EPSILON) / 2;
  return x == 0 || isinf(x) ? copysignl(0, x) : isnan(x) ? x : fminl(x - floorl(x), below_one);
}

static inline real gamma_sign_of(real x) {
  return x > 0 ? 1 : !(floorl(x) < x) ? 0 : is_odd(floorl(x)) ? -1 : 1;
}

static inline real next_of(real x, real y, bool single) {
  return single ? nextafterf((float)x, (float)y) : nextafter((double)x, (double)y);
}

static inline real by_magnitude(real x, real y, real if_less, real if_greater, real if_equal) {
  return fabsl(x) < fabsl(y) ? if_less : fabsl(x) > fabsl(y) ? if_greater : if_equal;
}

/* Half a unit is correct rounding. */
#define ROUNDED 0.5

/* F(name, limit in ULP, OpenCL C, reference). The arguments are x, y, z and the int n; w and the
 * int m take second results. Adding zero hides a sign of zero that the specification leaves open.
 */
#define MATHS_FUNCTIONS(F)                                                                         \
  F(acos, 4, "acos(x)", acosl(x))                                                                  \
  F(acosh, 4, "acosh(x)", acoshl(x))                                                               \
  F(acospi, 5, "acospi(x)", acosl(x) / PI)                                                         \
  F(asin, 4, "asin(x)", asinl(x))                                                                  \
  F(asinh, 4, "asinh(x)", asinhl(x))                                                               \
  F(asinpi, 5, "asinpi(x)", asinl(x) / PI)                                                         \
  F(atan, 5, "atan(x)", atanl(x))                                                                  \
  F(atan2, 6, "atan2(x, y)", atan2l(x, y))                                                         \
  F(atan2pi, 6, "atan2pi(x, y)", atan2l(x, y) / PI)                                                \
  F(atanh, 5, "atanh(x)", atanhl(x))                                                               \
  F(atanpi, 5, "atanpi(x)", atanl(x) / PI)                                                         \
  F(cbrt, 2, "cbrt(x)", cbrtl(x))                                                                  \
  F(ceil, 0, "ceil(x)", ceill(x))                                                                  \
  F(copysign, 0, "copysign(x, y)", copysignl(x, y))                                                \
  F(cos, 4, "cos(x)", cosl(x))                                                                     \
  F(cosh, 4, "cosh(x)", coshl(x))                                                                  \
  F(cospi, 4, "cospi(x)", cospi_of(x))                                                             \
  F(degrees, 2, "degrees(x)", x * 180 / PI)                                                        \
  F(erf, 16, "erf(x)", erfl(x))                                                                    \
  F(erfc, 16, "erfc(x)", erfcl(x))                                                                 \
  F(exp, 3, "exp(x)", expl(x))                                                                     \
  F(exp10, 3, "exp10(x)", exp10l(x))                                                               \
  F(exp2, 3, "exp2(x)", exp2l(x))                                                                  \
  F(expm1, 3, "expm1(x)", expm1l(x))                                                               \
  F(fabs, 0, "fabs(x)", fabsl(x))                                                                  \
  F(fdim, ROUNDED, "fdim(x, y)", fdiml(x, y))                                                      \
  F(floor, 0, "floor(x)", floorl(x))                                                               \
  F(fma, ROUNDED, "fma(x, y, z)", fmal(x, y, z))                                                   \
  F(fmax, 0, "fmax(x, y) + 0", fmaxl(x, y) + 0)                                                    \
  F(fmin, 0, "fmin(x, y) + 0", fminl(x, y) + 0)                                                    \
  F(fmod, 0, "fmod(x, y)", fmodl(x, y))                                                            \
  F(fract, 1, "fract(x, &w)", fract_of(x, single))                                                 \
  F(fract_whole, 0, "(fract(x, &w), w)", floorl(x))                                                \
  F(frexp, 0, "frexp(x, &m)", fraction_of(x))                                                      \
  F(frexp_exponent, 0, "(frexp(x, &m), m)", isfinite(x) && x != 0 ? ilogbl(x) + 1 : 0)             \
  F(hypot, 4, "hypot(x, y)", hypotl(x, y))                                                         \
  F(ilogb, ROUNDED, "ilogb(x)", !isfinite(x) ? INT_MAX : x == 0 ? INT_MIN : ilogbl(x))             \
  F(ldexp, ROUNDED, "ldexp(x, n)", ldexpl(x, n))                                                   \
  /* The specification sets no limit. The 1 spares the zeros at negative x. */                     \
  F(lgamma, 16, "fabs(lgamma(x)) + (x < 0)", fabsl(lgammal(x)) + (x < 0))                          \
  F(lgamma_sign, 0, "(lgamma_r(x, &m), m)", gamma_sign_of(x))                                      \
  F(log, 3, "log(x)", logl(x))                                                                     \
  F(log10, 3, "log10(x)", log10l(x))                                                               \
  F(log1p, 2, "log1p(x)", log1pl(x))                                                               \
  F(log2, 3, "log2(x)", log2l(x))                                                                  \
  F(logb, 0, "logb(x)", logbl(x))                                                                  \
  F(maxmag, 0, "maxmag(x, y) + 0", by_magnitude(x, y, y, x, fmaxl(x, y)) + 0)                      \
  F(minmag, 0, "minmag(x, y) + 0", by_magnitude(x, y, x, y, fminl(x, y)) + 0)                      \
  F(modf, 0, "modf(x, &w)", copysignl(isinf(x) ? 0 : x - truncl(x), x))                            \
  F(modf_whole, 0, "(modf(x, &w), w)", truncl(x))                                                  \
  F(nextafter, 0, "nextafter(x, y)", next_of(x, y, single))                                        \
  F(pow, 16, "pow(x, y)", powl(x, y))                                                              \
  F(pow_constant, 16, "pow(x, (T)5)", powl(x, 5))                                                  \
  F(pown, 16, "pown(x, n)", powl(x, n))                                                            \
  F(pown_constant, 16, "pown(x, 4)", powl(x, 4))                                                   \
  F(powr, 16, "powr(x, y)", powr_of(x, y))                                                         \
  F(radians, 2, "radians(x)", x *PI / 180)                                                         \
  F(remainder, 0, "remainder(x, y)", remainderl(x, y))                                             \
  F(remquo, 0, "remquo(x, y, &m)", remainderl(x, y))                                               \
  F(remquo_quotient, 0, "(remquo(x, y, &m), m)", quotient_of(x, y))                                \
  F(rint, 0, "rint(x)", rintl(x))                                                                  \
  F(rootn, 16, "rootn(x, n)", rootn_of(x, n))                                                      \
  F(round, 0, "round(x)", roundl(x))                                                               \
  F(rsqrt, 2, "rsqrt(x)", 1 / sqrtl(x))                                                            \
  F(sign, 0, "sign(x)", isnan(x) ? 0 : x == 0 ? x : copysignl(1, x))                               \
  F(sin, 4, "sin(x)", sinl(x))                                                                     \
  F(sincos, 4, "sincos(x, &w)", sinl(x))                                                           \
  F(sincos_cosine, 4, "(sincos(x, &w), w)", cosl(x))                                               \
  F(sinh, 4, "sinh(x)", sinhl(x))                                                                  \
  F(sinpi, 4, "sinpi(x)", sinpi_of(x))                                                             \
  F(sqrt, ROUNDED, "sqrt(x)", sqrtl(x))                                                            \
  F(tan, 5, "tan(x)", tanl(x))                                                                     \
  F(tanh, 5, "tanh(x)", tanhl(x))                                                                  \
  F(tanpi, 6, "tanpi(x)", sinpi_of(x) / cospi_of(x))                                               \
  F(tgamma, 16, "tgamma(x)", tgammal(x))                                                           \
  F(trunc, 0, "trunc(x)", truncl(x))                                                               \
  F(quotient, ROUNDED, "x / y", x / y)                                                             \
  F(reciprocal, ROUNDED, "1 / x", 1 / x)                                                           \
  F(over_root, 2.5, "(w = sqrt(y), x / w)", x / sqrtl(y))                                          \
  F(reciprocal_root, 2, "1 / sqrt(x)", 1 / sqrtl(x))                                               \
  F(length, 4.75, "length(VECTOR)", length_of(x, y, z))                                            \
  F(normalize, 5, "normalize(VECTOR).x", normalized(x, y, z))

static inline real length_of(real x, real y, real z) { return sqrtl(x * x + y * y + z * z); }

static inline real normalized(real x, real y, real z) {
  const real length = length_of(x, y, z);
  if (isinf(length)) {
    return copysignl((isinf(x) != 0) / length_of(isinf(x) != 0, isinf(y) != 0, isinf(z) != 0), x);
  }
  return length == 0 ? x : x / length;
}

/* Those that exist for float alone. The limits of native_ are docs/reference/builtins.md's. */
#define FLOAT_FUNCTIONS(F)                                                                         \
  F(half_cos, 8192, "half_cos(x)", cosl(x))                                                        \
  F(half_divide, 8192, "half_divide(x, y)", x / y)                                                 \
  F(half_exp, 8192, "half_exp(x)", expl(x))                                                        \
  F(half_exp10, 8192, "half_exp10(x)", exp10l(x))                                                  \
  F(half_exp2, 8192, "half_exp2(x)", exp2l(x))                                                     \
  F(half_log, 8192, "half_log(x)", logl(x))                                                        \
  F(half_log10, 8192, "half_log10(x)", log10l(x))                                                  \
  F(half_log2, 8192, "half_log2(x)", log2l(x))                                                     \
  F(half_powr, 8192, "half_powr(x, y)", powr_of(x, y))                                             \
  F(half_recip, 8192, "half_recip(x)", 1 / x)                                                      \
  F(half_rsqrt, 8192, "half_rsqrt(x)", 1 / sqrtl(x))                                               \
  F(half_sin, 8192, "half_sin(x)", sinl(x))                                                        \
  F(half_sqrt, 8192, "half_sqrt(x)", sqrtl(x))                                                     \
  F(half_tan, 8192, "half_tan(x)", tanl(x))                                                        \
  F(native_cos, 4, "native_cos(x)", cosl(x))                                                       \
  F(native_divide, 2.5, "native_divide(x, y)", x / y)                                              \
  F(native_exp, 3, "native_exp(x)", expl(x))                                                       \
  F(native_exp10, 3, "native_exp10(x)", exp10l(x))                                                 \
  F(native_exp2, 3, "native_exp2(x)", exp2l(x))                                                    \
  F(native_log, 3, "native_log(x)", logl(x))                                                       \
  F(native_log10, 3, "native_log10(x)", log10l(x))                                                 \
  F(native_log2, 3, "native_log2(x)", log2l(x))                                                    \
  F(native_powr, 512, "native_powr(x, y)", powr_of(x, y))                                          \
  F(native_recip, 2, "native_recip(x)", 1 / x)                                                     \
  F(native_rsqrt, 2, "native_rsqrt(x)", 1 / sqrtl(x))                                              \
  F(native_sin, 4, "native_sin(x)", sinl(x))                                                       \
  F(native_sqrt, 2, "native_sqrt(x)", sqrtl(x))                                                    \
  F(native_tan, 5, "native_tan(x)", tanl(x))                                                       \
  F(fast_distance, 4.75, "fast_distance(VECTOR, (T)0)", length_of(x, y, z))                        \
  F(fast_length, 4.75, "fast_length(VECTOR)", length_of(x, y, z))                                  \
  F(fast_normalize, 5, "fast_normalize(VECTOR).x", normalized(x, y, z))

/* Under the relaxed options, every other function keeps its limit. These are
 * docs/reference/builtins.md's, and within the specification's. An absolute limit is in units of
 * the last place of 1. */
typedef struct {
  const char *name;
  double limit;
  bool is_absolute, only_if_relaxed;
} looser_limit;

static const looser_limit looser_limits[] = {
    {"native_cos", 4, .is_absolute = true},
    {"native_sin", 4, .is_absolute = true},
    {"cos", 4, .is_absolute = true, .only_if_relaxed = true},
    {"sin", 4, .is_absolute = true, .only_if_relaxed = true},
    {"powr", 512, .only_if_relaxed = true},
    {"sqrt", 2, .only_if_relaxed = true},
};

#endif
