; RUN: cpudev-opt --passes=withhold-reassociation %s | FileCheck %s

; With the constant 2^100 in it, a function's products and quotients lose `reassoc`. Sums keep it.
; CHECK-LABEL: @huge(
; CHECK-NEXT: fmul float
; CHECK-NEXT: fdiv float
; CHECK-NEXT: fadd reassoc float
define void @huge(float %x, float %y) {
  %product = fmul reassoc float %x, 0x4630000000000000
  %quotient = fdiv reassoc float %x, %y
  %sum = fadd reassoc float %x, %y
  ret void
}

; One tiny element of a vector is enough.
; CHECK-LABEL: @tiny(
; CHECK-NEXT: fmul <2 x float>
define void @tiny(<2 x float> %x) {
  %product = fmul reassoc <2 x float> %x, <float 1.0, float 0x39B0000000000000>
  ret void
}

; For a double, 2^100 is moderate.
; CHECK-LABEL: @moderate(
; CHECK-NEXT: fmul reassoc double
define void @moderate(double %x) {
  %product = fmul reassoc double %x, 0x4630000000000000
  ret void
}
