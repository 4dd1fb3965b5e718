// Between float and the bits of a half, for vload_half and vstore_half.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

#define HALF_REBIAS ((127 - 15) << 23)

BUILTIN float cpudev_from_half(ushort bits) {
  if (cpudev_has_half_conversion()) {
    return __builtin_astype(bits, half);
  }
  const int magnitude = bits & 0x7fff;
  const uint normal = (magnitude << 13) + (magnitude >= 0x7c00 ? 2 * HALF_REBIAS : HALF_REBIAS);
  const uint subnormal = bits_of(magnitude * 0x1p-24f);
  return from_bits((magnitude < 0x400 ? subnormal : normal) | (uint)(bits & 0x8000) << 16);
}

// Rounds to nearest.
BUILTIN ushort cpudev_to_half(float x) {
  if (cpudev_has_half_conversion()) {
    return __builtin_astype((half)x, ushort);
  }
  const float a = fabs(x);
  const uint normal = (bits_of(a) - HALF_REBIAS + 0xfff + (bits_of(a) >> 13 & 1)) >> 13;
  // The last place of 0.5f is worth the least subnormal half.
  const uint subnormal = bits_of(a + 0.5f) - bits_of(0.5f);
  const uint magnitude = isnan(x) ? 0x7e00 : a < 0x1p-14f ? subnormal : min(normal, 0x7c00u);
  return magnitude | (bits_of(x) >> 16 & 0x8000);
}
