; RUN: cpudev-opt --passes=make-items,lower-fences %s | FileCheck %s

; The flags are 1 for local memory and 2 for global memory. The orders are 0 for relaxed, 2 for
; acquire, 3 for release and 5 for sequentially consistent.
declare void @cpudev.fence(i32, i32)
declare void @cpudev.barrier(i32)

; Each order becomes one at least as strong, and a relaxed fence does nothing.
; CHECK-LABEL: @orders.item(
; CHECK-NEXT: fence acq_rel
; CHECK-NEXT: fence acq_rel
; CHECK-NEXT: fence seq_cst
; CHECK-NEXT: ret void
define void @orders() "cpudev.stage"="kernel" {
  call void @cpudev.fence(i32 2, i32 2)
  call void @cpudev.fence(i32 2, i32 3)
  call void @cpudev.fence(i32 3, i32 5)
  call void @cpudev.fence(i32 2, i32 0)
  ret void
}

; A fence for local memory binds only the compiler.
; CHECK-LABEL: @local.item(
; CHECK-NEXT: fence syncscope("singlethread") seq_cst
define void @local() "cpudev.stage"="kernel" {
  call void @cpudev.fence(i32 1, i32 5)
  ret void
}

; Flags and an order that are not constant count as the strongest.
; CHECK-LABEL: @unknown.item(
; CHECK-NEXT: fence seq_cst
define void @unknown(i32 %flags, i32 %order) "cpudev.stage"="kernel" {
  call void @cpudev.fence(i32 %flags, i32 %order)
  ret void
}

; A barrier stays a call, which LLVM must not duplicate.
; CHECK-LABEL: @barrier.item(
; CHECK-NEXT: call void @cpudev.barrier(i32 2) #[[ONCE:[0-9]+]]
; CHECK: attributes #[[ONCE]] = { noduplicate }
define void @barrier() "cpudev.stage"="kernel" {
  call void @cpudev.barrier(i32 2)
  ret void
}
