; RUN: cpudev-opt --passes=make-items,split-barriers,drop-anchors %s | FileCheck %s

; CHECK-LABEL: define {{.+}} @k.
; CHECK:       call void @cpudev.sub-group.meet()
; CHECK:       call i1 @cpudev.sub-group.anchor()
; CHECK-LABEL: define {{.+}} @k.
; CHECK-NOT:   anchor
; CHECK:       store i8 0, ptr addrspace(1) %a
define void @k(ptr addrspace(1) %a) "cpudev.stage"="kernel" "cpudev.sub-group-size"="8" {
  call void @cpudev.sub-group.meet()
  %kept = call i1 @cpudev.sub-group.anchor()
  call void @cpudev.barrier(i32 2)
  %dropped = call i1 @cpudev.sub-group.anchor()
  %byte = zext i1 %dropped to i8
  store i8 %byte, ptr addrspace(1) %a
  ret void
}

declare void @cpudev.sub-group.meet() convergent
declare i1 @cpudev.sub-group.anchor() convergent
declare void @cpudev.barrier(i32)
