// The geometric functions, which are not elementwise and so have their vector overloads here.

#define T2 PASTE(T, 2)
#define T3 PASTE(T, 3)
#define T4 PASTE(T, 4)

BUILTIN T dot(T a, T b) { return a * b; }
BUILTIN T dot(T2 a, T2 b) { return mad(a.y, b.y, a.x * b.x); }
BUILTIN T dot(T3 a, T3 b) { return mad(a.z, b.z, dot(a.xy, b.xy)); }
BUILTIN T dot(T4 a, T4 b) { return mad(a.w, b.w, dot(a.xyz, b.xyz)); }

// Not fused, so that the product of a vector with itself is exactly zero.
BUILTIN T3 cross(T3 a, T3 b) { return a.yzx * b.zxy - a.zxy * b.yzx; }
BUILTIN T4 cross(T4 a, T4 b) { return (T4)(cross(a.xyz, b.xyz), 0); }

// Whether a sum of squares may have overflowed or lost digits, and what to scale the vector by.
HELPER bool is_extreme(T squares) { return !((squares > PICK(0x1p-100f, 0x1p-900)) & (squares < INFINITY)); }
HELPER T tamer(T squares) { return squares < 1 ? PICK(0x1p100f, 0x1p700) : PICK(0x1p-66f, 0x1p-514); }

BUILTIN T length(T v) { return fabs(v); }
BUILTIN T distance(T a, T b) { return fabs(a - b); }
BUILTIN T normalize(T v) { return fabs(v) > 0 ? copysign((T)1, v) : v; }

#define DEFINE_LENGTHS(V)                                                                          \
  BUILTIN T length(V v) {                                                                          \
    const T squares = dot(v, v);                                                                   \
    T result = ordinary_sqrt(squares);                                                             \
    if (RARELY(is_extreme(squares))) {                                                             \
      v *= tamer(squares);                                                                         \
      result = sqrt(dot(v, v)) * (1 / tamer(squares));                                             \
    }                                                                                              \
    return result;                                                                                 \
  }                                                                                                \
                                                                                                   \
  BUILTIN T distance(V a, V b) { return length(a - b); }                                           \
                                                                                                   \
  BUILTIN V normalize(V v) {                                                                       \
    T squares = dot(v, v);                                                                         \
    if (RARELY(is_extreme(squares))) {                                                             \
      v *= tamer(squares);                                                                         \
      const V infinities = __builtin_elementwise_abs(v) == (T)INFINITY ? (V)1 : (V)0;              \
      v = isinf(dot(v, v)) ? __builtin_elementwise_copysign(infinities, v) : v;                    \
      squares = dot(v, v) == 0 ? 1 : dot(v, v);                                                    \
    }                                                                                              \
    return v * rsqrt(squares);                                                                     \
  }

DEFINE_LENGTHS(T2)
DEFINE_LENGTHS(T3)
DEFINE_LENGTHS(T4)

BUILTIN T hypot(T x, T y) { return isinf(x) | isinf(y) ? INFINITY : length((T2)(x, y)); }
