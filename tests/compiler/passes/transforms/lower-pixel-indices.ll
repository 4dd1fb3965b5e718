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

; CHECK-LABEL: @scaled(
; CHECK: fcmp ogt float %product, -2.0
; CHECK: @llvm.floor.f32
; SSE2-LABEL: @scaled(
; SSE2-NOT: llvm.floor
; SSE2-LABEL: @two_integers(
define i32 @scaled(i32 %x) {
  %real = sitofp i32 %x to float
  %product = fmul float %real, 0.75
  %index = call i32 @cpudev.pixel-index(float %product)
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

; This constant is a shift. It could bring an integer that was rounded back into the image.
; CHECK-LABEL: @far(
; CHECK: %[[SIZE:.*]] = call float @llvm.fabs.f32(float 0xC170000000000000)
; CHECK: fcmp olt float %[[SIZE]], 1.310720e+05
; CHECK: select i1 {{.*}}, !prof
define i32 @far(i32 %x) {
  %real = sitofp i32 %x to float
  %sum = fadd float %real, -16777216.0
  %index = call i32 @cpudev.pixel-index(float %sum)
  ret i32 %index
}

; CHECK-LABEL: @shifted(
; CHECK: fmul float %shift, -1.6
; CHECK: %[[WHOLE:.*]] = ashr i32 %{{.*}}, 4
; CHECK: icmp eq i32 %[[WHOLE]],
; CHECK: %[[SUM:.*]] = add i32 %x, %[[WHOLE]]
; CHECK: select i1 %{{.*}}, i32 %[[SUM]], i32 %{{.*}}, !prof
define i32 @shifted(i32 %x) {
  %real = sitofp i32 %x to float
  %shift = load float, ptr @shared
  %sum = fsub float %real, %shift
  %index = call i32 @cpudev.pixel-index(float %sum)
  ret i32 %index
}

; CHECK-LABEL: @may_fuse(
; CHECK-NOT: !prof
; CHECK: ret i32
define i32 @may_fuse(i32 %x) {
  %real = sitofp i32 %x to float
  %step = load float, ptr @shared
  %shift = fmul contract float %step, 3.0
  %sum = fadd contract float %real, %shift
  %index = call i32 @cpudev.pixel-index(float %sum)
  ret i32 %index
}

; Each work-item may have a shift of its own.
; CHECK-LABEL: @displaced(
; CHECK-NOT: !prof
; CHECK: ret i32
define i32 @displaced(i32 %x, float %own) {
  %real = sitofp i32 %x to float
  %sum = fadd float %real, %own
  %index = call i32 @cpudev.pixel-index(float %sum)
  ret i32 %index
}

@shared = external global float
