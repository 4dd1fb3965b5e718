// Exponentials and hyperbolic functions: 2^n times a polynomial of what is left of the argument.

// The high parts are short enough for their products with any exponent to be exact.
#define LN2_HIGH PICK(0x1.62e4p-1f, 0x1.62e42fefa2p-1)
#define LN2_LOW PICK(0x1.7f7d1cp-20f, 0x1.9ef35793c7673p-41)
#define LOG10_2_HIGH PICK(0x1.344p-2f, 0x1.34413509f6p-2)
#define LOG10_2_LOW PICK(0x1.3509f8p-18f, 0x1.9fef311f12b35p-42)

// Beyond these powers of two, everything is zero or infinite.
#define LEAST_EXPONENT (T)(-BIAS - FRACTION_BITS - 2)
#define GREATEST_EXPONENT (T)(BIAS + 3)

INSTRUCTION(scalef, T, T);

// x 2^n, rounded once, for an x from 2^-7 to 2. The integer n comes as n + ROUNDER. Where n is out
// of range x may be anything, except that with AVX-512 it must be positive if n is too great.
HELPER T scale(T x, T carried) {
  const T n = carried - ROUNDER;
  // A product that underflows takes Intel's processors over a hundred cycles.
  const T flushed = n < LEAST_EXPONENT + 2 ? 0 : x;
  if (cpudev_has_avx512()) {
    return scalef(flushed, n);
  }
  T result = from_bits(bits_of(x) + (bits_of(carried) << FRACTION_BITS));
  if (RARELY(!(fabs(n) < BIAS - 8))) {
    // The low bits are the sum of two biased exponents.
    const U both = bits_of(confine(n, LEAST_EXPONENT, GREATEST_EXPONENT) + (ROUNDER + 2 * BIAS));
    result = (n > GREATEST_EXPONENT ? 1 : flushed) * from_bits(both / 2 << FRACTION_BITS) *
             from_bits((both - both / 2) << FRACTION_BITS);
  }
  return result;
}

// Keeps x / per_octave among the exponents that scale() can take.
HELPER T within_octaves(T x, T per_octave) {
  return cpudev_has_avx512() ? min(x, GREATEST_EXPONENT * per_octave) : x;
}

HELPER T less_ln2(T x, T times) { return mad(times, -LN2_LOW, mad(times, -LN2_HIGH, x)); }

HELPER T small_exp(T x) { return mad(mad(POLYNOMIAL(EXP, x), x, (T)1), x, (T)1); }
HELPER T small_expm1(T x) { return mad(POLYNOMIAL(EXP, x), x * x, x); }
HELPER T small_exp2(T x) { return mad(POLYNOMIAL(EXP2, x), x, (T)1); }

BUILTIN T exp(T x) {
  x = within_octaves(x, (T)M_LN2);
  const T carried = mad(x, (T)M_LOG2E, ROUNDER);
  return scale(small_exp(less_ln2(x, carried - ROUNDER)), carried);
}

BUILTIN T exp2(T x) {
  x = within_octaves(x, (T)1);
  const T carried = x + ROUNDER;
  return scale(small_exp2(x - (carried - ROUNDER)), carried);
}

BUILTIN T exp10(T x) {
  x = within_octaves(x, LOG10_2_HIGH);
  const T carried = mad(x, (T)(M_LN10 * M_LOG2E), ROUNDER);
  const T n = carried - ROUNDER;
  const T rest = mad(n, -LOG10_2_LOW, mad(n, -LOG10_2_HIGH, x));
  return scale(mad(POLYNOMIAL(EXP10, rest), rest, (T)1), carried);
}

// (exp(x) - 1) 2^shift, for an x whose 2^(n + shift) is a normal number.
HELPER T shifted_expm1(T x, int shift) {
  const T carrier = ROUNDER + (T)(BIAS + shift);
  const T carried = mad(x, (T)M_LOG2E, carrier);
  const T power = from_bits(bits_of(carried) << FRACTION_BITS);
  return mad(small_expm1(less_ln2(x, carried - carrier)), power, power - POWER_OF_TWO(shift));
}

BUILTIN T expm1(T x) {
  const T half_result = shifted_expm1(confine(x, (T)-40, (BIAS + 1.25f) * (T)M_LN2), -1);
  return fabs(x) < EPSILON / 2 ? x : 2 * half_result;
}

// exp(|x|) / 2, which is finite a little longer than exp(|x|).
HELPER T half_of_exp(T x) {
  x = within_octaves(fabs(x), (T)M_LN2);
  const T carried = mad(x, (T)M_LOG2E, ROUNDER);
  return scale(small_exp(less_ln2(x, carried - ROUNDER)), carried - 1);
}

BUILTIN T cosh(T x) {
  const T rising = half_of_exp(x);
  return rising + 0.25f / rising;
}

BUILTIN T sinh(T x) {
  const T rising = half_of_exp(x);
  const T near_zero = mad(POLYNOMIAL(SINH, x * x), x * x * fabs(x), fabs(x));
  return copysign(fabs(x) < 1 ? near_zero : rising - 0.25f / rising, x);
}

BUILTIN T tanh(T x) {
  const T grown = shifted_expm1(2 * min(fabs(x), (T)20), 0);
  return copysign(grown / (grown + 2), x);
}
