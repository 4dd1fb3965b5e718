; RUN: cpudev-opt --passes=make-items,relax-volatile-variables %s | FileCheck %s
; RUN: cpudev-opt --passes=make-items,relax-volatile-variables --options=-cl-opt-disable %s \
; RUN:   | FileCheck %s --check-prefix=OFF

; CHECK-LABEL: @set_once.item(
; CHECK: store i32 %n
; CHECK: load i32
; OFF: store volatile i32 %n, ptr %index
define void @set_once(i32 %n) "cpudev.stage"="kernel" {
  %index = alloca i32
  store volatile i32 %n, ptr %index
  %value = load volatile i32, ptr %index
  ret void
}

; CHECK-LABEL: @others.item(
; CHECK-COUNT-4: store volatile
define void @others(i32 %n, float %x, ptr addrspace(1) %out) "cpudev.stage"="kernel" {
  %set_twice = alloca i32
  %real = alloca float
  %escapes = alloca i32
  store volatile i32 0, ptr %set_twice
  store volatile i32 %n, ptr %set_twice
  store volatile float %x, ptr %real
  store volatile i32 %n, ptr %escapes
  store ptr %escapes, ptr addrspace(1) %out
  ret void
}
