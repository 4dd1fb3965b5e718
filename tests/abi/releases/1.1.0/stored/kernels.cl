// With parts.cl, the source of all that a release stores. expected.h has the results.
typedef struct {
  int bias;
  float2 sides;
} settings;

int weigh(int value, settings given);

// It has both kinds of local memory, and keeps `own` across the barrier.
kernel void mirror(global int *values, local int *tile, settings given) {
  local int first;
  const size_t item = get_local_id(0);
  const int own = values[get_global_id(0)];
  tile[item] = own;
  if (item == 0) {
    first = own;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  values[get_global_id(0)] = weigh(tile[get_local_size(0) - 1 - item], given) + own * first;
}

kernel __attribute__((reqd_work_group_size(1, 1, 1))) void report(global float *number) {
  printf("%s %.3e %v2d\n", "halving", *number, (int2)(3, 4));
  *number *= 0.5f;
}
