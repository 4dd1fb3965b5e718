// RUN: cpudev-cc --target x86-64-v3 --emit-llvm %s -o - \
// RUN:   | FileCheck %s --implicit-check-not='"cpudev.'
// RUN: not cpudev-cc --target x86-64-v3 --emit-llvm -DINTS=3000000 %s -o - 2>&1 \
// RUN:   | FileCheck %s --check-prefix=REFUSED

// The record has the parameter, 8 bytes of arguments, the required size and 40 bytes of local
// memory. A usual stack goes unstated.
// CHECK: { i32 56, i32 1, i32 0, i32 8, i32 5, i32 1, i32 1, i32 0, ptr @{{.+}}, ptr @{{.+}}, i64 {{.+}} }
// CHECK: { i32 120, i32 1, ptr @{{.+}}, ptr @plain, {{.+}}, i32 8, i32 0, i64 4, i64 2, i64 1, i64 40, i64 0, i64 0, i64 0, i32 0, i32 0, i64 0 }
kernel __attribute__((reqd_work_group_size(4, 2, 1))) void plain(global int *out) {
  local int shared[10];
  shared[out[0]] = 1;
  out[1] = shared[out[2]];
}

#ifndef INTS
#define INTS 10000
#endif

// A large stack is stated.
// CHECK: ptr @large_stack, {{.+}}, i64 {{[1-9][0-9][0-9][0-9][0-9]+}}, i64 0, i64 {{[0-9]+}}, i32 0, i32 0, i64 0 }
kernel void large_stack(global int *out) {
  int values[INTS];
  values[out[0]] = out[3];
  out[1] = values[out[2]];
}

// Across a barrier, the array takes item memory instead. The runtime could not load a kernel with
// 12 MB of that for each work-item.
// CHECK: ptr @large_items, {{.+}}, i32 8, i32 40000, i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 {{[0-9]+}}, i32 0, i32 0, i64 0 }
// REFUSED: error: the kernel 'large_items': {{.+}} bytes of item memory
kernel void large_items(global int *out) {
  int values[INTS];
  values[out[0]] = out[3];
  barrier(CLK_GLOBAL_MEM_FENCE);
  out[1] = values[out[2]];
}
