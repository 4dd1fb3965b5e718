; RUN: split-file %s %t
; RUN: cpudev-opt --passes=inline-calls %t/calls.ll | FileCheck %t/calls.ll
; RUN: not cpudev-opt --passes=inline-calls %t/recursion.ll 2>&1 | FileCheck %t/recursion.ll
; RUN: not cpudev-opt --passes=inline-calls %t/types.ll 2>&1 | FileCheck %t/types.ll
; RUN: not cpudev-opt --passes=inline-calls %t/alloca.ll 2>&1 | FileCheck %t/alloca.ll

;--- calls.ll
declare void @cpudev.barrier(i32)

define i32 @square(i32 %x) noinline optnone {
  %product = mul i32 %x, %x
  ret i32 %product
}

define i32 @calls_square(i32 %x) {
  %result = call i32 @square(i32 %x)
  ret i32 %result
}

define i32 @outlined(i32 %x) "cpudev.outlined" {
  %product = mul i32 %x, %x
  ret i32 %product
}

define void @allocates(i64 %count) {
  %array = alloca i32, i64 %count
  %last = getelementptr i32, ptr %array, i64 %count
  call void asm sideeffect "", "r"(ptr %last)
  ret void
}

define void @writes(ptr addrspace(1) noalias %to) {
  store i32 1, ptr addrspace(1) %to
  ret void
}

define void @writes_and_waits(ptr addrspace(1) noalias %to) {
  store i32 1, ptr addrspace(1) %to
  call void @cpudev.barrier(i32 2)
  ret void
}

; Calls are inlined at any depth, in spite of noinline and optnone.
; CHECK-LABEL: @nested(
; CHECK-NEXT: mul i32 %x, %x
define void @nested(ptr addrspace(1) %out, i32 %x) "cpudev.stage"="kernel" {
  %result = call i32 @calls_square(i32 %x)
  store i32 %result, ptr addrspace(1) %out
  ret void
}

; The size of an alloca need be constant only once it is in a kernel.
; CHECK-LABEL: @constant_size(
; CHECK: alloca i32, i64 4
define void @constant_size() "cpudev.stage"="kernel" {
  call void @allocates(i64 4)
  ret void
}

; An outlined built-in stays a call.
; CHECK-LABEL: @calls_outlined(
; CHECK-NEXT: call i32 @outlined(
define void @calls_outlined(ptr addrspace(1) %out, i32 %x) "cpudev.stage"="kernel" {
  %result = call i32 @outlined(i32 %x)
  store i32 %result, ptr addrspace(1) %out
  ret void
}

; Without a barrier, restrict stays on the kernel, and the callee's becomes metadata.
; CHECK-LABEL: @no_barrier(ptr addrspace(1) noalias %out)
; CHECK: store i32 1, {{.*}} !alias.scope
define void @no_barrier(ptr addrspace(1) noalias %out) "cpudev.stage"="kernel" {
  call void @writes(ptr addrspace(1) %out)
  ret void
}

; With one, both go.
; CHECK-LABEL: @barrier(ptr addrspace(1) %out)
; CHECK-NEXT: store i32 1, ptr addrspace(1) %out, align 4{{$}}
; CHECK-NEXT: call void @cpudev.barrier(i32 2){{$}}
define void @barrier(ptr addrspace(1) noalias %out) "cpudev.stage"="kernel" {
  call void @writes_and_waits(ptr addrspace(1) %out)
  ret void
}

;--- recursion.ll
; CHECK: the function 'again' calls itself
define void @again() {
  call void @again()
  ret void
}

define void @k() "cpudev.stage"="kernel" {
  call void @again()
  ret void
}

;--- types.ll
; CHECK: the function 'takes_float' is called with other types
define void @takes_float(float %x) {
  ret void
}

define void @k() "cpudev.stage"="kernel" {
  call void @takes_float(i64 1)
  ret void
}

;--- alloca.ll
; CHECK: the function 'k' allocates private memory of a size that is not constant
define void @k(i64 %count) "cpudev.stage"="kernel" {
  %array = alloca i32, i64 %count
  store volatile i32 1, ptr %array
  ret void
}
