// RUN: cpudev-cc %s --target x86-64-v3 --width 8 --emit-llvm -o /dev/null --print-after vectorize \
// RUN:   2>&1 | FileCheck %s

// CHECK-LABEL: define {{.*}} @backward.item.wide(
// CHECK: call void @cpudev.fill.rows8.i32.p1.backward(
// CHECK: {{^}}}
kernel void backward(global float *out, global const float *in, int n) {
  float sum = 0;
  for (int i = n - 1; i >= 0; --i) {
    sum = sum / 2 + in[get_global_id(0) * n + i];
  }
  out[get_global_id(0)] = sum;
}

// The buffer's end would differ between lanes.
// CHECK-LABEL: define {{.*}} @uneven.item.wide(
// CHECK-NOT: @cpudev.fill
// CHECK: {{^}}}
kernel void uneven(global float *out, global const float *in, global const int *counts, int n) {
  float sum = 0;
  for (int i = counts[get_global_id(0)]; i >= 0; --i) {
    sum = sum / 2 + in[get_global_id(0) * n + i];
  }
  out[get_global_id(0)] = sum;
}

// The value that a later iteration loads stays in a register, so the row gets buffers.
// CHECK-LABEL: define {{.*}} @prefix_sums.item.wide(
// CHECK: call void @cpudev.drain
// CHECK: {{^}}}
kernel void prefix_sums(global float *out, global const float *in, int n) {
  global float *sums = out + get_global_id(0) * n;
  for (int i = 1; i < n; ++i) {
    sums[i] = sums[i - 1] + in[get_global_id(0) * n + i];
  }
}

// CHECK-LABEL: define {{.*}} @second_order.item.wide(
// CHECK: call void @cpudev.drain
// CHECK: {{^}}}
kernel void second_order(global float *out, int n) {
  global float *row = out + get_global_id(0) * n;
  for (int i = 2; i < n; ++i) {
    row[i] = row[i - 1] + row[i - 2];
  }
}

// The store may not run.
// CHECK-LABEL: define {{.*}} @guarded.item.wide(
// CHECK-NOT: phi <8 x float>
// CHECK: {{^}}}
kernel void guarded(global float *out, int n) {
  global float *row = out + get_global_id(0) * n;
  for (int i = 1; i < n; ++i) {
    const float before = row[i - 1];
    if (before > 0) {
      row[i] = before / 2;
    }
  }
}
