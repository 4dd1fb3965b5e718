; RUN: split-file %s %t
; RUN: cpudev-opt --passes=close-program %t/plain.ll | FileCheck %t/plain.ll \
; RUN:   --implicit-check-not=@unused --implicit-check-not=@other_name
; RUN: cpudev-opt --passes=close-program %t/assembly.ll | FileCheck %t/assembly.ll

;--- plain.ll
; A variable that a kernel uses becomes internal, and one that none uses goes.
; CHECK: @table = internal addrspace(2) constant
@table = addrspace(2) constant i32 1
@unused_table = addrspace(2) constant i32 2

; The attribute `used` retains a variable. Neither it nor `annotate` retains a function.
; CHECK: @version = internal constant
@version = constant i32 3
@llvm.compiler.used = appending global [2 x ptr] [ptr @version, ptr @unused]
@llvm.global.annotations = appending global [1 x { ptr }] [{ ptr } { ptr @unused }]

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

;--- assembly.ll
; It does retain one where assembly could call it.
; CHECK: define internal spir_func void @called_by_name(
@llvm.compiler.used = appending global [1 x ptr] [ptr @called_by_name]

define spir_func void @called_by_name() {
  ret void
}

define spir_kernel void @k() {
  call void asm sideeffect "call called_by_name", ""()
  ret void
}
