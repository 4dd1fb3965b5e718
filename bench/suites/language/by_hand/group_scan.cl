// One work-item scans local memory.
kernel void group_scan(global const int *in, global int *out) {
  local int sums[256];
  uint lid = get_local_id(0);
  sums[lid] = in[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  if (lid == 0) {
    int sum = 0;
    for (int i = 0; i < 256; ++i) {
      sums[i] = sum += sums[i];
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = sums[lid];
}
