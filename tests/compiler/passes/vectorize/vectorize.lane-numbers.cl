// In a group of several sub-groups too, each lane's number is a constant of the vector code.
// RUN: cpudev-cc %s -cl-std=CL3.0 --target x86-64-v3 --emit-llvm -o - | FileCheck %s

// CHECK-NOT: {{permd|permps|vpermilvar}}
// CHECK:     shufflevector <16 x float> {{.+}} <i32 4, i32 5, i32 6, i32 7, i32 0,
// CHECK-NOT: {{permd|permps|vpermilvar}}
__attribute__((intel_reqd_sub_group_size(16))) kernel void butterfly(global float *a, uint n) {
  if (get_global_id(0) < n) {
    a[get_global_id(0)] = sub_group_shuffle_xor(a[get_global_id(0)], 4);
  }
}
