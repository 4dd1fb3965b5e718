; Gathers whose lanes may lie in a window, and selects that rarely lose a stride.
; RUN: cpudev-opt --passes=make-items,resolve-queries,split-barriers,choose-widths,vectorize \
; RUN:   --options='--width 8' %s | FileCheck %s

; CHECK-LABEL: @resampled.item.wide(
; CHECK: @llvm.vector.reduce.and.v8i1
; CHECK: = load <8 x i32>
; CHECK: @llvm.vector.reduce.umax.v8i32
; CHECK: @llvm.masked.load.v8i32
; CHECK: @cpudev.permute.8.1
; CHECK: @llvm.masked.gather.v8i32
; CHECK-LABEL: @resampled.item.masked(
define void @resampled(ptr addrspace(1) %a, ptr addrspace(1) %out, i32 %last) #0 {
  %i = call i64 @cpudev.global.id(i32 0)
  %real = uitofp i64 %i to float
  %scaled = fmul float %real, 0.75
  %whole = fptosi float %scaled to i32
  %k = call i32 @llvm.smin.i32(i32 %whole, i32 %last)
  %j = sext i32 %k to i64
  %p = getelementptr i32, ptr addrspace(1) %a, i64 %j
  %x = load i32, ptr addrspace(1) %p
  %q = getelementptr i32, ptr addrspace(1) %out, i64 %i
  store i32 %x, ptr addrspace(1) %q
  ret void
}

; An index that comes from memory is not worth the test.
; CHECK-LABEL: @looked_up.item.wide(
; CHECK-NOT: reduce.umax
; CHECK: @llvm.masked.gather.v8i32
; CHECK-LABEL: @looked_up.item.masked(
define void @looked_up(ptr addrspace(1) %a, ptr addrspace(1) %out, i32 %last) #0 {
  %i = call i64 @cpudev.global.id(i32 0)
  %q = getelementptr i32, ptr addrspace(1) %out, i64 %i
  %whole = load i32, ptr addrspace(1) %q
  %k = call i32 @llvm.smin.i32(i32 %whole, i32 %last)
  %j = sext i32 %k to i64
  %p = getelementptr i32, ptr addrspace(1) %a, i64 %j
  %x = load i32, ptr addrspace(1) %p
  store i32 %x, ptr addrspace(1) %q
  ret void
}

; The wide form bails out if the select takes its rare operand.
; CHECK-LABEL: @usually.item.wide(
; CHECK-NOT: gather
; CHECK: load <8 x i32>
; CHECK-LABEL: @usually.item.masked(
; CHECK: @llvm.masked.gather.v8i32
; CHECK-LABEL: @usually.item(
define void @usually(ptr addrspace(1) %a, ptr addrspace(1) %out, i1 %is_usual) #0 {
  %i = call i64 @cpudev.global.id(i32 0)
  %square = mul i64 %i, %i
  %j = select i1 %is_usual, i64 %i, i64 %square, !prof !{!"branch_weights", i32 2000, i32 1}
  %p = getelementptr i32, ptr addrspace(1) %a, i64 %j
  %x = load i32, ptr addrspace(1) %p
  %q = getelementptr i32, ptr addrspace(1) %out, i64 %i
  store i32 %x, ptr addrspace(1) %q
  ret void
}

declare i64 @cpudev.global.id(i32)

attributes #0 = { "cpudev.stage"="kernel" }
