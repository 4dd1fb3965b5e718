// The sum of each sub-group's values.
__attribute__((intel_reqd_sub_group_size(16)))
kernel void subgroup_reduce(global const float *in, global float *sums) {
  float sum = sub_group_reduce_add(in[get_global_id(0)]);
  if (get_sub_group_local_id() == 0) {
    sums[get_group_id(0) * get_num_sub_groups() + get_sub_group_id()] = sum;
  }
}
