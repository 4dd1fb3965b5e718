// After a barrier, `alias` is a parameter of the region, as `a` is. The two must not count as
// distinct objects, though `a` is `restrict`: the second load reads what the store wrote.
// RUN: cpudev-cc --target x86-64-v3 --print-before choose-widths --emit-llvm %s -o %t.out 2> %t.ll
// RUN: cpudev-opt --passes=join-accesses %t.ll | FileCheck %s

// CHECK-LABEL: define {{.*}} @k.item.1({{.*}}, ptr addrspace(1) %{{[0-9]+}})
// CHECK: load float
// CHECK: store float
// CHECK: load float
kernel void k(global float *restrict a, global const int *offset, int n) {
  global float *alias = a + *offset;
  barrier(CLK_GLOBAL_MEM_FENCE);
  size_t j = get_global_id(0) * n;
  float x = a[j];
  alias[j] = 1;
  a[j + 4] = x + a[j + 1];
}
