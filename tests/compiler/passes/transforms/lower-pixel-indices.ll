; RUN: cpudev-opt --passes=lower-pixel-indices %s | FileCheck %s
; RUN: cpudev-opt --passes=lower-pixel-indices --target=x86-64 %s | FileCheck %s --check-prefix=SSE2

declare i32 @cpudev.pixel-index(float) nounwind willreturn memory(none)

; CHECK-LABEL: @centre(
; CHECK-NEXT: %[[BELOW:.*]] = call i32 @llvm.smin.i32(i32 %x, i32 2097152)
; CHECK-NEXT: %[[ABOVE:.*]] = call i32 @llvm.smax.i32(i32 %[[BELOW]], i32 -2097152)
; CHECK-NEXT: add i32 %[[ABOVE]], -1
define i32 @centre(i32 %x) {
  %real = sitofp i32 %x to float
  %centre = fadd float %real, 0.5
  %left = fadd float %centre, -1.0
  %index = call i32 @cpudev.pixel-index(float %left)
  ret i32 %index
}

; CHECK-LABEL: @of_id(
; CHECK-NEXT: @llvm.umin.i64(i64 %x, i64 2097152)
; CHECK-NEXT: trunc
define i32 @of_id(i64 %x) {
  %real = uitofp i64 %x to float
  %index = call i32 @cpudev.pixel-index(float %real)
  ret i32 %index
}

; The sum with this constant could round up to the next pixel.
; CHECK-LABEL: @inexact(
; CHECK: fcmp ogt float %sum, -2.0
; CHECK: @llvm.floor.f32
; SSE2-LABEL: @inexact(
; SSE2-NOT: llvm.floor
; SSE2-LABEL: @far(
define i32 @inexact(i32 %x) {
  %real = sitofp i32 %x to float
  %sum = fadd float %real, 0x3FEFFFFFE0000000
  %index = call i32 @cpudev.pixel-index(float %sum)
  ret i32 %index
}

; This one could bring an integer that was rounded back into the image.
; CHECK-LABEL: @far(
; CHECK: @llvm.floor.f32
define i32 @far(i32 %x) {
  %real = sitofp i32 %x to float
  %sum = fadd float %real, -16777216.0
  %index = call i32 @cpudev.pixel-index(float %sum)
  ret i32 %index
}

; CHECK-LABEL: @two_integers(
; CHECK: %[[SUM:.*]] = sub i32 %{{.*}}, %dx
; CHECK: %[[ROUNDED:.*]] = fptosi
; CHECK: select i1 %{{.*}}, i32 %[[SUM]], i32 %[[ROUNDED]], !prof
define i32 @two_integers(i32 %x, i32 %dx) {
  %real = sitofp i32 %x to float
  %step = sitofp i32 %dx to float
  %centre = fadd float %real, 0.5
  %sum = fsub float %centre, %step
  %index = call i32 @cpudev.pixel-index(float %sum)
  ret i32 %index
}
