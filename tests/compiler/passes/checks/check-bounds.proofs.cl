// RUN: cpudev-cc %s --check=bounds --emit-llvm --print-after check-bounds -o /dev/null 2>&1 \
// RUN:   | sed '/^!/d' | FileCheck %s

// CHECK-LABEL: define {{.+}} @sums_a_window(
// CHECK:       br i1 {{%.+}}, label %[[PROVEN:[0-9]+]], label
// CHECK:       @cpudev.check.refuse_access(
// CHECK:       {{^}}[[PROVEN]]:
// CHECK-NOT:   @cpudev.check.refuse_access(
// CHECK:       {{^}}}
kernel void sums_a_window(global int *out, global const int *in, int count, int radius) {
  const int i = get_global_id(0);
  int sum = 0;
  for (int step = -radius; step <= radius && i < count; ++step) {
    sum += in[clamp(i + step, 0, count - 1)];
  }
  out[i] = sum;
}

// An index that comes from memory keeps its guard.
// CHECK-LABEL: define {{.+}} @gathers(
// CHECK:       br i1 {{%.+}}, label %[[PROVEN:[0-9]+]], label
// CHECK:       {{^}}[[PROVEN]]:
// CHECK:       @cpudev.check.refuse_access(
// CHECK-NOT:   @cpudev.check.refuse_access(
// CHECK:       {{^}}}
kernel void gathers(global int *out, global const int *in) {
  const size_t i = get_global_id(0);
  out[i] = in[out[i]];
}
