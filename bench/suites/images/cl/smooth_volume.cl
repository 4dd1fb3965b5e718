// The mean of a voxel's six neighbours.
#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
constant sampler_t nearest = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void smooth_volume(read_only image3d_t in, write_only image3d_t out) {
  const int4 at = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0);
  float sum = 0;
  for (int step = -1; step <= 1; step += 2) {
    sum += read_imagef(in, nearest, at + (int4)(step, 0, 0, 0)).x +
           read_imagef(in, nearest, at + (int4)(0, step, 0, 0)).x +
           read_imagef(in, nearest, at + (int4)(0, 0, step, 0)).x;
  }
  write_imagef(out, at, sum * (1 / 6.0f));
}
