// Functions of a few instructions: signs, comparisons, rounding and the common functions.

HELPER U bits_of(T x) { return __builtin_astype(x, U); }
HELPER T from_bits(U bits) { return __builtin_astype(bits, T); }

BUILTIN T fabs(T x) { return __builtin_elementwise_abs(x); }
BUILTIN T copysign(T x, T y) { return __builtin_elementwise_copysign(x, y); }
BUILTIN T fma(T x, T y, T z) { return __builtin_elementwise_fma(x, y, z); }
BUILTIN T nan(U code) { return from_bits(bits_of((T)INFINITY) | bits_of(LEAST_NORMAL) >> 1 | code); }

// Fused only where that is fast.
BUILTIN T mad(T x, T y, T z) {
#pragma OPENCL FP_CONTRACT ON
  return x * y + z;
}

HELPER T horner(T x, const T *coefficients, int count) {
  T sum = coefficients[count - 1];
#pragma unroll
  for (int i = count - 2; i >= 0; --i) {
    sum = mad(sum, x, coefficients[i]);
  }
  return sum;
}

BUILTIN int isequal(T x, T y) { return x == y; }
BUILTIN int isnotequal(T x, T y) { return x != y; }
BUILTIN int isgreater(T x, T y) { return x > y; }
BUILTIN int isgreaterequal(T x, T y) { return x >= y; }
BUILTIN int isless(T x, T y) { return x < y; }
BUILTIN int islessequal(T x, T y) { return x <= y; }
BUILTIN int islessgreater(T x, T y) { return __builtin_islessgreater(x, y); }
BUILTIN int isunordered(T x, T y) { return __builtin_isunordered(x, y); }
BUILTIN int isordered(T x, T y) { return !isunordered(x, y); }
BUILTIN int isnan(T x) { return x != x; }
BUILTIN int isinf(T x) { return fabs(x) == INFINITY; }
BUILTIN int isfinite(T x) { return fabs(x) < INFINITY; }
BUILTIN int isnormal(T x) { return isfinite(x) & (fabs(x) >= LEAST_NORMAL); }
BUILTIN int signbit(T x) { return bits_of(x) >> (BITS - 1); }

// These two give x if either is a NaN, as x86's instructions do.
BUILTIN T min(T x, T y) { return y < x ? y : x; }
BUILTIN T max(T x, T y) { return y > x ? y : x; }
BUILTIN T fmin(T x, T y) { return __builtin_elementwise_min(x, y); }
BUILTIN T fmax(T x, T y) { return __builtin_elementwise_max(x, y); }
BUILTIN T minmag(T x, T y) { return fabs(x) < fabs(y) ? x : fabs(y) < fabs(x) ? y : fmin(x, y); }
BUILTIN T maxmag(T x, T y) { return fabs(x) > fabs(y) ? x : fabs(y) > fabs(x) ? y : fmax(x, y); }
BUILTIN T fdim(T x, T y) { return x <= y ? 0 : x - y; }

// Turns a NaN into `low`, where confine() keeps it.
BUILTIN T clamp(T x, T low, T high) { return min(high, max(low, x)); }
HELPER T confine(T x, T low, T high) { return min(max(x, low), high); }

BUILTIN T degrees(T x) { return x * (T)57.295779513082320877; }
BUILTIN T radians(T x) { return x * (T)0.017453292519943295769; }
BUILTIN T mix(T x, T y, T a) { return mad(y - x, a, x); }
BUILTIN T step(T edge, T x) { return x < edge ? 0 : 1; }
BUILTIN T sign(T x) { return isnan(x) ? 0 : copysign(x == 0 ? (T)0 : (T)1, x); }

BUILTIN T smoothstep(T low, T high, T x) {
  const T t = clamp((x - low) / (high - low), (T)0, (T)1);
  return t * t * mad(t, (T)-2, (T)3);
}

// Without SSE4.1, the intrinsics would be a call to libm in each lane.
BUILTIN T rint(T x) {
  if (cpudev_has_rounding()) {
    return __builtin_elementwise_rint(x);
  }
  const T whole_from = 1 / EPSILON;
  return fabs(x) < whole_from ? copysign(fabs(x) + whole_from - whole_from, x) : x;
}

BUILTIN T floor(T x) {
  return cpudev_has_rounding() ? __builtin_elementwise_floor(x) : rint(x) - (rint(x) > x ? 1 : (T)0);
}

BUILTIN T ceil(T x) { return cpudev_has_rounding() ? __builtin_elementwise_ceil(x) : -floor(-x); }

BUILTIN T trunc(T x) {
  return cpudev_has_rounding() ? __builtin_elementwise_trunc(x) : copysign(floor(fabs(x)), x);
}

// A whole half would carry the number just below a half up to 1.
BUILTIN T round(T x) { return trunc(x + copysign(0.5f - EPSILON / 4, x)); }

BUILTIN T fract(T x, T *whole) {
  *whole = floor(x);
  const T part = min(x - floor(x), 1 - EPSILON / 2);
  return (x == 0) | isinf(x) ? copysign((T)0, x) : part;
}

BUILTIN T modf(T x, T *whole) {
  *whole = trunc(x);
  return copysign(isinf(x) ? 0 : x - trunc(x), x);
}

BUILTIN T nextafter(T x, T y) {
  const T moved = from_bits(bits_of(x) + ((x < y) == (x > 0) ? 1 : (U)-1));
  const T next = x == 0 ? copysign(from_bits((U)1), y) : moved;
  return isunordered(x, y) ? x + y : x == y ? y : next;
}
