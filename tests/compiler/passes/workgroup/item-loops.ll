; The loops that build-entries puts around a region's vector forms.
; RUN: cpudev-opt --options='--width 8' %s \
; RUN:   --passes=set-target-attributes,make-items,resolve-queries,split-barriers,choose-widths,vectorize,build-entries,prune \
; RUN:   | FileCheck %s

; A region without vector forms needs no remainder.
; RUN: cpudev-opt --passes=make-items,resolve-queries,split-barriers,build-entries %s \
; RUN:   | FileCheck %s --check-prefix=SCALAR --implicit-check-not=.edge
; SCALAR: define internal i32 @rows.axis0(

declare i64 @cpudev.global.id(i32)

; Whole vectors run in the entry, unless the row's ids cross a multiple of 2^31. The remainder runs
; the other items under a mask.
; CHECK-LABEL: define internal i32 @rows.axis0(
; CHECK: [[CHANGED:%.+]] = xor i32
; CHECK: icmp {{sgt|slt}} i32 [[CHANGED]],
; CHECK-DAG: store <8 x i32>
; CHECK-DAG: call void @rows.item.edge(
; CHECK-LABEL: define internal void @rows.item.edge(
; CHECK: call void @llvm.masked.store.v8i32
define void @rows(ptr addrspace(1) %out) "cpudev.stage"="kernel" {
  %id = call i64 @cpudev.global.id(i32 0)
  %at = getelementptr i32, ptr addrspace(1) %out, i64 %id
  store i32 7, ptr addrspace(1) %at
  ret void
}
