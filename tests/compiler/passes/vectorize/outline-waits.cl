// RUN: cpudev-cc %s --target x86-64-v3 --emit-llvm --print-before choose-widths -o /dev/null 2>%t.ll
// RUN: cpudev-opt --passes=outline-waits %t.ll | FileCheck %s

// One call takes the lock and gives it back.
// CHECK-LABEL: define {{.+}} @locks.
// CHECK:       call i32 @cpudev.sub-group.reduce_add
// CHECK-NOT:   {{cmpxchg|atomicrmw}}
// CHECK:       call void @locks.
// CHECK-NOT:   {{cmpxchg|atomicrmw}}
// CHECK:       ret void
kernel void locks(global int *a) {
  const int sum = sub_group_reduce_add(a[get_global_id(0) + 2]);
  while (atomic_cmpxchg(a, 0, 1) != 0) {
  }
  a[1] += sum;
  atomic_xchg(a, 0);
}

// The work-items wait together.
// CHECK-LABEL: define {{.+}} @polls.
// CHECK:       load volatile
// CHECK:       call i64 @cpudev.sub-group.ballot
kernel void polls(volatile global int *flags) {
  while (sub_group_any(flags[get_global_id(0)] == 0)) {
  }
}

// CHECK-LABEL: define {{.+}} @has_no_sub_groups.
// CHECK:       cmpxchg
kernel void has_no_sub_groups(global int *a) {
  while (atomic_cmpxchg(a, 0, 1) != 0) {
  }
}
