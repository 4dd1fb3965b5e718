// Logarithms and inverse hyperbolic functions.

INSTRUCTION(getmant, T);

// Splits the bits of a normal number so that it is fraction 2^exponent.
HELPER T split_normal(T x, T *exponent) {
  const U least = bits_of((T)M_SQRT1_2);
  const U offset = bits_of(x) - least;
  *exponent = exponent_field(offset);
  return from_bits((offset & (((U)1 << FRACTION_BITS) - 1)) + least);
}

// Gives f and the exponent such that x = (1 + f) 2^exponent, with 1 + f within a factor of sqrt(2)
// of 1. Where the logarithm is infinite or a NaN, so is the one or the other.
HELPER T split(T x, T *exponent) {
  if (cpudev_has_avx512()) {
    const T fraction = getmant(x);
    const bool high = fraction > (T)M_SQRT2;
    *exponent = high ? getexp(x) + 1 : getexp(x);
    return (high ? fraction / 2 : fraction) - 1;
  }
  T fraction = split_normal(x, exponent);
  if (RARELY(bits_of(x) - bits_of(LEAST_NORMAL) >= bits_of((T)INFINITY) - bits_of(LEAST_NORMAL))) {
    fraction = split_normal(x / EPSILON, exponent);
    const T edge = x == 0 ? -INFINITY : x == INFINITY ? INFINITY : NAN;
    *exponent = (x > 0) & (x < 1) ? *exponent - FRACTION_BITS : edge;
  }
  return fraction - 1;
}

// log(1 + f) - f + addend, for an f from split().
HELPER T log1p_tail(T f, T addend) {
#if BITS == 32
  return mad(POLYNOMIAL(LOG, f), f * f, addend);
#else
  // log(1 + f) = 2 atanh(s), and 2 s = f - s f.
  const T s = f / (2 + f);
  return mad(s, mad(POLYNOMIAL(LOG, s * s), s * s, -f), addend);
#endif
}

BUILTIN T log(T x) {
  T exponent;
  const T f = split(x, &exponent);
  return mad(exponent, (T)M_LN2, log1p_tail(f, f));
}

BUILTIN T log2(T x) {
  T exponent;
  const T f = split(x, &exponent);
  return mad(log1p_tail(f, f), (T)M_LOG2E, exponent);
}

BUILTIN T log10(T x) {
  T exponent;
  const T f = split(x, &exponent);
  return mad(exponent, LOG10_2_HIGH, mad(log1p_tail(f, f), (T)M_LOG10E, exponent * LOG10_2_LOW));
}

BUILTIN T log1p(T x) {
  const T sum = 1 + x;
  T exponent;
  const T split_f = split(sum, &exponent);
  const T f = (exponent == 0) & (sum > 0) ? x : split_f;
  const T lost = (x - (sum - 1)) / sum;
  const T correction = (exponent != 0) & isfinite(exponent) ? mad(exponent, LN2_LOW, lost) : 0;
  const T result = mad(exponent, LN2_HIGH, f) + log1p_tail(f, correction);
  return x == 0 ? x : result;
}

// From here on both are log(2 x), and soon the square would overflow.
#define HYPERBOLA_IS_STRAIGHT (T)0x1p60f

BUILTIN T asinh(T x) {
  const T a = fabs(x);
  const bool far = a > HYPERBOLA_IS_STRAIGHT;
  const T excess = a * a / (1 + sqrt(mad(a, a, (T)1)));
  return copysign(log1p(far ? a : a + excess) + (far ? (T)M_LN2 : 0), x);
}

BUILTIN T acosh(T x) {
  const T t = x < 1 ? NAN : x - 1;
  const bool far = x > HYPERBOLA_IS_STRAIGHT;
  return log1p(far ? x : t + sqrt(mad(t, t, 2 * t))) + (far ? (T)M_LN2 : 0);
}

BUILTIN T atanh(T x) { return copysign(log1p(2 * fabs(x) / (1 - fabs(x))) / 2, x); }
