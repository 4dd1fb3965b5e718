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
  return cpudev_has_avx512() ? x * native_recip(y) : x / y;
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

// sin(x - pi half_turns), negated if the lowest bit of `parity` is set.
HELPER float sin_less_half_turns(float x, float half_turns, uint parity) {
  const float rest = mad(half_turns, -0x1.fb5444p-11f, mad(half_turns, -0x1.92p+1f, x));
  const float sine = mad(POLYNOMIAL(NATIVE_SIN, rest * rest), rest * rest * rest, rest);
  return from_bits(bits_of(sine) ^ parity << 31);
}

BUILTIN float native_sin(float x) {
  const float carried = mad(x, M_1_PI_F, 0x1.8p23f);
  return sin_less_half_turns(x, carried - 0x1.8p23f, bits_of(carried));
}

BUILTIN float native_cos(float x) {
  const float carried = mad(x, M_1_PI_F, 0.5f) + 0x1.8p23f;
  return sin_less_half_turns(x, carried - 0x1.8p23f - 0.5f, bits_of(carried));
}

#define DEFINE_FAST_LENGTHS(V)                                                                     \
  BUILTIN float fast_length(V v) { return native_sqrt(dot(v, v)); }                                \
  BUILTIN float fast_distance(V a, V b) { return fast_length(a - b); }                             \
  BUILTIN V fast_normalize(V v) { return v * rsqrt(max(dot(v, v), FLT_MIN)); }

DEFINE_FAST_LENGTHS(float)
DEFINE_FAST_LENGTHS(float2)
DEFINE_FAST_LENGTHS(float3)
DEFINE_FAST_LENGTHS(float4)

#undef BITS
#undef T
#undef PICK
