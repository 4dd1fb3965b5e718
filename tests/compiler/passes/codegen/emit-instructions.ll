; RUN: cpudev-opt --passes=emit-instructions --target=x86-64-v4 %s \
; RUN:   | FileCheck %s --implicit-check-not=@cpudev.x86

declare <16 x float> @cpudev.x86.rsqrt14.ps.16(<16 x float>)
declare <8 x double> @cpudev.x86.getmant.pd.8(<8 x double>)
declare float @cpudev.x86.rsqrt12.ps(float)
declare float @rsqrt12.ps(float)

; The instruction runs on all lanes.
; CHECK-LABEL: @vector(
; CHECK: @llvm.x86.avx512.rsqrt14.ps.512(<16 x float> %x, <16 x float> zeroinitializer, i16 -1)
define <16 x float> @vector(<16 x float> %x) {
  %y = call <16 x float> @cpudev.x86.rsqrt14.ps.16(<16 x float> %x)
  ret <16 x float> %y
}

; getmant also gets its interval, and the current rounding mode.
; CHECK-LABEL: @immediates(
; CHECK: @llvm.x86.avx512.mask.getmant.pd.512(<8 x double> %x, i32 12, {{.+}}, i8 -1, i32 4)
define <8 x double> @immediates(<8 x double> %x) {
  %y = call <8 x double> @cpudev.x86.getmant.pd.8(<8 x double> %x)
  ret <8 x double> %y
}

; A scalar passes through a 128-bit register.
; CHECK-LABEL: @scalar(
; CHECK: [[ALL:%.+]] = call <4 x float> @llvm.x86.sse.rsqrt.ps(
; CHECK: extractelement <4 x float> [[ALL]], i64 0
define float @scalar(float %x) {
  %y = call float @cpudev.x86.rsqrt12.ps(float %x)
  ret float %y
}

; A function without the prefix stands for no instruction.
; CHECK-LABEL: @ordinary(
; CHECK-NEXT: call float @rsqrt12.ps(float %x)
define float @ordinary(float %x) {
  %y = call float @rsqrt12.ps(float %x)
  ret float %y
}
