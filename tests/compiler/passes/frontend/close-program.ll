; RUN: cpudev-opt --passes=close-program %s | FileCheck %s --implicit-check-not=@unused \
; RUN:   --implicit-check-not=@other_name

; A variable that a kernel uses becomes internal, and one that none uses goes.
; CHECK: @table = internal addrspace(2) constant
@table = addrspace(2) constant i32 1
@unused_table = addrspace(2) constant i32 2

@other_name = alias void (), ptr @helper

; So it is for functions.
; CHECK: define internal spir_func void @helper(
define spir_func void @helper() {
  ret void
}

define spir_func void @unused() {
  ret void
}

; A kernel stays visible though nothing calls it. Its call through an alias becomes a direct one.
; CHECK: define spir_kernel void @k(
; CHECK: call spir_func void @helper()
define spir_kernel void @k() {
  %value = load i32, ptr addrspace(2) @table
  call spir_func void @other_name()
  ret void
}
