// Taking a number apart into a fraction and a power of two, and putting it together.

INSTRUCTION(getexp, T);

// For the exponents of normal numbers.
HELPER T PASTE(power_of_two, BITS)(int n) { return from_bits((U)(n + BIAS) << FRACTION_BITS); }
#define POWER_OF_TWO PASTE(power_of_two, BITS)

// The exponent field, as a signed number. Without AVX-512, only an int converts quickly.
HELPER T exponent_field(U bits) {
  return (int)(bits >> (BITS - 32)) >> (FRACTION_BITS - (BITS - 32));
}

BUILTIN T frexp(T x, int *exponent) {
  const bool subnormal = fabs(x) < LEAST_NORMAL;
  const U bits = bits_of(x * (subnormal ? 1 / EPSILON : 1));
  const U field = bits & bits_of((T)INFINITY);
  const bool ordinary = isfinite(x) & (x != 0);
  const int biased = (int)(field >> FRACTION_BITS) - (subnormal ? FRACTION_BITS : 0);
  *exponent = ordinary ? biased - (BIAS - 1) : 0;
  return ordinary ? from_bits((bits ^ field) | bits_of((T)0.5)) : x;
}

BUILTIN T ldexp(T x, int n) {
  T result = x * POWER_OF_TWO(clamp(n, 1 - BIAS, BIAS));
  if (RARELY(abs(n) >= BIAS)) {
    int exponent;
    const T fraction = frexp(x, &exponent);
    // Only the second product can round.
    const int total = clamp(add_sat(exponent, n), -3 * BIAS / 2, 3 * BIAS / 2);
    result = fraction * POWER_OF_TWO(total >> 1) * POWER_OF_TWO(total - (total >> 1));
  }
  return result;
}

BUILTIN int ilogb(T x) {
  int exponent;
  frexp(x, &exponent);
  return x == 0 ? FP_ILOGB0 : isnan(x) ? FP_ILOGBNAN : isinf(x) ? INT_MAX : exponent - 1;
}

BUILTIN T logb(T x) {
  if (cpudev_has_avx512()) {
    return getexp(x);
  }
  T result = exponent_field(bits_of(fabs(x))) - BIAS;
  if (RARELY(!isnormal(x))) {
    const T of_subnormal = exponent_field(bits_of(fabs(x) / EPSILON)) - (BIAS + FRACTION_BITS);
    result = x == 0 ? -INFINITY : isfinite(x) ? of_subnormal : fabs(x);
  }
  return result;
}
