; RUN: cpudev-opt --passes=make-items,lower-fences,optimize-items %s | FileCheck %s
; RUN: cpudev-opt --passes=make-items,lower-fences,optimize-items --options=-cl-opt-disable %s \
; RUN:   | FileCheck %s --check-prefix=OFF

declare void @cpudev.barrier(i32) convergent nounwind

; A load takes the value that was just stored, unless optimisation is off.
; CHECK-LABEL: @forwarded.item(
; CHECK: store i32 7, ptr addrspace(1) %out
; OFF-LABEL: @forwarded.item(
; OFF: store i32 %value, ptr addrspace(1) %out
define void @forwarded(ptr addrspace(1) %out, ptr addrspace(3) %shared) "cpudev.stage"="kernel" {
  store i32 7, ptr addrspace(3) %shared
  %value = load i32, ptr addrspace(3) %shared
  store i32 %value, ptr addrspace(1) %out
  ret void
}

; At a barrier, another work-item may have stored something else.
; CHECK-LABEL: @barrier.item(
; CHECK: store i32 %value, ptr addrspace(1) %out
define void @barrier(ptr addrspace(1) %out, ptr addrspace(3) %shared) "cpudev.stage"="kernel" {
  store i32 7, ptr addrspace(3) %shared
  call void @cpudev.barrier(i32 1)
  %value = load i32, ptr addrspace(3) %shared
  store i32 %value, ptr addrspace(1) %out
  ret void
}

; A short loop is unrolled.
; CHECK-LABEL: @loop.item(
; CHECK-COUNT-2: store volatile
; CHECK-NEXT: ret void
define void @loop(ptr addrspace(1) %out) "cpudev.stage"="kernel" {
entry:
  br label %body
body:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  store volatile i32 %i, ptr addrspace(1) %out
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 2
  br i1 %more, label %body, label %done
done:
  ret void
}

; With a barrier in it, it is not.
; CHECK-LABEL: @loop_with_barrier.item(
; CHECK: call void @cpudev.barrier
; CHECK-NOT: call void @cpudev.barrier
; CHECK: br i1
define void @loop_with_barrier(ptr addrspace(1) %out) "cpudev.stage"="kernel" {
entry:
  br label %body
body:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  store volatile i32 %i, ptr addrspace(1) %out
  call void @cpudev.barrier(i32 1)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 2
  br i1 %more, label %body, label %done
done:
  ret void
}
