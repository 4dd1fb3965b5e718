; RUN: cpudev-opt --passes=simplify-calls %s | FileCheck %s

; A small constant power becomes products.
; CHECK-LABEL: @cube(
; CHECK-NEXT: %[[SQUARE:.+]] = fmul float %x, %x
; CHECK-NEXT: %[[CUBE:.+]] = fmul float %[[SQUARE]], %x
; CHECK-NEXT: ret float %[[CUBE]]
define float @cube(float %x) {
  %result = call float @"cpudev.builtin.pown(float, int)"(float %x, i32 3)
  ret float %result
}

; A greater power would be less accurate that way.
; CHECK-LABEL: @sixth_power(
; CHECK-NEXT: call float @"cpudev.builtin.pown(float, int)"(
define float @sixth_power(float %x) {
  %result = call float @"cpudev.builtin.pown(float, int)"(float %x, i32 6)
  ret float %result
}

; No built-in has this result.
; CHECK-LABEL: @other_result(
; CHECK-NEXT: call float @"cpudev.builtin.pown(double, int)"(
define float @other_result(double %x) {
  %result = call float @"cpudev.builtin.pown(double, int)"(double %x, i32 3)
  ret float %result
}

; CHECK-LABEL: @minimum(
; CHECK-NEXT: %without_nan = call nnan float @"cpudev.builtin.min(float, float)"(
; CHECK-NEXT: %strict = call float @"cpudev.builtin.fmin(float, float)"(
define void @minimum(float %x, float %y) {
  %without_nan = call nnan float @"cpudev.builtin.fmin(float, float)"(float %x, float %y)
  %strict = call float @"cpudev.builtin.fmin(float, float)"(float %x, float %y)
  ret void
}

; Only floats have native functions.
; CHECK-LABEL: @sine(
; CHECK-NEXT: %relaxed = call afn float @"cpudev.builtin.native_sin(float)"(
; CHECK-NEXT: %strict = call float @"cpudev.builtin.sin(float)"(
; CHECK-NEXT: %double = call afn double @"cpudev.builtin.sin(double)"(
define void @sine(float %x, double %y) {
  %relaxed = call afn float @"cpudev.builtin.sin(float)"(float %x)
  %strict = call float @"cpudev.builtin.sin(float)"(float %x)
  %double = call afn double @"cpudev.builtin.sin(double)"(double %y)
  ret void
}

; A relaxed division by a root becomes a product, also if the root passes through a variable.
; CHECK-LABEL: @over_root(
; CHECK: %[[RECIPROCAL:.+]] = call double @"cpudev.builtin.rsqrt(double)"(double %x)
; CHECK-NEXT: fmul afn double %a, %[[RECIPROCAL]]
; CHECK-NEXT: %strict = fdiv double %a, %root
; CHECK-NEXT: %inverted = fdiv afn double %root, %a
define void @over_root(double %a, double %x) {
  %variable = alloca double
  %root = call afn double @"cpudev.builtin.sqrt(double)"(double %x)
  store double %root, ptr %variable
  %divisor = load double, ptr %variable
  %relaxed = fdiv afn double %a, %divisor
  %strict = fdiv double %a, %divisor
  %inverted = fdiv afn double %divisor, %a
  ret void
}

declare float @"cpudev.builtin.pown(float, int)"(float, i32)
declare float @"cpudev.builtin.pown(double, int)"(double, i32)
declare float @"cpudev.builtin.fmin(float, float)"(float, float)
declare float @"cpudev.builtin.sin(float)"(float)
declare double @"cpudev.builtin.sin(double)"(double)
declare double @"cpudev.builtin.sqrt(double)"(double)
