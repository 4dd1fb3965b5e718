// The matrices pass through local memory.
kernel void shuffle_transpose(global const float *in, global float *out) {
  local float tiles[4][16][16];
  uint lane = get_local_id(0) % 16, tile = get_local_id(0) / 16;
  size_t first = (get_group_id(0) * 4 + tile) * 256 + lane;
#pragma unroll
  for (int row = 0; row < 16; ++row) {
    tiles[tile][row][lane] = in[first + row * 16];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
  for (int row = 0; row < 16; ++row) {
    out[first + row * 16] = tiles[tile][lane][row];
  }
}
