// Doubling steps between two arrays of local memory, which have room before their first elements.
#define STEP(from, distance)                                                                       \
  from[lid + 16] = sum;                                                                            \
  barrier(CLK_LOCAL_MEM_FENCE);                                                                    \
  sum += lid % 16 >= distance ? from[lid + 16 - distance] : 0

kernel void subgroup_scan(global const int *in, global int *out) {
  local int even[272], odd[272];
  uint lid = get_local_id(0);
  int sum = in[get_global_id(0)];
  STEP(even, 1);
  STEP(odd, 2);
  STEP(even, 4);
  STEP(odd, 8);
  out[get_global_id(0)] = sum;
}
