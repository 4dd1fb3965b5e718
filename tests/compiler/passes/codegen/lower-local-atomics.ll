; RUN: cpudev-opt --passes=lower-local-atomics %s | FileCheck %s

; Updates of local memory become plain loads and stores.
; CHECK-LABEL: @local(
; CHECK: [[OLD:%.+]] = load i32, ptr addrspace(3) %p
; CHECK: [[SUM:%.+]] = add i32 [[OLD]], 1
; CHECK: store i32 [[SUM]], ptr addrspace(3) %p
; CHECK-NOT: cmpxchg
; CHECK: [[CHOSEN:%.+]] = select i1 %{{.+}}, i32 9,
; CHECK: store i32 [[CHOSEN]], ptr addrspace(3) %p
define void @local(ptr addrspace(3) %p) {
  %old = atomicrmw add ptr addrspace(3) %p, i32 1 monotonic
  %pair = cmpxchg ptr addrspace(3) %p, i32 %old, i32 9 monotonic monotonic
  ret void
}

; Other threads reach a buffer.
; CHECK-LABEL: @global(
; CHECK-NEXT: atomicrmw add
; CHECK-NEXT: cmpxchg
define void @global(ptr addrspace(1) %p) {
  %old = atomicrmw add ptr addrspace(1) %p, i32 1 monotonic
  %pair = cmpxchg ptr addrspace(1) %p, i32 %old, i32 9 monotonic monotonic
  ret void
}

; A generic pointer may point into a buffer.
; CHECK-LABEL: @generic(
; CHECK-NEXT: atomicrmw add
; CHECK-NEXT: cmpxchg
define void @generic(ptr addrspace(4) %p) {
  %old = atomicrmw add ptr addrspace(4) %p, i32 1 monotonic
  %pair = cmpxchg ptr addrspace(4) %p, i32 %old, i32 9 monotonic monotonic
  ret void
}
