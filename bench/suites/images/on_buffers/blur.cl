// The mean of 5 by 5 pixels.
kernel void blur(global const pixel *in, global pixel *out) {
  const int x = get_global_id(0), y = get_global_id(1);
  const int width = get_global_size(0), height = get_global_size(1);
  colour sum = 0;
  for (int dy = -2; dy <= 2; ++dy) {
    for (int dx = -2; dx <= 2; ++dx) {
      sum += DECODE(in[clamp(y + dy, 0, height - 1) * width + clamp(x + dx, 0, width - 1)]);
    }
  }
  out[y * width + x] = ENCODE(sum * 0.04f);
}
