; RUN: cpudev-opt --passes=multiply-in-place %s | FileCheck %s
; It needs AVX2.
; RUN: cpudev-opt --passes=multiply-in-place --target=x86-64-v2 %s | not grep shufflevector

; The even lanes are multiplied, then the odd ones, and a shuffle takes the high halves.
; CHECK-LABEL: @unsigned(
; CHECK: freeze <8 x i32>
; CHECK: shl <4 x i64>
; CHECK: lshr <4 x i64>
; CHECK-COUNT-2: mul <4 x i64>
; CHECK: shufflevector {{.+}} <i32 1, i32 9, i32 3, i32 11, i32 5, i32 13, i32 7, i32 15>
; CHECK-NOT: mul
; CHECK: ret
define <8 x i32> @unsigned(<8 x i32> %a, <8 x i32> %b) {
  %x = zext <8 x i32> %a to <8 x i64>
  %y = zext <8 x i32> %b to <8 x i64>
  %product = mul <8 x i64> %x, %y
  %shifted = lshr <8 x i64> %product, splat (i64 32)
  %high = trunc <8 x i64> %shifted to <8 x i32>
  ret <8 x i32> %high
}

; Signed factors are extended by arithmetic shifts.
; CHECK-LABEL: @signed(
; CHECK-COUNT-4: ashr <4 x i64>
define <8 x i32> @signed(<8 x i32> %a, <8 x i32> %b) {
  %x = sext <8 x i32> %a to <8 x i64>
  %y = sext <8 x i32> %b to <8 x i64>
  %product = mul <8 x i64> %x, %y
  %shifted = lshr <8 x i64> %product, splat (i64 32)
  %high = trunc <8 x i64> %shifted to <8 x i32>
  ret <8 x i32> %high
}

; Both halves are used, as in a round of Philox. The flag would not hold for the new halves.
; CHECK-LABEL: @both_halves(
; CHECK-NOT: mul <8 x i64>
; CHECK: shufflevector {{.+}} <i32 1, i32 9, i32 3, i32 11, i32 5, i32 13, i32 7, i32 15>
; CHECK: shufflevector {{.+}} <i32 0, i32 8, i32 2, i32 10, i32 4, i32 12, i32 6, i32 14>
; CHECK: %mixed = trunc <8 x i64>
define <8 x i32> @both_halves(<8 x i32> %a, <8 x i32> %b) {
  %x = sext <8 x i32> %a to <8 x i64>
  %y = sext <8 x i32> %b to <8 x i64>
  %product = mul <8 x i64> %x, %y
  %shifted = ashr <8 x i64> %product, splat (i64 32)
  %wide = xor <8 x i64> %shifted, %product
  %mixed = trunc nsw <8 x i64> %wide to <8 x i32>
  ret <8 x i32> %mixed
}

; The whole product is needed anyway.
; CHECK-LABEL: @whole(
; CHECK: %product = mul <8 x i64>
define <8 x i32> @whole(<8 x i32> %a, ptr %p) {
  %x = zext <8 x i32> %a to <8 x i64>
  %product = mul <8 x i64> %x, %x
  store <8 x i64> %product, ptr %p
  %shifted = lshr <8 x i64> %product, splat (i64 32)
  %high = trunc <8 x i64> %shifted to <8 x i32>
  ret <8 x i32> %high
}

; No one extension suits both factors.
; CHECK-LABEL: @mixed(
; CHECK: %product = mul <8 x i64>
define <8 x i32> @mixed(<8 x i32> %a, <8 x i32> %b) {
  %x = zext <8 x i32> %a to <8 x i64>
  %y = sext <8 x i32> %b to <8 x i64>
  %product = mul <8 x i64> %x, %y
  %shifted = lshr <8 x i64> %product, splat (i64 32)
  %high = trunc <8 x i64> %shifted to <8 x i32>
  ret <8 x i32> %high
}

; These bits are not the high half.
; CHECK-LABEL: @other_shift(
; CHECK: %product = mul <8 x i64>
define <8 x i32> @other_shift(<8 x i32> %a, <8 x i32> %b) {
  %x = zext <8 x i32> %a to <8 x i64>
  %y = zext <8 x i32> %b to <8 x i64>
  %product = mul <8 x i64> %x, %y
  %shifted = lshr <8 x i64> %product, splat (i64 31)
  %high = trunc <8 x i64> %shifted to <8 x i32>
  ret <8 x i32> %high
}
