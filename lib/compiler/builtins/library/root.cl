// Square roots.

INSTRUCTION(rsqrt14, T);
INSTRUCTION(rsqrt12, T);

BUILTIN T sqrt(T x) { return __builtin_elementwise_sqrt(x); }

// 1 / sqrt(x) is estimate / sqrt(1 - shortfall), whose series starts 1, 1/2, 3/8, 5/16, 35/128.
// The shortfall is a NaN where x is zero or infinite.
HELPER T shortfall_of(T estimate, T x) { return mad(-x * estimate, estimate, (T)1); }

BUILTIN T rsqrt(T x) {
  if (cpudev_has_avx512()) {
    const T estimate = rsqrt14(x);
    // A NaN becomes 1, with which zero and infinity stay what they are.
    const T shortfall = shortfall_of(estimate, x);
    const T e = shortfall < 1 ? shortfall : 1;
    const T series = PICK(0.5f, mad(e, mad(e, mad(e, 35.0 / 128, 5.0 / 16), 3.0 / 8), 0.5));
    return mad(estimate * series, e, estimate);
  }
  if (BITS == 32 && cpudev_has_avx2()) {
    const T estimate = rsqrt12(x);
    const T e = shortfall_of(estimate, x);
    const T growth = e * mad(e, (T)0.375, (T)0.5);
    T result = mad(estimate, growth, estimate);
    // The instruction takes a subnormal for zero, and the growth is then infinite.
    if (RARELY(!(growth < 1))) {
      result = 1 / sqrt(x);
    }
    return result;
  }
  return 1 / sqrt(x);
}

// Within a unit, for an x that is zero, or finite and far from underflow. Exact roots come out
// exact. It leaves the divider free.
HELPER T ordinary_sqrt(T x) {
  if (!cpudev_has_avx512()) {
    return sqrt(x);
  }
  const T estimate = rsqrt14(x + LEAST_NORMAL);
  T root = x * estimate, slope = estimate / 2;
  if (BITS == 64) {
    const T error = mad(-root, slope, (T)0.5);
    root = mad(root, error, root);
    slope = mad(slope, error, slope);
  }
  return mad(mad(-root, root, x), slope, root);
}
