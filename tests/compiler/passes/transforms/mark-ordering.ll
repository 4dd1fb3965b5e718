; RUN: cpudev-opt --passes=make-items,mark-ordering %s | FileCheck %s
; The facts of a function are printed in the order of their names. analysis/waiting.ll and
; analysis/termination.ll have more loops.

declare void @cpudev.barrier(i32)

; A loop that polls a flag may wait.
; CHECK: "0" "cpudev.kernel"="polls" "cpudev.may-wait"
define void @polls(ptr addrspace(1) %flag) "cpudev.stage"="kernel" {
  br label %poll
poll:
  %set = load atomic i8, ptr addrspace(1) %flag monotonic, align 1
  %unset = icmp eq i8 %set, 0
  br i1 %unset, label %poll, label %done
done:
  ret void
}

; Another thread can synchronize with an atomic store, and so tell what came before the barrier.
; CHECK: "cpudev.fences-at-barriers" "cpudev.kernel"="publishes" "cpudev.stage"
define void @publishes(ptr addrspace(1) %flag) "cpudev.stage"="kernel" {
  call void @cpudev.barrier(i32 2)
  store atomic i32 1, ptr addrspace(1) %flag monotonic, align 4
  ret void
}

; So it can with a volatile one.
; CHECK: "cpudev.fences-at-barriers" "cpudev.kernel"="volatile"
define void @volatile(ptr addrspace(1) %flag) "cpudev.stage"="kernel" {
  call void @cpudev.barrier(i32 2)
  store volatile i32 1, ptr addrspace(1) %flag
  ret void
}

; It cannot with a plain one.
; CHECK: "0" "cpudev.kernel"="plain" "cpudev.stage"
define void @plain(ptr addrspace(1) %flag) "cpudev.stage"="kernel" {
  call void @cpudev.barrier(i32 2)
  store i32 1, ptr addrspace(1) %flag
  ret void
}

; A barrier for local memory promises other threads nothing.
; CHECK: "0" "cpudev.kernel"="local_barrier" "cpudev.stage"
define void @local_barrier(ptr addrspace(1) %flag) "cpudev.stage"="kernel" {
  call void @cpudev.barrier(i32 1)
  store atomic i32 1, ptr addrspace(1) %flag monotonic, align 4
  ret void
}
