; RUN: cpudev-opt --passes=fold-permutations %s | FileCheck %s

declare <4 x float> @cpudev.permute.2.2.v4float(<4 x i32>, <4 x float>, <4 x float>)
declare <4 x float> @cpudev.permute.4.1.v4float(<4 x i32>, <4 x float>)

; An index picks within its own segment of each source.
; CHECK-LABEL: @segments(
; CHECK: shufflevector <4 x float> %a, <4 x float> %b, <4 x i32> <i32 1, i32 4, i32 7, i32 2>
define <4 x float> @segments(<4 x float> %a, <4 x float> %b) {
  %r = call <4 x float> @cpudev.permute.2.2.v4float(<4 x i32> <i32 1, i32 2, i32 3, i32 0>, <4 x float> %a, <4 x float> %b)
  ret <4 x float> %r
}

; High bits do not count, and an undefined index picks the first element.
; CHECK-LABEL: @odd_indices(
; CHECK: shufflevector <4 x float> %a, <4 x float> %a, <4 x i32> <i32 3, i32 2, i32 0, i32 1>
define <4 x float> @odd_indices(<4 x float> %a) {
  %r = call <4 x float> @cpudev.permute.4.1.v4float(<4 x i32> <i32 -1, i32 6, i32 poison, i32 1>, <4 x float> %a)
  ret <4 x float> %r
}

; CHECK-LABEL: @from_data(
; CHECK: call <4 x float> @cpudev.permute.4.1.v4float
define <4 x float> @from_data(<4 x i32> %indices, <4 x float> %a) {
  %r = call <4 x float> @cpudev.permute.4.1.v4float(<4 x i32> %indices, <4 x float> %a)
  ret <4 x float> %r
}
