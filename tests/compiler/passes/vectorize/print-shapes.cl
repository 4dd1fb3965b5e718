// The two commands that show why a kernel gathers: here, because the length of a row is unknown.
// RUN: cpudev-cc --target x86-64-v3 --print-before choose-widths --emit-llvm %s -o %t.out 2> %t.ll
// RUN: cpudev-opt --passes=print-shapes %t.ll > %t.module 2> %t.shapes
// RUN: FileCheck %s < %t.shapes
// RUN: FileCheck %s --check-prefix=MODULE < %t.module

// CHECK: mul {{.*}}; varying
// CHECK: load float, {{.*}}; varying; scattered access
// CHECK: getelementptr {{.*}} %column, {{.*}}; stride 4
// CHECK: store float {{.*}}; consecutive access

// The analysis copy is gone afterwards.
// MODULE: define
// MODULE-NOT: define
kernel void first_column(global float *column, global const float *matrix, ulong row_length) {
  column[get_global_id(0)] = matrix[get_global_id(0) * row_length];
}
