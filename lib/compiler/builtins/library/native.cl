// The float functions that may be less accurate. Most gain too little by that to be.

#define SAME_AS(prefix, name)                                                                      \
  BUILTIN float prefix##name(float x) { return name(x); }
#define BOTH_SAME_AS(name) SAME_AS(half_, name) SAME_AS(native_, name)

BOTH_SAME_AS(exp)
BOTH_SAME_AS(exp2)
BOTH_SAME_AS(exp10)
BOTH_SAME_AS(log)
BOTH_SAME_AS(log2)
BOTH_SAME_AS(log10)
BOTH_SAME_AS(rsqrt)
BOTH_SAME_AS(tan)
SAME_AS(half_, sin)
SAME_AS(half_, cos)

#define BITS 32
#define T float
#define PICK(for_float, for_double) for_float

INSTRUCTION(rcp14, float);

BUILTIN float native_recip(float x) {
  if (!cpudev_has_avx512()) {
    return 1 / x;
  }
  const float estimate = rcp14(x);
  const float refined = mad(mad(-x, estimate, 1.0f), estimate, estimate);
  return isnan(refined) ? estimate : refined;
}

BUILTIN float native_divide(float x, float y) {
  if (!cpudev_has_avx512()) {
    return x / y;
  }
  float quotient = x * native_recip(y);
  // The reciprocal may be out of range where the quotient is not.
  if (RARELY(bits_of(fabs(y)) - bits_of(FLT_MIN) >= bits_of(0x1p125f) - bits_of(FLT_MIN))) {
    quotient = x / y;
  }
  return quotient;
}

BUILTIN float half_divide(float x, float y) { return x / y; }
BUILTIN float half_recip(float x) { return native_recip(x); }
BUILTIN float native_powr(float x, float y) { return exp2(y * log2(x)); }
BUILTIN float half_powr(float x, float y) { return native_powr(x, y); }

BUILTIN float native_sqrt(float x) {
  if (!cpudev_has_avx512()) {
    return sqrt(x);
  }
  const float estimate = rsqrt14(x);
  const float root = x * estimate;
  const float refined = mad(root / 2, shortfall_of(estimate, x), root);
  return (x == 0) | (x == INFINITY) ? x : refined;
}

BUILTIN float half_sqrt(float x) { return native_sqrt(x); }

// The same angle, from -pi to pi. The parts of 1 / (2 pi) have 29 bits, so their products with a
// float are exact and whole turns can be dropped from each. The last product is small enough to round.
HELPER float less_whole_turns(float x) {
  const double parts[] = {0x1.45f306dp-3, 0x1.9391054p-32, 0x1.4fe13abp-61, 0x1.d1f534dp-90};
  double turns = x * 0x1.b81b6c52b3279p-119;
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    turns += x * parts[i] - rint(x * parts[i]);
  }
  return (turns - rint(turns)) * (2 * M_PI);
}

// Brings an angle into the range in which sin_less_half_turns() has enough digits of pi.
HELPER float moderate_angle(float x) {
  if (RARELY(fabs(x) > (cpudev_has_fma() ? 0x1p17f : 0x1p12f))) {
    x = less_whole_turns(x);
  }
  return x;
}

// sin(x - pi half_turns), negated if the lowest bit of `parity` is set. Without FMA, the first part
// of pi is short enough for an exact product.
HELPER float sin_less_half_turns(float x, float half_turns, uint parity) {
  const float pi_high = cpudev_has_fma() ? 0x1.921fb4p+1f : 0x1.92p+1f;
  const float pi_low = cpudev_has_fma() ? 0x1.4442d2p-23f : 0x1.fb5444p-11f;
  const float rest = mad(half_turns, -pi_low, mad(half_turns, -pi_high, x));
  const float sine = mad(POLYNOMIAL(NATIVE_SIN, rest * rest), rest * rest * rest, rest);
  return from_bits(bits_of(sine) ^ parity << 31);
}

BUILTIN float native_sin(float x) {
  x = moderate_angle(x);
  const float carried = mad(x, M_1_PI_F, 0x1.8p23f);
  return sin_less_half_turns(x, carried - 0x1.8p23f, bits_of(carried));
}

BUILTIN float native_cos(float x) {
  x = moderate_angle(x);
  const float carried = mad(x, M_1_PI_F, 0.5f) + 0x1.8p23f;
  return sin_less_half_turns(x, carried - 0x1.8p23f - 0.5f, bits_of(carried));
}

// All that these could save is the test for a sum of squares that is out of range.
#define DEFINE_FAST_LENGTHS(V)                                                                     \
  BUILTIN float fast_length(V v) { return length(v); }                                             \
  BUILTIN float fast_distance(V a, V b) { return distance(a, b); }                                 \
  BUILTIN V fast_normalize(V v) { return normalize(v); }

DEFINE_FAST_LENGTHS(float)
DEFINE_FAST_LENGTHS(float2)
DEFINE_FAST_LENGTHS(float3)
DEFINE_FAST_LENGTHS(float4)

#undef BITS
#undef T
#undef PICK
