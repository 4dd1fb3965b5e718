// The error and gamma functions.

BUILTIN T erf(T x) {
  const T a = min(fabs(x), (T)PICK(4, 6));
  return copysign(shifted_expm1(a * POLYNOMIAL(ERF, a), 0), x);
}

BUILTIN T erfc(T x) {
  const T a = min(fabs(x), PICK(10.25f, 27.4));
  const T t = a / (a + 3);
  const T factor = mad(POLYNOMIAL(ERFC, t - 0.5f), t, (T)1) / mad(a, (T)2, (T)1);

  // exp(-a^2) would magnify the rounding of the square. That of the high half of a is exact.
  const T high = from_bits(bits_of(a) & (U)-1 << PICK(12, 27));
  const T carried = mad(a * a, (T)-M_LOG2E, ROUNDER);
  const T rest = mad(high - a, high + a, less_ln2(-high * high, carried - ROUNDER));
  const T result = scale(small_exp(rest) * factor, carried);
  return x < 0 ? 2 - result : result;
}

#if BITS == 64

CONST double SLEEF(tgamma, u10)(double);
CONST double SLEEF(lgamma, u10)(double);
CONST double libm_tgamma(double) __asm("tgamma");

static OUTLINED double cpudev_tiny_tgamma(double x) { return libm_tgamma(x); }

// Below this, SLEEF's second parts of numbers are subnormal, and may be flushed.
#define TINY_GAMMA_ARGUMENT 0x1p-900

BUILTIN double tgamma(double x) {
  double result = SLEEF(tgamma, u10)(x);
  // SLEEF underflows early, and loses the sign.
  if (RARELY((x < -160) | (fabs(x) < TINY_GAMMA_ARGUMENT))) {
    result = cpudev_tiny_tgamma(x);
  }
  return result;
}

BUILTIN double lgamma(double x) {
  double result = SLEEF(lgamma, u10)(x);
  if (RARELY(fabs(x) < TINY_GAMMA_ARGUMENT)) {
    result = -log(fabs(x));
  }
  return result;
}

#else

// From 3 to 53, and only precise enough for floats.
HELPER double stirling_gamma(double x) {
  const double coefficients[] = {GAMMA_64};
  const double series = horner(1 / x, coefficients, sizeof coefficients / sizeof(double));
  return exp(mad(x - 0.5, log(x), -x)) * series;
}

BUILTIN float tgamma(float x) {
  const double a = min(fabs(x), 50.0f);
  // a! is above / below, and gamma(-a) = pi / (sin(-pi a) a!).
  const double above = stirling_gamma(a + 3), below = (a + 1) * (a + 2);
  const double sine = sinpi((double)x);
  const double result = (x < 0 ? M_PI * below : above) /
                        (x < 0 ? sine * above : copysign(a, (double)x) * below);
  return (x < 0) & (sine == 0) ? NAN : result;
}

// SLEEF's float form fails near the ends of the range.
BUILTIN float lgamma(float x) { return Sleef_lgammad1_u10purec(x); }

#endif

BUILTIN T lgamma_r(T x, int *sign_of_gamma) {
  const T below = floor(x);
  *sign_of_gamma = x > 0 ? 1 : !(below < x) ? 0 : floor(below / 2) == below / 2 ? 1 : -1;
  return lgamma(x);
}
