; RUN: cpudev-opt --passes=remove-recursion %s | FileCheck %s

; A frame has the place to resume at and %n, and no room for %table, which every call passes on.
; CHECK: c"the recursion of 'walk' is over 8192 calls deep\00"

; A tail call needs no frame.
; CHECK-LABEL: define internal i32 @last(
; CHECK-NOT: {{alloca|call}}
; CHECK: ret i32
define internal i32 @last(i32 %n) {
  %is_end = icmp ult i32 %n, 10
  br i1 %is_end, label %end, label %more
more:
  %tenth = udiv i32 %n, 10
  %found = call i32 @last(i32 %tenth)
  ret i32 %found
end:
  ret i32 %n
}

; CHECK-LABEL: define internal i32 @walk.driver(
; CHECK-COUNT-2: alloca [8192 x [4 x i8]]
; CHECK-NOT: call
; CHECK: icmp ult i32 %{{.*}}, 8192
; CHECK-NOT: call
; CHECK-LABEL: define internal i32 @walk(
; CHECK: call i32 @walk.driver(
; CHECK: call void @cpudev.fail(
define internal i32 @walk(ptr addrspace(1) %table, i32 %n) {
  %is_end = icmp eq i32 %n, 0
  br i1 %is_end, label %end, label %more
more:
  %less = sub i32 %n, 1
  %below = call i32 @walk(ptr addrspace(1) %table, i32 %less)
  %place = getelementptr i32, ptr addrspace(1) %table, i32 %below
  %entry = load i32, ptr addrspace(1) %place
  %result = sub i32 %entry, %n
  ret i32 %result
end:
  ret i32 0
}

; CHECK-LABEL: define void @k(
; CHECK: call i32 @walk(
define void @k(ptr addrspace(1) %table, i32 %n) "cpudev.stage"="kernel" {
  %digit = call i32 @last(i32 %n)
  %result = call i32 @walk(ptr addrspace(1) %table, i32 %digit)
  store i32 %result, ptr addrspace(1) %table
  ret void
}
