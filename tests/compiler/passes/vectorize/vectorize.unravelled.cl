// Indices that may turn out to be consecutive are tested at run time.
// RUN: cpudev-cc %s --target x86-64-v3 --width 8 -S -o /dev/null --print-after vectorize 2>&1 \
// RUN:   | FileCheck %s

// CHECK-LABEL: define {{.*}}@view.item.wide(
// CHECK-DAG: load <8 x float>
// CHECK-DAG: @llvm.masked.gather.v8f32
// CHECK-LABEL: define {{.*}}@view.item.masked(
kernel void view(global float *out, global float *in, long columns, long down, long across) {
  const long i = get_global_id(0);
  out[i] = in[i / columns * down + i % columns * across];
}

// CHECK-LABEL: define {{.*}}@increment.item.wide(
// CHECK-DAG: store <8 x float>
// CHECK-DAG: @llvm.masked.scatter.v8f32
// CHECK-LABEL: define {{.*}}@increment.item.masked(
kernel void increment(global float *out, int step) { out[(int)get_global_id(0) * step] = 1; }

// A transposition is never consecutive.
// CHECK-LABEL: define {{.*}}@transpose.item.wide(
// CHECK-NOT: store <8 x float>
// CHECK-LABEL: define {{.*}}@transpose.item.masked(
kernel void transpose(global float *out, long height) {
  out[get_global_id(0) * height + get_global_id(1)] = 1;
}
