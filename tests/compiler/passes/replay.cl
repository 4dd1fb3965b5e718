// The module holds all that passes hand on. So a dump of it goes through the rest of the pipeline
// as it would have in the compiler, even one pass at a time.
// RUN: cpudev-cc --target x86-64-v3 -g --emit-llvm --print-before make-items %s 2>%t.ll >%t.whole
// RUN: cpudev-opt --list-passes | sed -n '/^make-items$/,/^prune$/p' \
// RUN:   | xargs -I PASS sh -c 'cpudev-opt --passes=PASS "$0" >"$0.next" && mv "$0.next" "$0"' %t.ll
// RUN: FileCheck %s <%t.whole
// RUN: FileCheck %s <%t.ll

// CHECK: define internal i32 @by_columns({{.*}} !dbg
// CHECK: call i32 @by_columns.axis1(
// CHECK: define internal i32 @by_columns.axis1(
// CHECK: store <{{[0-9]+}} x float>
kernel void by_columns(global float *out, int rows) {
  out[get_global_id(0) * rows + get_global_id(1)] = get_global_id(1);
}

// CHECK: define internal i32 @count_mirrored({{.*}} !dbg
// CHECK: alloca { [1024 x { ptr addrspace(1), i64 }]
// CHECK: atomicrmw add
// CHECK: store <{{[0-9]+}} x i32> {{.*}}, ptr addrspace(3)
kernel __attribute__((reqd_work_group_size(64, 1, 1))) void
count_mirrored(global int *counts, global const int *keys) {
  local int tile[64];
  tile[get_local_id(0)] = keys[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_inc(&counts[tile[63 - get_local_id(0)]]);
}
