; RUN: cpudev-opt --passes=close-program,lay-out-variables %s | FileCheck %s

; An unused variable keeps its place, after those that have initial bytes.
; CHECK: @unused = internal addrspace(1) global i32 0, !cpudev.offset ![[AT24:[0-9]+]]
@unused = addrspace(1) global i32 0
; A constant joins if a variable points to it, or it to a variable.
; CHECK: @table = {{.*}} !cpudev.offset ![[AT0:[0-9]+]]
@table = addrspace(2) constant [2 x i16] [i16 1, i16 2]
; CHECK: @entry = {{.*}} !cpudev.offset ![[AT8:[0-9]+]]
@entry = addrspace(1) global ptr addrspace(2) getelementptr (i8, ptr addrspace(2) @table, i64 2)
; CHECK: @fixed = {{.*}} !cpudev.offset ![[AT16:[0-9]+]]
@fixed = addrspace(2) constant ptr addrspace(1) @unused
; CHECK: @plain = internal addrspace(2) constant i32 5{{$}}
@plain = addrspace(2) constant i32 5
; CHECK: @tile = internal addrspace(3) global i32 undef{{$}}
@tile = addrspace(3) global i32 undef

define spir_kernel void @k() {
  store ptr addrspace(2) @plain, ptr addrspace(3) @tile
  ret void
}

; Constructors are called by their priorities.
; CHECK: define spir_kernel void @program.initializer()
; CHECK-NEXT: call spir_func void @early()
; CHECK-NEXT: call spir_func void @late()
@llvm.global_ctors = appending global [2 x { i32, ptr, ptr }] [
  { i32, ptr, ptr } { i32 200, ptr @late, ptr null },
  { i32, ptr, ptr } { i32 101, ptr @early, ptr null }]
define spir_func void @late() {
  ret void
}
define spir_func void @early() {
  ret void
}

; CHECK-DAG: ![[AT0]] = !{i64 0}
; CHECK-DAG: ![[AT8]] = !{i64 8}
; CHECK-DAG: ![[AT16]] = !{i64 16}
; CHECK-DAG: ![[AT24]] = !{i64 24}
; CHECK-DAG: !{i64 28, i64 8, !"\01\00\02\00\00\00\00\00\02\00\00\00\00\00\00\00\18\00\00\00\00\00\00\00"}
; CHECK-DAG: !{i64 8, i64 16}
; CHECK-DAG: !{i64 24, i64 4, !"unused"}
