#define TILE 16

__kernel void matmul_tiled(__global const float *a, __global const float *b, __global float *c,
                           int n) {
  __local float tile_a[TILE][TILE];
  __local float tile_b[TILE][TILE];
  int tx = get_local_id(0), ty = get_local_id(1);
  int column = get_group_id(0) * TILE + tx;
  int row = get_group_id(1) * TILE + ty;

  float sum = 0.0f;
  for (int t = 0; t < n / TILE; t++) {
    tile_a[ty][tx] = a[row * n + t * TILE + tx];
    tile_b[ty][tx] = b[(t * TILE + ty) * n + column];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < TILE; k++) {
      sum += tile_a[ty][k] * tile_b[k][tx];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  c[row * n + column] = sum;
}
