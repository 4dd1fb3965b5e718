// Right kernels for mutants.py to spoil. Each runs on 64 work-items in groups of 16, and has 64
// numbers below 64 in `in`. Nothing has written `out`.

kernel void reduce(global int *out, global const int *in) {
  local int part[16];
  size_t l = get_local_id(0);
  part[l] = in[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE); // loaded
  for (size_t step = 8; step > 0; step /= 2) {
    if (l < step) part[l] += part[l + step];
    barrier(CLK_LOCAL_MEM_FENCE); // added
  }
  if (l == 0) out[get_group_id(0)] = part[0];
}

kernel void scan(global int *out, global const int *in) {
  local int sums[16];
  size_t l = get_local_id(0);
  sums[l] = in[get_global_id(0)];
  for (size_t step = 1; step < 16; step *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE); // written
    int left = 0;
    if (l >= step) left = sums[l - step];
    barrier(CLK_LOCAL_MEM_FENCE); // read
    sums[l] += left;
  }
  out[get_global_id(0)] = sums[l];
}

kernel void blur(global int *out, global const int *in) {
  local int tile[18];
  int l = get_local_id(0);
  int g = get_global_id(0);
  tile[l + 1] = in[g];
  if (l == 0) tile[0] = in[max(g - 1, 0)];
  if (l == 15) tile[17] = in[min(g + 1, 63)];
  barrier(CLK_LOCAL_MEM_FENCE); // tiled
  int sum = 0;
  for (int k = 0; k < 3; ++k) sum += tile[l + k];
  out[g] = sum;
}

kernel void histogram(global int *out, global const int *in) {
  local int bins[16];
  size_t l = get_local_id(0);
  bins[l] = 0;
  barrier(CLK_LOCAL_MEM_FENCE); // cleared
  atomic_inc(&bins[in[get_global_id(0)] / 4]);
  barrier(CLK_LOCAL_MEM_FENCE); // counted
  out[get_global_id(0)] = bins[l];
}

kernel void largest(global int *out, global const int *in) {
  int own[4];
  int best = -1;
  for (int k = 0; k < 4; ++k) own[k] = in[(get_global_id(0) + k) % 64];
  for (int k = 0; k < in[0] + 4; ++k) {
    if (own[k] > best) best = own[k];
  }
  out[get_global_id(0)] = best;
}

kernel void reverse(global int *out, global const int *in) {
  size_t g = get_global_id(0);
  out[g] = in[g];
  barrier(CLK_GLOBAL_MEM_FENCE); // stored
  int other = out[g ^ 15];
  barrier(CLK_GLOBAL_MEM_FENCE); // fetched
  out[g] = other;
}
