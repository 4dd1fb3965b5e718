// RUN: cpudev-cc %s --target x86-64-v3 --remarks -S -o /dev/null 2>&1 | FileCheck %s

static void add(volatile global float *sum, float x) {
  volatile global uint *word = (volatile global uint *)sum;
  uint seen = *word, expected;
  do {
    expected = seen;
    seen = atomic_cmpxchg(word, expected, as_uint(as_float(expected) + x));
  } while (seen != expected);
}

// CHECK: 'mostly_retries': scalar, because its compare-exchange loops would wait for one another
kernel void mostly_retries(global float *sums, global float *counts, global const int *bins,
                           global const float *values) {
  const size_t i = get_global_id(0);
  add(&sums[bins[i]], values[i]);
  add(&counts[bins[i]], 1);
}

// CHECK: 'mostly_computes': vectorized
kernel void mostly_computes(global float *sums, global const int *bins, global const float *values) {
  const size_t i = get_global_id(0);
  add(&sums[bins[i]], exp(values[i]) * log(values[i]));
}
