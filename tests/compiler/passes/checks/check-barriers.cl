// RUN: cpudev-cc %s --check=barriers --emit-llvm --print-after check-barriers -o /dev/null 2>&1 \
// RUN:   | sed '/^!/d' | FileCheck %s

void meet(void) { barrier(CLK_LOCAL_MEM_FENCE); }

// CHECK-LABEL: define {{.+}} @meets_apart(
// CHECK:       @cpudev.check.arrive({{.+}} [[FIRST:@cpudev.checked[.0-9]*]], i64 {{%.+}}, i64 1)
// CHECK-NEXT:  call void @cpudev.barrier(
// CHECK:       @cpudev.check.depart({{.+}} [[FIRST]],
// CHECK:       call void @cpudev.fail(
// CHECK-NOT:   [[FIRST]],
// CHECK:       @cpudev.check.arrive(
// CHECK-NOT:   [[FIRST]],
// CHECK:       ret void
kernel void meets_apart(global int *out) {
  if (get_local_id(0) == 0) {
    meet();
  }
  out[0] = 1;
  meet();
}
