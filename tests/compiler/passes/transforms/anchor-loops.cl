// RUN: cpudev-cc %s --target x86-64-v3 --emit-llvm --print-after optimize-items -o /dev/null 2>&1 \
// RUN:   | FileCheck %s

#define X a[get_global_id(0)]

// The reduction can be followed by another iteration, for all that LLVM knows.
// CHECK-LABEL: @breaks.item(
// CHECK:       call i32 @cpudev.sub-group.reduce_add
// CHECK:       [[NEVER:%.+]] = call i1 @cpudev.sub-group.anchor()
// CHECK:       br i1 [[NEVER]]
kernel void breaks(global int *a) {
  for (;;) {
    if (X == sub_group_broadcast_first(X)) {
      X = sub_group_non_uniform_reduce_add(X);
      break;
    }
  }
}

// Both paths still come to the latch.
// CHECK-LABEL: @sets_a_flag.item(
// CHECK:       call i32 @cpudev.sub-group.reduce_add
// CHECK:       phi
// CHECK:       call i1 @cpudev.sub-group.anchor()
kernel void sets_a_flag(global int *a) {
  for (bool done = false; !done;) {
    if (X == sub_group_broadcast_first(X)) {
      X = sub_group_non_uniform_reduce_add(X);
      done = true;
    }
  }
}

// CHECK-LABEL: @follows_the_loop.item(
// CHECK-NOT:   anchor
// CHECK:       ret void
kernel void follows_the_loop(global int *a) {
  int x = X;
  for (;;) {
    if (a[x] == 0) {
      break;
    }
    x = a[x];
  }
  X = sub_group_reduce_add(x);
}
