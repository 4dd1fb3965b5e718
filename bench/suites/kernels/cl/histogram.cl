#define BINS 256

__kernel void histogram(__global const uchar *data, int n, __global uint *bins) {
  __local uint counts[BINS];
  int lid = get_local_id(0);
  for (int b = lid; b < BINS; b += get_local_size(0)) {
    counts[b] = 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = get_global_id(0); i < n; i += get_global_size(0)) {
    atomic_inc(&counts[data[i]]);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int b = lid; b < BINS; b += get_local_size(0)) {
    atomic_add(&bins[b], counts[b]);
  }
}
