// RUN: cpudev-cc %s --target x86-64-v3 --emit-llvm --print-after unroll-trees -o /dev/null 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='call void @cpudev.barrier'

#define GROUP_OF(size) kernel __attribute__((reqd_work_group_size(size, 1, 1))) void
#define ID ((uint)get_local_id(0))

// CHECK-LABEL:   @tree.item(
// CHECK-COUNT-4: call void @cpudev.barrier(i32 1) [[NOT_COPIED:#[0-9]+]]
GROUP_OF(16) tree(local float *a) {
  for (uint s = 8; s > 0; s /= 2) {
    if (ID < s) {
      a[ID] += a[ID + s];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}

// CHECK-LABEL: @unknown_count.item(
// CHECK:       call void @cpudev.barrier
GROUP_OF(16) unknown_count(local float *a, uint first) {
  for (uint s = first; s > 0; s /= 2) {
    if (ID < s) {
      a[ID] += a[ID + s];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}

// Every work-item has work at every level, so unrolling would save no mask.
// CHECK-LABEL: @unbounded.item(
// CHECK:       call void @cpudev.barrier
GROUP_OF(16) unbounded(local float *a) {
  for (uint s = 8; s > 0; s /= 2) {
    a[16 * s + ID] = a[32 * s + (ID ^ s)];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}

// Work-items could come to this barrier in different iterations.
// CHECK-LABEL: @skips_barrier.item(
// CHECK:       call void @cpudev.barrier
GROUP_OF(16) skips_barrier(local float *a, global const uint *levels) {
  for (uint s = 8; s > 0; s /= 2) {
    if (ID < s) {
      a[ID] += 1;
    }
    if (levels[ID] == s) {
      barrier(CLK_LOCAL_MEM_FENCE);
    }
  }
}

// CHECK-LABEL: @too_deep.item(
// CHECK:       call void @cpudev.barrier
GROUP_OF(16) too_deep(local float *a) {
  for (uint s = 15; s > 0; --s) {
    if (ID < s) {
      a[16 * s + ID] = a[16 * s + 17 + ID];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}

// CHECK: attributes [[NOT_COPIED]] = { noduplicate }
