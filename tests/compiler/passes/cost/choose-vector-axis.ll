; RUN: cpudev-opt --passes=make-items,resolve-queries,choose-vector-axis %s \
; RUN:   | FileCheck %s --implicit-check-not=.transposed
; RUN: cpudev-opt --passes=make-items,resolve-queries,choose-vector-axis --options='--width 1' %s \
; RUN:   | FileCheck %s --check-prefix=OFF

; OFF-NOT: .transposed

; Lanes along axis 0 would scatter. The original stays, and a copy has the axes swapped.
; CHECK-LABEL: @transposed.item(
; CHECK:       %start = mul i64 %global_id.0, %n
; CHECK:       @transposed.item.transposed({{.*}}) #[[SWAPPED:[0-9]+]]
; CHECK:       %start = mul i64 %global_id.1, %n
; CHECK:       %j = add i64 %start, %global_id.0
define void @transposed(ptr addrspace(1) %a, i64 %n) #0 {
  %row = call i64 @cpudev.global.id(i32 0)
  %column = call i64 @cpudev.global.id(i32 1)
  %start = mul i64 %row, %n
  %j = add i64 %start, %column
  %p = getelementptr float, ptr addrspace(1) %a, i64 %j
  store float 0.0, ptr addrspace(1) %p
  ret void
}

; Axis 0 is consecutive already.
; CHECK-LABEL: @plain.item(
define void @plain(ptr addrspace(1) %a, i64 %n) #0 {
  %row = call i64 @cpudev.global.id(i32 1)
  %column = call i64 @cpudev.global.id(i32 0)
  %start = mul i64 %row, %n
  %j = add i64 %start, %column
  %p = getelementptr float, ptr addrspace(1) %a, i64 %j
  store float 0.0, ptr addrspace(1) %p
  ret void
}

; Either axis scatters one of the two stores.
; CHECK-LABEL: @both.item(
define void @both(ptr addrspace(1) %a, i64 %n) #0 {
  %row = call i64 @cpudev.global.id(i32 0)
  %column = call i64 @cpudev.global.id(i32 1)
  %start = mul i64 %row, %n
  %j = add i64 %start, %column
  %p = getelementptr float, ptr addrspace(1) %a, i64 %j
  store float 0.0, ptr addrspace(1) %p
  %other_start = mul i64 %column, %n
  %k = add i64 %other_start, %row
  %q = getelementptr float, ptr addrspace(1) %a, i64 %k
  store float 1.0, ptr addrspace(1) %q
  ret void
}

; Items that may wait for one another must keep their order.
; CHECK-LABEL: @waits.item(
define void @waits(ptr addrspace(1) %a, i64 %n) #0 "cpudev.may-wait" {
  %row = call i64 @cpudev.global.id(i32 0)
  %column = call i64 @cpudev.global.id(i32 1)
  %start = mul i64 %row, %n
  %j = add i64 %start, %column
  %p = getelementptr float, ptr addrspace(1) %a, i64 %j
  store float 0.0, ptr addrspace(1) %p
  ret void
}

; The groups are too short on axis 1 to fill a vector.
; CHECK-LABEL: @short.item(
define void @short(ptr addrspace(1) %a, i64 %n) #0 "cpudev.group-size"="64,2,1" {
  %row = call i64 @cpudev.global.id(i32 0)
  %column = call i64 @cpudev.global.id(i32 1)
  %start = mul i64 %row, %n
  %j = add i64 %start, %column
  %p = getelementptr float, ptr addrspace(1) %a, i64 %j
  store float 0.0, ptr addrspace(1) %p
  ret void
}

; CHECK: attributes #[[SWAPPED]] = {{.*}} "cpudev.vector-axis"="1"

declare i64 @cpudev.global.id(i32)
attributes #0 = { "cpudev.stage"="kernel" }
