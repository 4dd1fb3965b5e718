// With bounds, reads of a buffer that the kernel does not write are told only if buffers overlap.
// RUN: cpudev-cc %s --check=bounds,races --emit-llvm --print-after check-races -o /dev/null 2>&1 \
// RUN:   | sed '/^!/d' | FileCheck %s \
// RUN:     --implicit-check-not='call void @cpudev.check.access'

// CHECK-LABEL: define {{.+}} @copies(
// CHECK:       call void @cpudev.check.access({{.+}}, i64 4, i64 0)
// CHECK-NEXT:  br label
// CHECK:       call void @cpudev.check.access({{.+}}, i64 4, i64 %
// CHECK-NEXT:  store i32
kernel void copies(global int *out, global int *in) { *out = *in; }

// CHECK-LABEL: define {{.+}} @writes_nothing(
kernel void writes_nothing(volatile global int *in) { (void)*in; }

// The pointer that it writes through may be to `in`.
// CHECK-LABEL: define {{.+}} @writes_anywhere(
// CHECK:       call void @cpudev.check.access({{.+}}, i64 4, i64 0)
// CHECK-NEXT:  load i32
// CHECK:       call void @cpudev.check.access({{.+}}, i64 4, i64 %
// CHECK-NEXT:  store i32
kernel void writes_anywhere(ulong out, global int *in) { *(global int *)out = *in; }
