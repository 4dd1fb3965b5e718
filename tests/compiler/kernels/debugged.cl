// For bindings/opencl/debugging.c, which finds a line by its comment. Each kernel runs 16
// work-items in groups of 8, and gets a buffer of 16 ints that count from 0, and the number 7.
typedef struct {
  int count;
  float weight;
} Sample;

constant int primes[3] = {2, 3, 5};
global int launches = 41;

int scaled(int value, int factor) {
  int product = value * factor;
  return product + primes[value % 3]; // in helper
}

kernel void plain(global int *data, int factor) {
  int i = get_global_id(0);
  float4 vector = (float4)(i, 1, 2, 3);
  Sample sample = {i, 0.5f};
  int pair[2] = {i, -i};
  if (i == 6) {
    return; // early return
  }
  int result = scaled(data[i], factor); // call
  data[i] = result + pair[0] + vector.y + sample.count + launches; // after call
}

int exchanged(local int *tile, int mine) {
  int local_id = get_local_id(0);
  tile[local_id] = mine;
  barrier(CLK_LOCAL_MEM_FENCE);
  return tile[7 - local_id]; // in helper after barrier
}

kernel void with_barriers(global int *data, int factor) {
  local int tile[8];
  int i = get_global_id(0);
  int kept[2] = {i, factor};
  int sum = exchanged(tile, data[i]);
  for (int round = 0; round < 2; ++round) {
    barrier(CLK_LOCAL_MEM_FENCE); // barrier in loop
    sum += scaled(round, factor); // after barrier
  }
  data[i] = sum + kept[1];
}

__attribute__((intel_reqd_sub_group_size(4))) kernel void with_sub_groups(global int *data,
                                                                          int factor) {
  local int shared;
  int i = get_global_id(0);
  shared = factor;
  barrier(CLK_LOCAL_MEM_FENCE);
  int sum = sub_group_reduce_add(data[i]);
  data[i] = scaled(sum, shared); // after reduction
}
