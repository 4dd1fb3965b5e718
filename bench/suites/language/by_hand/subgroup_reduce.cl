// One work-item sums each run of 16 in local memory.
kernel void subgroup_reduce(global const float *in, global float *sums) {
  local float parts[256];
  uint lid = get_local_id(0);
  parts[lid] = in[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  if (lid < 16) {
    float16 all = vload16(lid, parts);
    float8 eight = all.lo + all.hi;
    float4 four = eight.lo + eight.hi;
    sums[get_group_id(0) * 16 + lid] = (four.x + four.z) + (four.y + four.w);
  }
}
