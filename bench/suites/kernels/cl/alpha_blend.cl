// Lays one RGBA image over another, which is opaque.
__kernel void alpha_blend(__global const uchar4 *front, __global const uchar4 *back,
                          __global uchar4 *out, int width) {
  int i = get_global_id(1) * width + get_global_id(0);
  float4 over = convert_float4(front[i]);
  float4 under = convert_float4(back[i]);
  uchar4 pixel = convert_uchar4_sat_rte(mix(under, over, over.w / 255.0f));
  pixel.w = 255;
  out[i] = pixel;
}
