// A tree in local memory.
kernel void group_reduce(global const float *in, global float *sums) {
  local float parts[256];
  uint lid = get_local_id(0);
  parts[lid] = in[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint s = 128; s > 0; s >>= 1) {
    if (lid < s) {
      parts[lid] += parts[lid + s];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (lid == 0) {
    sums[get_group_id(0)] = parts[0];
  }
}
