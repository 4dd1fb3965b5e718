// One step of diffusion on a plate with insulated edges.
__kernel void heat(__global const float *in, __global float *out, int width, int height,
                   float rate) {
  int x = get_global_id(0);
  int y = get_global_id(1);
  int west = max(x - 1, 0), east = min(x + 1, width - 1);
  int north = max(y - 1, 0), south = min(y + 1, height - 1);
  float centre = in[y * width + x];
  float around =
      in[y * width + west] + in[y * width + east] + in[north * width + x] + in[south * width + x];
  out[y * width + x] = centre + rate * (around - 4.0f * centre);
}
