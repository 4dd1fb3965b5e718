// Inverse trigonometric functions.

// The angle whose sine is |x| up to a half; beyond that, half the angle whose cosine is |x|.
HELPER T folded_asin(T x) {
  const bool small = fabs(x) < 0.5f;
  const T square = small ? x * x : mad(fabs(x), (T)-0.5, (T)0.5);
  const T sine = small ? fabs(x) : ordinary_sqrt(square);
  return mad(POLYNOMIAL(ASIN, square), square * sine, sine);
}

BUILTIN T asin(T x) {
  const T angle = folded_asin(x);
  return copysign(fabs(x) < 0.5f ? angle : mad(angle, (T)-2, (T)M_PI_2), x);
}

BUILTIN T acos(T x) {
  const T angle = copysign(folded_asin(x), x);
  return fabs(x) < 0.5f ? (T)M_PI_2 - angle : mad(angle, (T)2, x < 0 ? (T)M_PI : 0);
}

BUILTIN T asinpi(T x) {
  const T angle = folded_asin(x) * (T)M_1_PI;
  return copysign(fabs(x) < 0.5f ? angle : mad(angle, (T)-2, (T)0.5), x);
}

BUILTIN T acospi(T x) {
  const T angle = copysign(folded_asin(x), x) * (T)M_1_PI;
  return fabs(x) < 0.5f ? 0.5f - angle : mad(angle, (T)2, x < 0 ? (T)1 : 0);
}

HELPER T small_atan(T x) { return mad(POLYNOMIAL(ATAN, x * x), x * x * x, x); }

// These two measure in units of which a radian is `radian`, and a half turn is `half_turn`.
HELPER T angle_of_slope(T x, T radian, T half_turn) {
  const bool steep = fabs(x) > 1;
  const T angle = small_atan(steep ? 1 / fabs(x) : fabs(x)) * radian;
  return copysign(steep ? half_turn / 2 - angle : angle, x);
}

HELPER T angle_of_point(T y, T x, T radian, T half_turn) {
  const bool steep = fabs(y) > fabs(x);
  T angle = small_atan(min(fabs(y), fabs(x)) / max(fabs(x), fabs(y))) * radian;
  // Two zeros, or two infinities, have no ratio.
  angle = fabs(x) == fabs(y) ? (y == 0 ? 0 : half_turn / 4) : angle;
  angle = steep ? half_turn / 2 - angle : angle;
  return copysign(signbit(x) ? half_turn - angle : angle, y);
}

BUILTIN T atan(T x) { return angle_of_slope(x, (T)1, (T)M_PI); }
BUILTIN T atanpi(T x) { return angle_of_slope(x, (T)M_1_PI, (T)1); }
BUILTIN T atan2(T y, T x) { return angle_of_point(y, x, (T)1, (T)M_PI); }
BUILTIN T atan2pi(T y, T x) { return angle_of_point(y, x, (T)M_1_PI, (T)1); }
