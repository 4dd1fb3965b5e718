#pragma OPENCL EXTENSION cl_khr_fp64 : enable

// Each item strides over the whole range; then each group adds up its items' sums.
__kernel void dot_product(__global const double *a, __global const double *b,
                          __global double *sums, __local double *scratch, ulong n) {
  size_t lid = get_local_id(0);
  double sum = 0.0;
  for (size_t i = get_global_id(0); i < n; i += get_global_size(0)) {
    sum += a[i] * b[i];
  }
  scratch[lid] = sum;
  for (size_t s = get_local_size(0) / 2; s > 0; s /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lid < s) {
      scratch[lid] += scratch[lid + s];
    }
  }
  if (lid == 0) {
    sums[get_group_id(0)] = scratch[0];
  }
}
