// The inclusive prefix sums of each sub-group's values.
__attribute__((intel_reqd_sub_group_size(16)))
kernel void subgroup_scan(global const int *in, global int *out) {
  size_t i = get_global_id(0);
  out[i] = sub_group_scan_inclusive_add(in[i]);
}
