; RUN: cpudev-opt --passes=divide-vectors %s | FileCheck %s
; RUN: cpudev-opt --passes=divide-vectors --options=-cl-opt-disable %s | not grep fdiv

; CHECK-LABEL: @by_data(
; CHECK: fdiv <4 x double>
; CHECK-NOT: udiv
define <4 x i32> @by_data(<4 x i32> %a, <4 x i32> %b) {
  %r = udiv <4 x i32> %a, %b
  ret <4 x i32> %r
}

; CHECK-LABEL: @longs(
; CHECK: freeze <4 x i64> %a
; CHECK: icmp ult <4 x i64> %{{.*}}, <i64 2147483648,
; CHECK: fdiv double
; CHECK: fmul <4 x double>
; CHECK: urem i64
; CHECK-NOT: urem <4 x i64>
define <4 x i64> @longs(<4 x i64> %a, i64 %b) {
  %first = insertelement <4 x i64> poison, i64 %b, i64 0
  %shared = shufflevector <4 x i64> %first, <4 x i64> poison, <4 x i32> zeroinitializer
  %r = urem <4 x i64> %a, %shared
  ret <4 x i64> %r
}

; CHECK-LABEL: @others(
; CHECK: udiv <2 x i32> %a, <i32 3, i32 5>
; CHECK: srem <2 x i64>
; CHECK: sdiv i32
define void @others(<2 x i32> %a, <2 x i64> %b, i32 %c) {
  %by_constants = udiv <2 x i32> %a, <i32 3, i32 5>
  %too_few = srem <2 x i64> %b, %b
  %scalar = sdiv i32 %c, %c
  ret void
}
