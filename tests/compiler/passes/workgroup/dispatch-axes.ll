; RUN: cpudev-opt --passes=dispatch-axes %s | FileCheck %s

; A kernel's only entry just takes its symbol.
; CHECK-LABEL: define internal i32 @single(
; CHECK-NEXT: ret i32 0
define internal i32 @single.axis0(ptr %state, i64 %first, i64 %end)
    "cpudev.stage"="entry" "cpudev.kernel"="single" {
  ret i32 0
}

; It does so even if a part of another kernel has that name.
; CHECK-LABEL: define internal void @single.item.part(
; CHECK-LABEL: define internal i32 @single.item(
define internal void @single.item() {
  ret void
}
define internal i32 @single.item.axis0(ptr %state, i64 %first, i64 %end)
    "cpudev.stage"="entry" "cpudev.kernel"="single.item" {
  ret i32 0
}

; Two get a new entry, which compares the group's sizes on axes 0 and 1.
; CHECK-LABEL: define internal i32 @grouped(
; CHECK-SAME: [[FACTS:#[0-9]+]]
; CHECK: [[AT_X:%.+]] = getelementptr inbounds i8, ptr %0, i64 56
; CHECK: [[X:%.+]] = load i64, ptr [[AT_X]]
; CHECK: [[SHORTEST:%.+]] = call i64 @llvm.umin.i64(i64 [[X]], i64 8)
; CHECK: [[AT_Y:%.+]] = getelementptr inbounds i8, ptr %0, i64 64
; CHECK: [[Y:%.+]] = load i64, ptr [[AT_Y]]
; CHECK: icmp uge i64 [[Y]], [[SHORTEST]]
; CHECK: call i32 @grouped.axis1(ptr %0, i64 %1, i64 %2)
; CHECK: call i32 @grouped.axis0(ptr %0, i64 %1, i64 %2)
define internal i32 @grouped.axis0(ptr %state, i64 %first, i64 %end)
    "cpudev.stage"="entry" "cpudev.kernel"="grouped" "cpudev.item-memory-size"="4" {
  ret i32 0
}
define internal i32 @grouped.axis1(ptr %state, i64 %first, i64 %end)
    "cpudev.stage"="entry" "cpudev.kernel"="grouped" "cpudev.item-memory-size"="12"
    "cpudev.vector-axis"="1" {
  ret i32 0
}

; Where groups are joined, it compares the launch's sizes.
; CHECK-LABEL: define internal i32 @joined(
; CHECK: getelementptr inbounds i8, ptr %0, i64 32
; CHECK: getelementptr inbounds i8, ptr %0, i64 48
define internal i32 @joined.axis0(ptr %state, i64 %first, i64 %end)
    "cpudev.stage"="entry" "cpudev.kernel"="joined" "cpudev.joins-groups" {
  ret i32 0
}
define internal i32 @joined.axis2(ptr %state, i64 %first, i64 %end)
    "cpudev.stage"="entry" "cpudev.kernel"="joined" "cpudev.joins-groups" "cpudev.vector-axis"="2" {
  ret i32 0
}

; The new entry has the larger item memory of the two.
; CHECK: attributes [[FACTS]] = {{.+}} "cpudev.item-memory-size"="12" {{.+}} "cpudev.stage"="entry"
