// RUN: cpudev-cc %s --target x86-64-v4 --emit-llvm -o - \
// RUN:   --launch-shape rank=1,local=16x1x1,length=32x1x1,many=0,offset=0,local-bytes= | FileCheck %s

#define X a[get_global_id(0)]

// CHECK-LABEL: define {{.+}} @constant_shuffle(
// CHECK:       [[X:%.+]] = {{.*}}load <16 x float>
// CHECK:       shufflevector <16 x float> {{.+}} <i32 1, i32 0, i32 3, i32 2,
// CHECK-NOT:   {{shufflevector|call}}
// CHECK:       store <16 x float>
kernel void constant_shuffle(global float *a) { X = sub_group_shuffle_xor(X, 1); }

// CHECK-LABEL: define {{.+}} @varying_shuffle(
// CHECK:       call <16 x i32> @llvm.x86.avx512.permvar.si.512
kernel void varying_shuffle(global int *a) { X = sub_group_shuffle(X, X); }

// CHECK-LABEL:   define {{.+}} @reduces_a_load(
// CHECK-COUNT-2: load <8 x float>
// CHECK:         fadd <8 x float>
kernel void reduces_a_load(global float *a) { X = sub_group_reduce_add(X); }

// A vote is uniform, so the branch on it needs no mask.
// CHECK-LABEL: define {{.+}} @uniform_branch(
// CHECK-NOT:   masked.store
// CHECK:       store <16 x i32> zeroinitializer
kernel void uniform_branch(global int *a) {
  if (sub_group_any(X > 0)) {
    X = 0;
  }
}
