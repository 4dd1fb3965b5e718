; RUN: cpudev-opt --passes=make-items,resolve-queries,defer-atomic-adds,inline-deferred-adds %s \
; RUN:   | FileCheck %s --implicit-check-not='call void @cpudev.defer.add'

declare i64 @cpudev.global.id(i32)

define void @helper() {
  ret void
}

; The add goes to its counter's entry, and raises the balance. While that is high enough, another
; counter in the entry is flushed first; otherwise the add is made at once. Calls of other functions
; are left.
; CHECK-LABEL: @histogram.item(
; CHECK: call void @helper()
; CHECK: %[[ENTRY:.*]] = getelementptr { ptr addrspace(1), i64 }, ptr %deferred_adds
; CHECK: %[[HELD:.*]] = load ptr addrspace(1), ptr %[[ENTRY]]
; CHECK: icmp eq ptr addrspace(1) %[[HELD]], %bin
; CHECK: add i32 %{{.*}}, 5
; CHECK: add i64 %{{.*}}, 1
; CHECK: call void @llvm.prefetch.p1(ptr addrspace(1) %bin,
; CHECK: icmp sge i64 %{{.*}}, -32
; CHECK-DAG: atomicrmw add ptr addrspace(1) %bin, i32 5 seq_cst
; CHECK-DAG: %[[EVICTED:.*]] = load ptr addrspace(1), ptr %[[ENTRY]]
; CHECK-DAG: atomicrmw add ptr addrspace(1) %[[EVICTED]], {{.*}} seq_cst
; CHECK-DAG: store ptr addrspace(1) %bin, ptr %[[ENTRY]]
; CHECK-DAG: store i32 5
define void @histogram(ptr addrspace(1) %bins) "cpudev.stage"="kernel" {
  call void @helper()
  %id = call i64 @cpudev.global.id(i32 0)
  %bin = getelementptr i32, ptr addrspace(1) %bins, i64 %id
  atomicrmw add ptr addrspace(1) %bin, i32 5 monotonic
  ret void
}
