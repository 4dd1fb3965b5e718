; RUN: cpudev-opt --passes=share-reciprocals %s | FileCheck %s

; Three divisions share a reciprocal. It is scaled for a divisor over 2^126 or under 2^-126, and the
; products have no flags that would let the two factors be multiplied first.
; CHECK-LABEL: @three(
; CHECK: [[HUGE:%.+]] = fcmp ogt float %{{.+}}, 0x47D0000000000000
; CHECK: [[TINY:%.+]] = fcmp olt float %{{.+}}, 0x3810000000000000
; CHECK: [[DOWN:%.+]] = select i1 [[HUGE]], float 2.500000e-01, float 1.0
; CHECK: [[SCALE:%.+]] = select i1 [[TINY]], float 0x4170000000000000, float [[DOWN]]
; CHECK: [[SCALED:%.+]] = fmul float %d, [[SCALE]]
; CHECK: [[RECIPROCAL:%.+]] = fdiv float 1.000000e+00, [[SCALED]]
; CHECK: [[PRODUCT:%.+]] = fmul float %x, [[RECIPROCAL]]
; CHECK: fmul float [[PRODUCT]], [[SCALE]]
; CHECK-NOT: fdiv
define float @three(float %x, float %d) {
  %a = fdiv afn float %x, %d
  %b = fdiv afn float %a, %d
  %c = fdiv afn float %b, %d
  ret float %c
}

; Two cost less than the reciprocal.
; CHECK-LABEL: @two(
; CHECK-NEXT: %a = fdiv afn
; CHECK-NEXT: %b = fdiv afn
define float @two(float %x, float %d) {
  %a = fdiv afn float %x, %d
  %b = fdiv afn float %a, %d
  ret float %b
}

; Exact divisions must round once.
; CHECK-LABEL: @exact(
; CHECK-COUNT-3: fdiv float %{{.+}}, %d
define float @exact(float %x, float %d) {
  %a = fdiv float %x, %d
  %b = fdiv float %a, %d
  %c = fdiv float %b, %d
  ret float %c
}

; One division in a loop is enough, if its divisor is invariant.
; CHECK-LABEL: @invariant(
; CHECK: fdiv float 1.0
; CHECK: loop:
; CHECK-NOT: fdiv
define float @invariant(float %d) {
start:
  br label %loop
loop:
  %x = phi float [ 9.0, %start ], [ %next, %loop ]
  %next = fdiv afn float %x, %d
  %again = fcmp ogt float %next, 1.0
  br i1 %again, label %loop, label %end
end:
  ret float %next
}

; CHECK-LABEL: @changing(
; CHECK: %next = fdiv afn float %d, %x
define float @changing(float %d) {
start:
  br label %loop
loop:
  %x = phi float [ 9.0, %start ], [ %next, %loop ]
  %next = fdiv afn float %d, %x
  %again = fcmp ogt float %next, 1.0
  br i1 %again, label %loop, label %end
end:
  ret float %next
}
