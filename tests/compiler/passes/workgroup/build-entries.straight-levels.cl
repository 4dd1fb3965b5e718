// A level of four vectors is straight code, so the next level gets its sums in registers.
// RUN: cpudev-cc %s --target x86-64-v3 --emit-llvm -o - \
// RUN:   --launch-shape rank=1,local=256x1x1,length=32x1x1,many=0,offset=0,local-bytes= \
// RUN:   | FileCheck %s

// CHECK:     define {{.+}} @tree(
// CHECK:     fadd <32 x float>
// CHECK-NOT: store {{.+}} addrspace(3)
// CHECK:     store float {{.+}} addrspace(1)
kernel __attribute__((reqd_work_group_size(256, 1, 1))) void tree(global float *values) {
  local float sums[256];
  const uint id = get_local_id(0);
  sums[id] = values[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint s = 128; s > 0; s /= 2) {
    if (id < s) {
      sums[id] += sums[id + s];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (id == 0) {
    values[get_global_id(0)] = sums[0];
  }
}
