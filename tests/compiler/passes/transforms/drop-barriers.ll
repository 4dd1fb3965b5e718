; RUN: cpudev-opt --passes=make-items,drop-barriers %s | FileCheck %s

; CHECK-LABEL: @alone.item(
; CHECK-NEXT:  store i32 2
; CHECK-NEXT:  ret void
define void @alone(ptr addrspace(1) %a) #0 "cpudev.group-size"="1,1,1" {
  store i32 1, ptr addrspace(1) %a
  call void @cpudev.barrier(i32 2)
  store i32 2, ptr addrspace(1) %a
  ret void
}

; Another thread could tell if the stores were not ordered.
; CHECK-LABEL: @watched.item(
; CHECK-NEXT:  store i32 1
; CHECK-NEXT:  fence acq_rel
; CHECK-NEXT:  store volatile
define void @watched(ptr addrspace(1) %a, ptr addrspace(1) %flag) #0 "cpudev.group-size"="1,1,1" "cpudev.fences-at-barriers" {
  store i32 1, ptr addrspace(1) %a
  call void @cpudev.barrier(i32 2)
  store volatile i32 1, ptr addrspace(1) %flag
  ret void
}

; CHECK-LABEL: @pair.item(
; CHECK-NEXT:  call void @cpudev.barrier
define void @pair() #0 "cpudev.group-size"="1,2,1" {
  call void @cpudev.barrier(i32 2)
  ret void
}

; CHECK-LABEL: @any_size.item(
; CHECK-NEXT:  call void @cpudev.barrier
define void @any_size() #0 {
  call void @cpudev.barrier(i32 2)
  ret void
}

; CHECK-LABEL: @waits.item(
; CHECK-NEXT:  call void @cpudev.barrier
define void @waits() #0 "cpudev.group-size"="1,1,1" "cpudev.may-wait" {
  call void @cpudev.barrier(i32 2)
  ret void
}

declare void @cpudev.barrier(i32)
attributes #0 = { "cpudev.stage"="kernel" }
