// The mean of 5 by 5 pixels, each read at its centre.
constant sampler_t nearest = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void blur_at_centres(read_only image2d_t in, write_only image2d_t out) {
  const int x = get_global_id(0), y = get_global_id(1);
  const float2 centre = (float2)(x + 0.5f, y + 0.5f);
  float4 sum = 0;
  for (int dy = -2; dy <= 2; ++dy) {
    for (int dx = -2; dx <= 2; ++dx) {
      sum += read_imagef(in, nearest, centre + (float2)(dx, dy));
    }
  }
  write_imagef(out, (int2)(x, y), sum * 0.04f);
}
