; RUN: cpudev-opt --passes=join-elements %s | FileCheck %s

; A bundle may be one value, constants, or elements in any order. Only the common flags stay.
; CHECK-LABEL: @products(
; CHECK: [[SWAPPED:%.+]] = shufflevector <2 x float> %a, <2 x float> poison, <2 x i32> <i32 1, i32 0>
; CHECK: [[SCALED:%.+]] = fmul nnan <2 x float> [[SWAPPED]], <float 2.000000e+00, float 3.000000e+00>
; CHECK: [[SUMS:%.+]] = call <2 x float> @llvm.fmuladd.v2f32(<2 x float> %a, <2 x float> %{{.*}}splat, <2 x float> [[SCALED]])
; CHECK-NEXT: store <2 x float> [[SUMS]]
define void @products(<2 x float> %a, <2 x float> %b, float %s, ptr %out) "cpudev.stage"="item" {
  %a0 = extractelement <2 x float> %a, i32 0
  %a1 = extractelement <2 x float> %a, i32 1
  %b0 = extractelement <2 x float> %b, i32 0
  %p = fmul fast float %a1, 2.0
  %x = call float @llvm.fmuladd.f32(float %a0, float %s, float %p)
  %q = fmul nnan float %a0, 3.0
  %y = call float @llvm.fmuladd.f32(float %a1, float %s, float %q)
  %half = insertelement <2 x float> poison, float %x, i32 0
  %both = insertelement <2 x float> %half, float %y, i32 1
  store <2 x float> %both, ptr %out
  ret void
}

; CHECK-LABEL: @two_operations(
; CHECK: store <2 x float> %both
define void @two_operations(<2 x float> %a, <2 x float> %b, float %s, ptr %out) "cpudev.stage"="item" {
  %a0 = extractelement <2 x float> %a, i32 0
  %a1 = extractelement <2 x float> %a, i32 1
  %b0 = extractelement <2 x float> %b, i32 0
  %x = fadd float %a0, %s
  %y = fsub float %a1, %s
  %half = insertelement <2 x float> poison, float %x, i32 0
  %both = insertelement <2 x float> %half, float %y, i32 1
  store <2 x float> %both, ptr %out
  ret void
}

; CHECK-LABEL: @two_vectors(
; CHECK: store <2 x float> %both
define void @two_vectors(<2 x float> %a, <2 x float> %b, float %s, ptr %out) "cpudev.stage"="item" {
  %a0 = extractelement <2 x float> %a, i32 0
  %a1 = extractelement <2 x float> %a, i32 1
  %b0 = extractelement <2 x float> %b, i32 0
  %x = fadd float %b0, %s
  %y = fadd float %a1, %s
  %half = insertelement <2 x float> poison, float %x, i32 0
  %both = insertelement <2 x float> %half, float %y, i32 1
  store <2 x float> %both, ptr %out
  ret void
}

; CHECK-LABEL: @may_trap(
; CHECK: store <2 x i32> %both
define void @may_trap(<2 x i32> %a, <2 x i32> %b, i32 %s, ptr %out) "cpudev.stage"="item" {
  %a0 = extractelement <2 x i32> %a, i32 0
  %a1 = extractelement <2 x i32> %a, i32 1
  %b0 = extractelement <2 x i32> %b, i32 0
  %x = udiv i32 %s, %a0
  %y = udiv i32 %s, %a1
  %half = insertelement <2 x i32> poison, i32 %x, i32 0
  %both = insertelement <2 x i32> %half, i32 %y, i32 1
  store <2 x i32> %both, ptr %out
  ret void
}

; CHECK-LABEL: @any_equal(
; CHECK: [[EQUAL:%.+]] = icmp eq <8 x i32> %a,
; CHECK: [[FROZEN:%.+]] = freeze <8 x i1> [[EQUAL]]
; CHECK: [[BITS:%.+]] = bitcast <8 x i1> [[FROZEN]] to i8
; CHECK: [[ANY:%.+]] = icmp ne i8 [[BITS]], 0
; CHECK: store i1 [[ANY]]
define void @any_equal(<8 x i32> %a, i32 %key, ptr %out) "cpudev.stage"="item" {
  %e0 = extractelement <8 x i32> %a, i32 0
  %c0 = icmp eq i32 %e0, %key
  %e1 = extractelement <8 x i32> %a, i32 1
  %c1 = icmp eq i32 %e1, %key
  %any1 = select i1 %c0, i1 true, i1 %c1
  %e2 = extractelement <8 x i32> %a, i32 2
  %c2 = icmp eq i32 %e2, %key
  %any2 = select i1 %any1, i1 true, i1 %c2
  %e3 = extractelement <8 x i32> %a, i32 3
  %c3 = icmp eq i32 %e3, %key
  %any3 = select i1 %any2, i1 true, i1 %c3
  %e4 = extractelement <8 x i32> %a, i32 4
  %c4 = icmp eq i32 %e4, %key
  %any4 = select i1 %any3, i1 true, i1 %c4
  %e5 = extractelement <8 x i32> %a, i32 5
  %c5 = icmp eq i32 %e5, %key
  %any5 = select i1 %any4, i1 true, i1 %c5
  %e6 = extractelement <8 x i32> %a, i32 6
  %c6 = icmp eq i32 %e6, %key
  %any6 = select i1 %any5, i1 true, i1 %c6
  %e7 = extractelement <8 x i32> %a, i32 7
  %c7 = icmp eq i32 %e7, %key
  %any7 = select i1 %any6, i1 true, i1 %c7
  store i1 %any7, ptr %out
  ret void
}
