// The sum of each group's values.
__kernel void reduce(__global const float *in, __global float *sums, __local float *scratch,
                     unsigned int n) {
  unsigned int lid = get_local_id(0);
  unsigned int i = get_global_id(0);
  scratch[lid] = i < n ? in[i] : 0.0f;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (unsigned int s = get_local_size(0) / 2; s > 0; s >>= 1) {
    if (lid < s) {
      scratch[lid] += scratch[lid + s];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (lid == 0) {
    sums[get_group_id(0)] = scratch[0];
  }
}
