// The integer functions of T, which has BITS bits. U is its unsigned form, and WIDE has twice the
// bits, if there is such a type.

#define IS_SIGNED ((T)-1 < (T)0)
#define GREATEST ((T)((U)-1 >> IS_SIGNED))
#define LEAST ((T)~GREATEST)

BUILTIN T min(T x, T y) { return y < x ? y : x; }
BUILTIN T max(T x, T y) { return x < y ? y : x; }
BUILTIN T clamp(T x, T low, T high) { return min(max(x, low), high); }
BUILTIN U abs(T x) { return x < 0 ? -(U)x : (U)x; }
BUILTIN U abs_diff(T x, T y) { return (U)max(x, y) - (U)min(x, y); }
BUILTIN T hadd(T x, T y) { return (x & y) + (T)((T)(x ^ y) >> 1); }
BUILTIN T rhadd(T x, T y) { return (x | y) - (T)((T)(x ^ y) >> 1); }
BUILTIN T clz(T x) { return __builtin_clzg((U)x, BITS); }
BUILTIN T ctz(T x) { return __builtin_ctzg((U)x, BITS); }
BUILTIN T popcount(T x) { return __builtin_popcountg((U)x); }
BUILTIN T rotate(T x, T count) { return PASTE(__builtin_rotateleft, BITS)(x, count); }

// LLVM knows these two patterns as single instructions.
BUILTIN T add_sat(T x, T y) {
  T sum;
  const bool overflows = __builtin_add_overflow(x, y, &sum);
  const T limit = x < 0 ? LEAST : GREATEST;
  return overflows ? limit : sum;
}

BUILTIN T sub_sat(T x, T y) {
  T difference;
  const bool overflows = __builtin_sub_overflow(x, y, &difference);
  const T limit = IS_SIGNED && x >= 0 ? GREATEST : LEAST;
  return overflows ? limit : difference;
}

#ifdef WIDE

BUILTIN T mul_hi(T x, T y) { return ((WIDE)x * (WIDE)y) >> BITS; }
BUILTIN WIDE upsample(T high, U low) { return (WIDE)high << BITS | low; }

BUILTIN T mad_sat(T x, T y, T z) {
  if (BITS == 32 && !IS_SIGNED) {
    return mul_hi(x, y) != 0 ? GREATEST : add_sat((T)((U)x * (U)y), z);
  }
  const WIDE exact = (WIDE)x * (WIDE)y + (WIDE)z;
  const WIDE raised = exact < LEAST ? LEAST : exact;
  return raised > GREATEST ? GREATEST : raised;
}

#else

// In halves, since no vector unit has the whole product.
BUILTIN T mul_hi(T x, T y) {
  const U x_low = (uint)x, x_high = (U)x >> 32;
  const U y_low = (uint)y, y_high = (U)y >> 32;
  const U first = x_high * y_low + (x_low * y_low >> 32);
  const U second = x_low * y_high + (uint)first;
  const U high = x_high * y_high + (first >> 32) + (second >> 32);
  return high - (x < 0 ? (U)y : 0) - (y < 0 ? (U)x : 0);
}

BUILTIN T mad_sat(T x, T y, T z) {
  const T low = (U)x * (U)y + (U)z;
  const T high = mul_hi(x, y) + ((U)low < (U)z) - (z < 0);
  const T limit = high < 0 ? LEAST : GREATEST;
  return high == (T)(low < 0 ? -1 : 0) ? low : limit;
}

#endif

BUILTIN T mad_hi(T x, T y, T z) { return (U)mul_hi(x, y) + (U)z; }

#if BITS == 32
BUILTIN T mul24(T x, T y) { return (U)x * (U)y; }
BUILTIN T mad24(T x, T y, T z) { return (U)x * (U)y + (U)z; }
#endif

#undef IS_SIGNED
#undef GREATEST
#undef LEAST
#undef BITS
#undef T
#undef U
#undef WIDE
