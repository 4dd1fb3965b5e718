// The sum of each group's values.
kernel void group_reduce(global const float *in, global float *sums) {
  float sum = work_group_reduce_add(in[get_global_id(0)]);
  if (get_local_id(0) == 0) {
    sums[get_group_id(0)] = sum;
  }
}
