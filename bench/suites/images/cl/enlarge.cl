// Stretches the first 60% of each axis over the whole image.
constant sampler_t bilinear =
    CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

kernel void enlarge(read_only image2d_t in, write_only image2d_t out) {
  const int2 at = (int2)(get_global_id(0), get_global_id(1));
  const float2 step = 0.6f / convert_float2(get_image_dim(out));
  write_imagef(out, at, read_imagef(in, bilinear, (convert_float2(at) + 0.5f) * step));
}
