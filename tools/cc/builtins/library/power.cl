// Powers. The logarithm needs more than T's precision, since the exponent magnifies its error.

#if BITS == 32

// The edge cases that powr() has are those of exp2(y log2(x)).
HELPER float powr_in_double(float x, double y) { return exp2(y * log2((double)x)); }

BUILTIN float powr(float x, float y) {
  if (!cpudev_has_fma()) {
    return powr_in_double(x, y);
  }
  // log2(1 + f) = k atanh(s), with s and k each in two parts.
  const float k = 0x1.715476p+1f, k_low = 0x1.4ae0cp-25f;
  float exponent;
  const float f = split(x, &exponent);
  const float reciprocal = 1 / (2 + f);
  const float s = f * reciprocal;
  const float s_low = fma(-s, f, fma(s, -2.0f, f)) * reciprocal;
  const float z = s * s;
  const float tail = fma(s_low, fma(z, k, k), s * fma(POLYNOMIAL(POW, z), z, k_low));
  const float logarithm = exponent + fma(k, s, tail);
  const float logarithm_low = fma(k, s, exponent - logarithm) + tail;

  const float product = y * logarithm;
  const float confined = confine(product, LEAST_EXPONENT, GREATEST_EXPONENT);
  const float carried = confined + CARRIER;
  const float rest = fma(y, logarithm_low, fma(y, logarithm, CARRIER - carried));
  return scale(small_exp2(islessgreater(product, confined) ? 0 : rest), carried);
}

BUILTIN float pow(float x, float y) {
  float result = powr(fabs(x), y);
  if (RARELY(signbit(x) | isnan(result))) {
    const bool whole = trunc(y) == y;
    const bool odd = whole & (trunc(y / 2) != y / 2);
    result = (y == 0) | (x == 1) | ((x == -1) & isinf(y)) ? 1 : result;
    result = odd ? copysign(result, x) : result;
    result = (x < 0) & isfinite(x) & !whole ? NAN : result;
  }
  return result;
}

BUILTIN float pown(float x, int n) {
  float magnitude = powr(fabs(x), (float)n);
  if (RARELY(abs(n) > 1 << 24)) {
    magnitude = powr_in_double(fabs(x), n);
  }
  return n == 0 ? 1 : n & 1 ? copysign(magnitude, x) : magnitude;
}

HELPER float unsigned_root(float x, int n) { return powr_in_double(x, 1.0 / n); }

#else

CONST double SLEEF(pow, u10)(double, double);
CONST double libm_pow(double, double) __asm("pow");

static OUTLINED double cpudev_huge_pow(double x, double y) { return libm_pow(x, y); }

BUILTIN double pow(double x, double y) {
  double result = SLEEF(pow, u10)(x, y);
  // SLEEF overflows early.
  if (RARELY(isinf(result))) {
    result = cpudev_huge_pow(x, y);
  }
  return result;
}

BUILTIN double pown(double x, int n) { return pow(x, (double)n); }

BUILTIN double powr(double x, double y) {
  const bool undefined = (x < 0) | isunordered(x, y) | ((y == 0) & ((x == 0) | isinf(x))) |
                         ((x == 1) & isinf(y));
  return undefined ? NAN : pow(fabs(x), y);
}

HELPER double unsigned_root(double x, int n) {
  const double y = 1.0 / n;
  const double y_low = fma(-y, (double)n, 1.0) * y;
  return pow(x, y) * ((x > 0) & isfinite(x) ? mad(y_low, log(x), 1.0) : 1);
}

#endif

BUILTIN T rootn(T x, int n) {
  const T magnitude = unsigned_root(fabs(x), n);
  return n & 1 ? copysign(magnitude, x) : (n == 0) | (x < 0) ? NAN : magnitude;
}
