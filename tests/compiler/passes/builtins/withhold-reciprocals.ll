; RUN: cpudev-opt --passes=withhold-reciprocals %s | FileCheck %s

; Only a division by a constant with a normal reciprocal keeps `arcp`. 2^127 has a subnormal one.
; A sum loses the flag too, since LLVM can make a division that has the flags of a sum.
; CHECK: %by_three = fdiv nnan arcp float
; CHECK: %by_huge = fdiv nnan float
; CHECK: %by_variable = fdiv nnan float
; CHECK: %sum = fadd nnan float
define void @divide(float %x, float %y) {
  %by_three = fdiv nnan arcp float %x, 3.0
  %by_huge = fdiv nnan arcp float %x, 0x47E0000000000000
  %by_variable = fdiv nnan arcp float %x, %y
  %sum = fadd nnan arcp float %x, %y
  ret void
}
