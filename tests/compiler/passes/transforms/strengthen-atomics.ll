; RUN: cpudev-opt --passes=make-items,strengthen-atomics %s | FileCheck %s

declare void @use(i32)

; A spin lock acquires and releases.
; CHECK-LABEL: @lock.item(
; CHECK: cmpxchg {{.*}} acq_rel acquire
; CHECK: atomicrmw xchg {{.*}} acq_rel
define void @lock(ptr addrspace(1) %word) "cpudev.stage"="kernel" {
  br label %spin
spin:
  %outcome = cmpxchg ptr addrspace(1) %word, i32 0, i32 1 monotonic monotonic
  %taken = extractvalue { i32, i1 } %outcome, 1
  br i1 %taken, label %done, label %spin
done:
  atomicrmw xchg ptr addrspace(1) %word, i32 0 monotonic
  ret void
}

; So does a counter that is read after a fence. A stronger order and local memory are left, but a
; generic pointer may reach global memory.
; CHECK-LABEL: @fenced.item(
; CHECK: atomicrmw add ptr addrspace(1) %word, i32 1 acq_rel
; CHECK: atomicrmw add ptr addrspace(1) %word, i32 2 seq_cst
; CHECK: atomicrmw add ptr addrspace(3) %local, i32 3 monotonic
; CHECK: atomicrmw add ptr addrspace(4) %generic, i32 4 acq_rel
define void @fenced(ptr addrspace(1) %word, ptr addrspace(3) %local, ptr addrspace(4) %generic)
    "cpudev.stage"="kernel" {
  fence acq_rel
  %before = atomicrmw add ptr addrspace(1) %word, i32 1 monotonic
  call void @use(i32 %before)
  atomicrmw add ptr addrspace(1) %word, i32 2 seq_cst
  atomicrmw add ptr addrspace(3) %local, i32 3 monotonic
  atomicrmw add ptr addrspace(4) %generic, i32 4 monotonic
  ret void
}

; A fence for local memory is no sign of synchronizing threads.
; CHECK-LABEL: @local_fence.item(
; CHECK: atomicrmw add {{.*}} monotonic
define void @local_fence(ptr addrspace(1) %word) "cpudev.stage"="kernel" {
  fence syncscope("singlethread") acq_rel
  %before = atomicrmw add ptr addrspace(1) %word, i32 1 monotonic
  call void @use(i32 %before)
  ret void
}

; Nor is a counter that nobody reads.
; CHECK-LABEL: @unread.item(
; CHECK: atomicrmw add {{.*}} monotonic
define void @unread(ptr addrspace(1) %word) "cpudev.stage"="kernel" {
  fence acq_rel
  atomicrmw add ptr addrspace(1) %word, i32 1 monotonic
  ret void
}
