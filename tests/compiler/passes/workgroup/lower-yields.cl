// RUN: cpudev-cc %s --target x86-64-v3 --emit-llvm --print-after lower-yields -o /dev/null 2>&1 \
// RUN:   | FileCheck %s

// The private array is in the frame, and the sum is saved there at a pause.
// CHECK-LABEL: define internal i1 @waits.{{.*}}.resumable(
// CHECK-NOT:   {{alloca|cpudev.yield}}
// CHECK-DAG:   store <16 x i32>
// CHECK-DAG:   phi i1 {{.*}}true
// CHECK-LABEL: define internal void @goes_on.{{.*}}.masked(
// CHECK:       "cpudev.frame-size"
kernel void waits(volatile global int *flags, global int *a) {
  int array[100];
  array[a[0]] = 1;
  const int sum = sub_group_scan_inclusive_add(a[get_global_id(0)]);
  while (sub_group_any(flags[sum] == 0)) {
  }
  a[get_global_id(0)] = sum + array[a[1]];
}

kernel void goes_on(global int *a) { a[get_global_id(0)] = sub_group_reduce_add(1); }
