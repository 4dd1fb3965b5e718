; RUN: split-file %s %t
; RUN: cpudev-opt --passes=link-builtins %t/valid.ll > %t/linked.ll
; RUN: FileCheck %s --input-file=%t/linked.ll --implicit-check-not='declare {{.*}}cpudev.builtin'
; RUN: FileCheck %s --input-file=%t/linked.ll --check-prefix=LIBRARY --implicit-check-not=builtin.cos
; RUN: not cpudev-opt --passes=link-builtins %t/result.ll 2>&1 | FileCheck %s --check-prefix=RESULT

;--- valid.ll
; printf becomes a call with a fixed number of arguments. The work-item intrinsics stay.
; CHECK-LABEL: define void @k(
; CHECK: call i64 @cpudev.global.id(i32 0)
; CHECK: call i32 @cpudev_pack_printf(ptr %{{.*}}, ptr addrspace(2) %format, i64 7)
define void @k(ptr addrspace(1) %p, ptr addrspace(2) %format, <2 x float> %x, <2 x i32> %n) {
  %id = call i64 @cpudev.global.id(i32 0)
  %a = call i32 @"cpudev.builtin.atomic_max(global int*, int)"(ptr addrspace(1) %p, i32 1)
  %b = call i32 @"cpudev.builtin.atomic_max(global uint*, uint)"(ptr addrspace(1) %p, i32 1)
  %c = call i32 @"cpudev.builtin.atomic_load(global atomic_int*)"(ptr addrspace(1) %p)
  %d = call <2 x i32> @"cpudev.builtin.min(uint2, uint)"(<2 x i32> %n, i32 1)
  %e = call <2 x float> @"cpudev.builtin.tan(float2)"(<2 x float> %x)
  %f = call float @"cpudev.builtin.dot(float2, float2)"(<2 x float> %x, <2 x float> %x)
  %g = call i32 (ptr addrspace(2), ...) @cpudev.builtin.printf(ptr addrspace(2) %format, i32 7)
  ret void
}

declare i64 @cpudev.global.id(i32)
declare i32 @cpudev.builtin.printf(ptr addrspace(2), ...)

; The symbol decides what LLVM's types leave open: the signedness, and whether the type is atomic.
; CHECK-LABEL: define internal i32 @"cpudev.builtin.atomic_max(global int*, int)"(
; CHECK-NEXT: atomicrmw max {{.*}} monotonic
; CHECK-LABEL: define internal i32 @"cpudev.builtin.atomic_max(global uint*, uint)"(
; CHECK-NEXT: atomicrmw umax {{.*}} monotonic
; CHECK-LABEL: define internal i32 @"cpudev.builtin.atomic_load(global atomic_int*)"(
; CHECK-NEXT: load atomic {{.*}} seq_cst
declare i32 @"cpudev.builtin.atomic_max(global int*, int)"(ptr addrspace(1), i32)
declare i32 @"cpudev.builtin.atomic_max(global uint*, uint)"(ptr addrspace(1), i32)
declare i32 @"cpudev.builtin.atomic_load(global atomic_int*)"(ptr addrspace(1))

; A scalar function without branches is repeated with vectors. Any other is called for each element.
; CHECK-LABEL: define internal <2 x i32> @"cpudev.builtin.min(uint2, uint)"(
; CHECK: call <2 x i32> @llvm.umin.v2i32(
; CHECK-LABEL: define internal <2 x float> @"cpudev.builtin.tan(float2)"(
; CHECK-COUNT-2: call float @"cpudev.builtin.tan(float)"(
declare <2 x i32> @"cpudev.builtin.min(uint2, uint)"(<2 x i32>, i32)
declare <2 x float> @"cpudev.builtin.tan(float2)"(<2 x float>)

; The library gives the overloads that are used, and no others.
; LIBRARY-DAG: define internal {{.*}}float @"cpudev.builtin.dot(float2, float2)"(
; LIBRARY-DAG: define internal {{.*}}float @"cpudev.builtin.tan(float)"(
declare float @"cpudev.builtin.dot(float2, float2)"(<2 x float>, <2 x float>)
declare float @"cpudev.builtin.cos(float)"(float)

;--- result.ll
; RESULT: 'sin(float)' is used but is not defined
declare i32 @"cpudev.builtin.sin(float)"(float) "cpudev.name-in-source"="sin(float)"
define void @k() {
  %sine = call i32 @"cpudev.builtin.sin(float)"(float 1.0)
  ret void
}
