; RUN: cpudev-opt --passes=name-intrinsics %s | FileCheck %s

; A work-item function becomes its intrinsic.
; CHECK-LABEL: @query(
; CHECK-NEXT: %[[ID:.+]] = call i64 @cpudev.global.id(i32 %axis)
; CHECK-NEXT: ret i64 %[[ID]]
define i64 @query(i32 %axis) {
  %id = call i64 @"cpudev.builtin.get_global_id(uint)"(i32 %axis)
  ret i64 %id
}

; Scopes go, and the fences of OpenCL C 1.2 gain an order.
; CHECK-LABEL: @synchronize(
; CHECK-NEXT: call void @cpudev.barrier(i32 1)
; CHECK-NEXT: call void @cpudev.fence(i32 2, i32 %order)
; CHECK-NEXT: call void @cpudev.fence(i32 2, i32 5)
; CHECK-NEXT: call void @cpudev.fence(i32 2, i32 4)
define void @synchronize(i32 %order, i32 %scope) {
  call void @"cpudev.builtin.work_group_barrier(uint, memory_scope)"(i32 1, i32 %scope)
  call void @"cpudev.builtin.atomic_work_item_fence(uint, memory_order, memory_scope)"(i32 2, i32 %order, i32 %scope)
  call void @"cpudev.builtin.mem_fence(uint)"(i32 2)
  call void @"cpudev.builtin.read_mem_fence(uint)"(i32 2)
  ret void
}

; A declaration with another result or another parameter is not the work-item function.
; CHECK-LABEL: @look_alikes(
; CHECK-NEXT: call float @"cpudev.builtin.get_local_id(uint)"(
; CHECK-NEXT: call i64 @"cpudev.builtin.get_global_id(int)"(
define void @look_alikes() {
  %a = call float @"cpudev.builtin.get_local_id(uint)"(i32 0)
  %b = call i64 @"cpudev.builtin.get_global_id(int)"(i32 0)
  ret void
}

declare i64 @"cpudev.builtin.get_global_id(uint)"(i32)
declare i64 @"cpudev.builtin.get_global_id(int)"(i32)
declare float @"cpudev.builtin.get_local_id(uint)"(i32)
declare void @"cpudev.builtin.work_group_barrier(uint, memory_scope)"(i32, i32)
declare void @"cpudev.builtin.atomic_work_item_fence(uint, memory_order, memory_scope)"(i32, i32, i32)
declare void @"cpudev.builtin.mem_fence(uint)"(i32)
declare void @"cpudev.builtin.read_mem_fence(uint)"(i32)
