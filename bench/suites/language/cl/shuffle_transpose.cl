// Each sub-group transposes a 16 x 16 matrix in registers. A work-item holds a column.
__attribute__((intel_reqd_sub_group_size(16)))
kernel void shuffle_transpose(global const float *in, global float *out) {
  uint lane = get_sub_group_local_id();
  size_t first = (get_group_id(0) * get_num_sub_groups() + get_sub_group_id()) * 256 + lane;
  float column[16];
#pragma unroll
  for (int row = 0; row < 16; ++row) {
    column[row] = in[first + row * 16];
  }
#pragma unroll
  for (int bit = 1; bit < 16; bit *= 2) {
    bool is_high = lane & bit;
#pragma unroll
    for (int row = 0; row < 16; ++row) {
      if ((row & bit) == 0) {
        float got = sub_group_shuffle_xor(is_high ? column[row] : column[row + bit], bit);
        column[row] = is_high ? got : column[row];
        column[row + bit] = is_high ? column[row + bit] : got;
      }
    }
  }
#pragma unroll
  for (int row = 0; row < 16; ++row) {
    out[first + row * 16] = column[row];
  }
}
