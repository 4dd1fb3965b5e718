// Exact remainders.

CONST T PASTE(libm_fmod, BITS)(T, T) __asm(PICK("fmodf", "fmod"));

// Not static, as the vector overloads call it from outside the library.
OUTLINED T PASTE(cpudev_long_fmod, BITS)(T x, T y) { return PASTE(libm_fmod, BITS)(x, y); }

// Of numbers that are not negative.
HELPER T unsigned_fmod(T x, T y) {
  if (!cpudev_has_fma()) {
    return x < y ? x : PASTE(cpudev_long_fmod, BITS)(x, y);
  }
  // A rounded quotient may be one too many, but never too few.
  const T quotient = trunc(x / y);
  const T rest = fma(-quotient, y, x);
  T result = rest < 0 ? rest + y : rest;
  if (RARELY(!(quotient < 1 / EPSILON) | isnan(rest))) {
    result = PASTE(cpudev_long_fmod, BITS)(x, y);
  }
  return result;
}

BUILTIN T fmod(T x, T y) { return copysign(unsigned_fmod(fabs(x), fabs(y)), x); }

// The remainder nearest to zero, and a quotient that is right modulo `period`, a power of two.
HELPER T nearest_remainder(T x, T y, T period, int *quotient) {
  const T divisor = fabs(y);
  const T guess = rint(fabs(x) / divisor);
  T result = mad(-guess, divisor, fabs(x));
  *quotient = bits_of(guess + 1 / EPSILON);
  // Only the right guess leaves less than half the divisor. Ties go the long way.
  if (!cpudev_has_fma() || RARELY(!((2 * fabs(result) < divisor) & (guess < 1 / EPSILON)))) {
    const T within_period = unsigned_fmod(fabs(x), period * divisor);
    const T rest = unsigned_fmod(within_period, divisor);
    const int below = isnan(rest) ? 0 : bits_of((within_period - rest) / divisor + ROUNDER) & 0xff;
    const bool up = (rest > divisor - rest) | ((rest == divisor - rest) & below);
    *quotient = below + up;
    result = up ? rest - divisor : rest;
  }
  return from_bits(bits_of(result) ^ (bits_of(x) & SIGN_BIT));
}

BUILTIN T remainder(T x, T y) {
  int quotient;
  return nearest_remainder(x, y, (T)2, &quotient);
}

BUILTIN T remquo(T x, T y, int *quotient) {
  int magnitude;
  const T rest = nearest_remainder(x, y, (T)128, &magnitude);
  *quotient = signbit(x) != signbit(y) ? -(magnitude & 127) : magnitude & 127;
  return rest;
}
