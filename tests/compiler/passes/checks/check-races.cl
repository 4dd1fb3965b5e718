// The metadata is left out, since it holds this text.
// RUN: cpudev-cc %s --check=races --emit-llvm --print-after check-races -o /dev/null 2>&1 \
// RUN:   | sed '/^!/d' | FileCheck %s \
// RUN:     --implicit-check-not='call void @cpudev.check.access'

// CHECK-LABEL: define {{.+}} @stores_words(
// CHECK:       call void @cpudev.check.access({{.+}}, i64 8, i64 {{.+}})
// CHECK:       call void @cpudev.check.access({{.+}}, i64 8, i64 {{.+}})
// CHECK-NEXT:  store <2 x i64>
kernel void stores_words(global long2 *out, long2 value) { *out = value; }

// CHECK-LABEL: define {{.+}} @skips_private_memory(
// CHECK:       store i32 1, ptr %
// CHECK:       call void @cpudev.check.access({{.+}}, i64 4, i64 %
// CHECK-NEXT:  store i32 {{.+}}, ptr addrspace(1)
kernel void skips_private_memory(global int *out, int at) {
  int own[4];
  own[at] = 1;
  *out = own[0];
}

// CHECK-LABEL: define {{.+}} @counts(
// CHECK:       call void @cpudev.check.access({{.+}}, i64 4, i64 0)
// CHECK-NEXT:  atomicrmw
// CHECK:       call void @cpudev.check.fence(
kernel void counts(global int *count) {
  atomic_inc(count);
  mem_fence(CLK_GLOBAL_MEM_FENCE);
}
