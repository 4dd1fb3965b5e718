// Powers and cube roots. A power's logarithm needs more than T's precision, since the exponent
// magnifies its error.

// log2(x), as the sum of the result and `low`. It needs FMA.
HELPER T precise_log2(T x, T *low) {
  // log2(1 + f) = k atanh(s), with s and k each in two parts.
  const T k = PICK(0x1.715476p+1f, 0x1.71547652b82fep+1), k_low = PICK(0x1.4ae0cp-25f, 0x1.777d0ffda0d24p-55);
  T exponent;
  const T f = split(x, &exponent);
  const T reciprocal = 1 / (2 + f);
  const T s = f * reciprocal;
  const T s_low = fma(-s, f, fma(s, (T)-2, f)) * reciprocal;
  const T z = s * s;
#if BITS == 32
  const T factor = k;
  const T tail = fma(s_low, fma(z, k, k), s * fma(POLYNOMIAL(POW, z), z, k_low));
#else
  // Exponents reach further here, so the factor of s is in two parts up to its square term.
  const T third = 0x1.ec709dc3a03fdp-1, third_low = 0x1.d27f05548af0cp-55;
  const T factor = fma(third, z, k);
  const T lost = fma(third, z, k - factor) + fma(third, fma(s, s, -z), k_low);
  const T factor_low = fma(fma(POLYNOMIAL(POW, z), z, third_low), z, lost);
  const T tail = fma(s, factor_low, s_low * fma(z, fma(z, k, k), k));
#endif
  const T high = exponent + fma(factor, s, tail);
  *low = fma(factor, s, exponent - high) + tail;
  return high;
}

// The edge cases of powr() are those of exp2(y log2(x)).
#if BITS == 32

HELPER float powr_in_double(float x, double y) { return exp2(y * log2((double)x)); }
HELPER float unfused_powr(float x, float y) { return powr_in_double(x, y); }

#else

CONST double libm_pow(double, double) __asm("pow");

static OUTLINED double cpudev_unfused_pow(double x, double y) { return libm_pow(x, y); }

HELPER double unfused_powr(double x, double y) {
  const bool undefined =
      (x < 0) | isunordered(x, y) | ((y == 0) & ((x == 0) | isinf(x))) | ((x == 1) & isinf(y));
  // libm misreads a subnormal while those count as zero.
  return undefined ? NAN : cpudev_unfused_pow(x > 0 ? x : 0, y);
}

#endif

BUILTIN T powr(T x, T y) {
  if (!cpudev_has_fma()) {
    return unfused_powr(x, y);
  }
  T low;
  const T high = precise_log2(x, &low);
  const T product = y * high;
  const T carried = product + ROUNDER;
  const T rest = fma(y, low, fma(y, high, ROUNDER - carried));
  const bool overflows = cpudev_has_avx512() && product > GREATEST_EXPONENT;
  return scale(small_exp2(overflows ? 0 : rest), carried);
}

BUILTIN T pow(T x, T y) {
  T result = powr(fabs(x), y);
  if (RARELY(signbit(x) | isnan(result))) {
    const bool whole = trunc(y) == y;
    const bool odd = whole & (trunc(y / 2) != y / 2);
    result = (y == 0) | (x == 1) | ((x == -1) & isinf(y)) ? 1 : result;
    result = odd ? copysign(result, x) : result;
    result = (x < 0) & isfinite(x) & !whole ? NAN : result;
  }
  return result;
}

BUILTIN T pown(T x, int n) {
  T magnitude = powr(fabs(x), (T)n);
#if BITS == 32
  if (RARELY(abs(n) > 1 << 24)) {
    magnitude = powr_in_double(fabs(x), n);
  }
#endif
  return n == 0 ? 1 : n & 1 ? copysign(magnitude, x) : magnitude;
}

BUILTIN T rootn(T x, int n) {
  const T a = fabs(x);
  const double y = 1.0 / n;
#if BITS == 32
  const T magnitude = powr_in_double(a, y);
#else
  const T y_low = fma(-y, (T)n, 1.0) * y;
  const T magnitude = powr(a, y) * ((a > 0) & isfinite(a) ? mad(y_low, log(a), 1.0) : 1);
#endif
  return n & 1 ? copysign(magnitude, x) : (n == 0) | (x < 0) ? NAN : magnitude;
}

BUILTIN T cbrt(T x) {
  T exponent;
  const T f = split(fabs(x), &exponent);
  const T carried = mad(exponent, (T)1 / 3, ROUNDER);
  // What is left of the exponent is -1, 0 or 1, where the parabolas are 2^left and 2^(-left / 3).
  const T left = mad(carried - ROUNDER, (T)-3, exponent);
  const T cube = (1 + f) * mad(mad(left, (T)0.25, (T)0.75), left, (T)1);
  T inverse = POLYNOMIAL(CBRT, f) * mad(mad(left, (T)0.026810787, (T)-0.233110261), left, (T)1);
  if (BITS == 64) {
    const T e = mad(-cube * inverse, inverse * inverse, (T)1);
    inverse = mad(inverse * e, mad(e, (T)2 / 9, (T)1 / 3), inverse);
  }
  const T square = inverse * inverse;
  const T root = cube * square;
  const T refined = mad(mad(-root * root, root, cube), square * ((T)1 / 3), root);
  return isfinite(exponent) ? copysign(scale(refined, carried), x) : x;
}
