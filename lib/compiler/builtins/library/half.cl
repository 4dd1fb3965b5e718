// The functions of half that are one operation, or that depend on its format. The others are
// computed in float: see generate_through_float.cpp.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

BUILTIN half fabs(half x) { return __builtin_elementwise_abs(x); }
BUILTIN half copysign(half x, half y) { return __builtin_elementwise_copysign(x, y); }
BUILTIN half fma(half x, half y, half z) { return __builtin_elementwise_fma(x, y, z); }
BUILTIN half fmin(half x, half y) { return __builtin_elementwise_min(x, y); }
BUILTIN half fmax(half x, half y) { return __builtin_elementwise_max(x, y); }
BUILTIN half sqrt(half x) { return __builtin_elementwise_sqrt(x); }
BUILTIN half nan(ushort code) { return as_half((ushort)(0x7e00 | code)); }
BUILTIN int signbit(half x) { return as_short(x) < 0; }
BUILTIN int isnormal(half x) { return isfinite((float)x) & (fabs(x) >= HALF_MIN); }

BUILTIN half mad(half x, half y, half z) {
#pragma OPENCL FP_CONTRACT ON
  return x * y + z;
}

BUILTIN half fract(half x, half *whole) {
  float below;
  const float part = fract((float)x, &below);
  *whole = below;
  return min(part, 1 - 0x1p-11f);
}

BUILTIN half nextafter(half x, half y) {
  const half moved = as_half((short)(as_short(x) + ((x < y) == (x > 0) ? 1 : -1)));
  const half next = x == 0 ? copysign(as_half((short)1), y) : moved;
  return __builtin_isunordered(x, y) ? x + y : x == y ? y : next;
}
