// RUN: cpudev-cc %s --target x86-64-v3 --emit-llvm --print-after add-yields -o /dev/null 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='call void @cpudev.yield'

// CHECK-LABEL: define {{.+}} @waits.
// CHECK:       load volatile
// CHECK:       call void @cpudev.yield(i1 false)
kernel void waits(volatile global int *flags) {
  while (flags[get_sub_group_id()] == 0) {
  }
}

// CHECK-LABEL: define {{.+}} @has_no_sub_groups.
kernel void has_no_sub_groups(volatile global int *flags) {
  while (flags[get_local_id(0)] == 0) {
  }
}

// CHECK-LABEL: define {{.+}} @never_waits.
kernel void never_waits(global int *flags) {
  for (int i = 0; flags[i] == 0; ++i) {
    flags[i] = get_sub_group_id();
  }
}
