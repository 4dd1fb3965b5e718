; RUN: cpudev-opt --passes=guard-ternary-logic --target=x86-64-v4 %s | FileCheck %s
; Only AVX-512 has the instruction.
; RUN: cpudev-opt --passes=guard-ternary-logic --target=x86-64-v3 %s | not grep arithmetic.fence

; CHECK-LABEL: @bits(
; CHECK: call <16 x float> @llvm.arithmetic.fence
; CHECK: select <16 x i1> %c, <16 x i32> %{{[0-9]+}}, <16 x i32> %x
define <16 x i32> @bits(<16 x i1> %c, <16 x i32> %x, <16 x i32> %y) {
  %low = and <16 x i32> %x, splat (i32 255)
  %high = and <16 x i32> %y, splat (i32 -256)
  %both = or <16 x i32> %low, %high
  %result = select <16 x i1> %c, <16 x i32> %both, <16 x i32> %x
  ret <16 x i32> %result
}

; CHECK-LABEL: @sign(
; CHECK: [[FENCED:%.+]] = call <8 x double> @llvm.arithmetic.fence.v8f64(<8 x double> %signed)
; CHECK: select <8 x i1> %c, <8 x double> %x, <8 x double> [[FENCED]]
define <8 x double> @sign(<8 x i1> %c, <8 x double> %x, <8 x double> %y) {
  %signed = call <8 x double> @llvm.copysign.v8f64(<8 x double> %x, <8 x double> %y)
  %result = select <8 x i1> %c, <8 x double> %x, <8 x double> %signed
  ret <8 x double> %result
}

; A plain sum keeps its mask.
; CHECK-LABEL: @sum(
; CHECK-NEXT: add
; CHECK-NEXT: select
define <16 x i32> @sum(<16 x i1> %c, <16 x i32> %x, <16 x i32> %y) {
  %both = add <16 x i32> %x, %y
  %result = select <16 x i1> %c, <16 x i32> %both, <16 x i32> %x
  ret <16 x i32> %result
}
