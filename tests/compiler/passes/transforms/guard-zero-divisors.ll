; RUN: cpudev-opt --passes=guard-zero-divisors %s | FileCheck %s

; A divisor that may be zero is replaced by 1 where it is.
; CHECK-LABEL: @variable(
; CHECK: [[ZERO:%.+]] = icmp eq i32 %d, 0
; CHECK: [[SAFE:%.+]] = select i1 [[ZERO]], i32 1, i32 %d
; CHECK: sdiv i32 %x, [[SAFE]]
define i32 @variable(i32 %x, i32 %d) {
  %q = sdiv i32 %x, %d
  ret i32 %q
}

; One zero element would make a whole vector's remainder undefined.
; CHECK-LABEL: @zero_element(
; CHECK: urem <2 x i32> %x, <i32 7, i32 1>
define <2 x i32> @zero_element(<2 x i32> %x) {
  %r = urem <2 x i32> %x, <i32 7, i32 0>
  ret <2 x i32> %r
}

; A nonzero constant needs no guard.
; CHECK-LABEL: @constant(
; CHECK-NEXT: sdiv i32 %x, 7
define i32 @constant(i32 %x) {
  %q = sdiv i32 %x, 7
  ret i32 %q
}

; A division of floats cannot trap.
; CHECK-LABEL: @real(
; CHECK-NEXT: fdiv float %x, %d
define float @real(float %x, float %d) {
  %q = fdiv float %x, %d
  ret float %q
}
