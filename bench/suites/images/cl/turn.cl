// Turns the image about its middle, by the angle whose sine is 0.28.
constant sampler_t bilinear = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

kernel void turn(read_only image2d_t in, write_only image2d_t out) {
  const int2 at = (int2)(get_global_id(0), get_global_id(1));
  const float2 middle = 0.5f * convert_float2(get_image_dim(out));
  const float2 arm = convert_float2(at) + 0.5f - middle;
  const float2 turned = (float2)(0.96f * arm.x - 0.28f * arm.y, 0.28f * arm.x + 0.96f * arm.y);
  write_imagef(out, at, read_imagef(in, bilinear, middle + turned));
}
