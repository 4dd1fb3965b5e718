; RUN: split-file %s %t
; RUN: cpudev-opt --passes=name-symbols %t/names.ll | FileCheck %s
; RUN: not cpudev-opt --passes=name-symbols %t/reserved.ll 2>&1 | FileCheck %s --check-prefix=RESERVED
; RUN: not cpudev-opt --passes=name-symbols %t/kernel.ll 2>&1 | FileCheck %s --check-prefix=RESERVED

;--- names.ll
; A variable gives up the reserved prefix. Clang names it so in a function called `cpudev`.
; CHECK: @cl.cpudev.table =
@cpudev.table = internal addrspace(2) constant i32 0

; A built-in's symbol states signedness, vectors and address spaces, but no `const` or `volatile`.
; CHECK: declare i32 @"cpudev.builtin.max(uint, uint)"(
; CHECK: declare <4 x float> @"cpudev.builtin.fract(float4, local float4*)"(
; CHECK: declare i32 @"cpudev.builtin.atomic_inc(global int*)"({{.*}}) #[[INC:[0-9]+]]
; CHECK: declare i32 @"cpudev.builtin.get_work_dim()"(
; CHECK: declare i32 @cpudev.builtin.printf(
declare i32 @_Z3maxjj(i32, i32)
declare <4 x float> @_Z5fractDv4_fPU3AS3S_(<4 x float>, ptr addrspace(3))
declare i32 @_Z10atomic_incPU3AS1Vi(ptr addrspace(1))
declare i32 @_Z12get_work_dimv()
declare i32 @printf(ptr addrspace(2), ...)

; Clang numbers a type in private memory, and an atomic type, for later references such as S4_.
; CHECK: @"cpudev.builtin.atomic_compare_exchange_weak_explicit(global atomic_int*, int*, int, memory_order, memory_order)"(
; CHECK: @"cpudev.builtin.f(global atomic_int*, global atomic_int*, int4, int4)"(
declare i1 @_Z37atomic_compare_exchange_weak_explicitPU3AS1VU7_AtomiciPii12memory_orderS4_(ptr addrspace(1), ptr, i32, i32, i32)
declare void @_Z1fPU3AS1U7_AtomiciS1_Dv4_iS2_(ptr addrspace(1), ptr addrspace(1), <4 x i32>, <4 x i32>)

; No built-in takes these types, or has parameters that differ from those of its symbol.
; CHECK: declare void @"cl.g(int*, int*, const int*, int**, global float[4]*, int4, int4)"(
; CHECK: declare i32 @"cl.min(uint, uint)"(
declare void @_Z1gPiS0_PKiPS0_PA4_U3AS1fDv4_iS8_(ptr, ptr, ptr, ptr, ptr addrspace(1), <4 x i32>, <4 x i32>)
declare i32 @_Z3minjj(i32, float)

; What the program defines is no built-in.
; CHECK: define internal i32 @"cl.max(int, int)"(
define internal i32 @_Z3maxii(i32 %a, i32 %b) {
  ret i32 %a
}

; Generated code may call the C library, SLEEF and the library of built-ins.
; CHECK: define spir_kernel void @memset.cl() #[[MEMSET:[0-9]+]]
; CHECK: define internal void @Sleef_sinf8_u10avx2.cl(
; CHECK: define internal void @cpudev_printf.cl(
define spir_kernel void @memset() {
  ret void
}
define internal void @Sleef_sinf8_u10avx2() {
  ret void
}
define internal void @cpudev_printf() {
  ret void
}

; With a suffix, this one would be the name of an intrinsic.
; CHECK: define spir_kernel void @cl.llvm()
define spir_kernel void @llvm() {
  ret void
}

; Other symbols stay, and so does that of an overloaded kernel.
; CHECK: define internal void @helper() {
; CHECK: define spir_kernel void @_Z1kv() {
define internal void @helper() {
  ret void
}
define spir_kernel void @_Z1kv() {
  ret void
}

; CHECK-DAG: #[[INC]] = { "cpudev.name-in-source"="atomic_inc(volatile global int*)" }
; CHECK-DAG: #[[MEMSET]] = { "cpudev.name-in-source"="memset" }

;--- reserved.ll
; RESERVED: the symbol 'cpudev.global.id' starts with 'cpudev.', which is reserved
declare i64 @cpudev.global.id(i32)

;--- kernel.ll
define spir_kernel void @cpudev.global.id() {
  ret void
}
