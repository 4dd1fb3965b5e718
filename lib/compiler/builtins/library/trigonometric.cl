// Sines, cosines and tangents: a whole number of quarter turns, and polynomials of the rest.

CONST T SLEEF(sin, u10)(T);
CONST T SLEEF(cos, u10)(T);
CONST T SLEEF(tan, u10)(T);

// Beyond this, less_quarter_turns() has too few digits of pi.
#define LARGE_ANGLE PICK(0x1p17f, 0x1p23)

// Every part of pi / 2 is positive, so that -0 stays -0. Without FMA, all but the last are short
// enough for exact products.
HELPER T less_quarter_turns(T x, T turns) {
  if (cpudev_has_fma()) {
    x = fma(turns, -PICK(0x1.921fb4p+0f, 0x1.921fb54442d18p+0), x);
    x = fma(turns, -PICK(0x1.4442dp-24f, 0x1.1a62633145c06p-54), x);
    return fma(turns, -PICK(0x1.84698ap-48f, 0x1.c1cd129024e09p-107), x);
  }
#if BITS == 32
  return x - turns * 0x1.921fb544p+0 - turns * 0x1.0b4611a626331p-34;
#else
  return x - turns * 0x1.921fb54p+0 - turns * 0x1.10b46118p-30 - turns * 0x1.313198ap-61 -
         turns * 0x1.701b839a25204p-92;
#endif
}

// Only the low two bits of the quadrant mean anything.
HELPER T reduce_angle(T x, U *quadrant) {
  const T carried = mad(x, (T)M_2_PI, ROUNDER);
  *quadrant = bits_of(carried);
  return less_quarter_turns(x, carried - ROUNDER);
}

// The same for the angle pi x, where all but the final product is exact.
HELPER T reduce_half_turns(T x, U *quadrant) {
  const T within_turn = mad(rint(x / 2), (T)-2, x);
  const T carried = mad(within_turn, (T)2, ROUNDER);
  *quadrant = bits_of(carried);
  return mad(carried - ROUNDER, (T)-0.5, within_turn) * (T)M_PI;
}

// Adding zero makes the factor +0 at zero, and so keeps the sign of x.
HELPER T small_sin(T x) { return mad(mad(POLYNOMIAL(SIN, x * x), x * x, (T)0), x, x); }
HELPER T small_cos(T x) { return mad(POLYNOMIAL(COS, x * x), x * x, (T)1); }

HELPER T sin_in_quadrant(T rest, U quadrant) {
  const T sine = small_sin(rest), cosine = small_cos(rest);
  return from_bits(bits_of(quadrant & 1 ? cosine : sine) ^ (quadrant << (BITS - 2) & SIGN_BIT));
}

BUILTIN T sin(T x) {
  U quadrant;
  const T rest = reduce_angle(x, &quadrant);
  T result = sin_in_quadrant(rest, quadrant);
  if (RARELY(fabs(x) > LARGE_ANGLE)) {
    result = SLEEF(sin, u10)(x);
  }
  return result;
}

BUILTIN T cos(T x) {
  U quadrant;
  const T rest = reduce_angle(x, &quadrant);
  T result = sin_in_quadrant(rest, quadrant + 1);
  if (RARELY(fabs(x) > LARGE_ANGLE)) {
    result = SLEEF(cos, u10)(x);
  }
  return result;
}

BUILTIN T sincos(T x, T *cosine) {
  U quadrant;
  const T rest = reduce_angle(x, &quadrant);
  T sine = sin_in_quadrant(rest, quadrant), other = sin_in_quadrant(rest, quadrant + 1);
  if (RARELY(fabs(x) > LARGE_ANGLE)) {
    sine = SLEEF(sin, u10)(x);
    other = SLEEF(cos, u10)(x);
  }
  *cosine = other;
  return sine;
}

BUILTIN T tan(T x) {
  U quadrant;
  const T rest = reduce_angle(x, &quadrant);
  const T sine = small_sin(rest), cosine = small_cos(rest);
  T result = (quadrant & 1 ? -cosine : sine) / (quadrant & 1 ? sine : cosine);
  if (RARELY(fabs(x) > LARGE_ANGLE)) {
    result = SLEEF(tan, u10)(x);
  }
  return result;
}

BUILTIN T sinpi(T x) {
  U quadrant;
  const T rest = reduce_half_turns(x, &quadrant);
  const T result = sin_in_quadrant(rest, quadrant);
  return result == 0 ? copysign((T)0, x) : result;
}

// Adding zero turns -0 into +0.
BUILTIN T cospi(T x) {
  U quadrant;
  const T rest = reduce_half_turns(x, &quadrant);
  return sin_in_quadrant(rest, quadrant + 1) + 0;
}

BUILTIN T tanpi(T x) { return sinpi(x) / cospi(x); }
