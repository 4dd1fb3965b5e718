; RUN: cpudev-opt --passes=set-target-attributes %s \
; RUN:   | FileCheck %s --implicit-check-not=unsafe-fp-math --implicit-check-not=vector-width
; RUN: cpudev-opt --passes=set-target-attributes --target=x86-64-v4 %s \
; RUN:   | FileCheck %s --check-prefix=AVX512

; A function with code gets the target's attributes, and loses those that relax all of its maths.
; CHECK: define void @defined() #[[DEFINED:[0-9]+]]
define void @defined() "unsafe-fp-math"="true" {
  ret void
}

; A declaration is left.
; CHECK: declare void @declared(){{$}}
declare void @declared()

; CHECK: attributes #[[DEFINED]] = { uwtable "denormal-fp-math"="dynamic,dynamic"
; CHECK-SAME: "probe-stack"="inline-asm" "reciprocal-estimates"="none"
; CHECK-SAME: "target-features"="{{[^"]*}}+avx2

; LLVM uses whole AVX-512 registers only if it is told to.
; AVX512: "min-legal-vector-width"="512" "prefer-vector-width"="512"
