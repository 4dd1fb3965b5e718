// The inclusive prefix sums of each group's values.
__kernel void scan(__global const int *in, __global int *out, __local int *sums) {
  int gid = get_global_id(0);
  int lid = get_local_id(0);
  int size = get_local_size(0);
  sums[lid] = in[gid];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int offset = 1; offset < size; offset *= 2) {
    int earlier = 0;
    if (lid >= offset) {
      earlier = sums[lid - offset];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    sums[lid] += earlier;
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[gid] = sums[lid];
}
