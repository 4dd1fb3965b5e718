// RUN: cpudev-cc %s --target x86-64-v3 --width 8 --emit-llvm -o /dev/null --print-after vectorize \
// RUN:   2>&1 | FileCheck %s --implicit-check-not=masked.gather --implicit-check-not=masked.scatter
// vectorize/vectorize.calls.cl has the cases with subroutines.

// CHECK-LABEL: define {{.*}} @swapped.item.wide(
// CHECK: fadd <8 x float>
kernel void swapped(global float *out, int n) {
  float first[32] = {0};
  float second[32] = {0};
  float *from = first;
  float *to = second;
  first[0] = out[get_global_id(0)];
  for (int step = 0; step < n; ++step) {
    for (int i = 1; i < n; ++i) {
      to[i] = from[i - 1] + from[i];
    }
    float *const written = to;
    to = from;
    from = written;
  }
  out[get_global_id(0)] = from[n];
}

// CHECK-LABEL: define {{.*}} @fields.item.wide(
// CHECK: fmul <8 x float>
kernel void fields(global float *out, int n) {
  struct {
    float weight;
    uchar count;
  } entries[32];
  for (int i = 0; i < n; ++i) {
    entries[i].weight = out[get_global_id(0)] + i;
    entries[i].count = get_global_id(0) + i;
  }
  out[get_global_id(0)] = entries[n / 2].weight * entries[n / 3].count;
}
