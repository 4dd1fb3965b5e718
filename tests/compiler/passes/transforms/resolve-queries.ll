; RUN: cpudev-opt --passes=make-items,resolve-queries %s | FileCheck %s

declare i64 @cpudev.global.id(i32)
declare i64 @cpudev.local.size(i32)
declare i64 @cpudev.group.count(i32)
declare i64 @cpudev.global.linear.id()
declare i32 @cpudev.rank()
declare void @cpudev.barrier(i32)
declare void @use(...)

; A constant axis picks a parameter.
; CHECK-LABEL: @constant_axis.item(
; CHECK-NEXT: %[[SIZE:.*]] = zext i32 %local_size.2 to i64
; CHECK-NEXT: @use(i64 %global_id.1, i64 %[[SIZE]], i32 %rank)
define void @constant_axis() "cpudev.stage"="kernel" {
  %id = call i64 @cpudev.global.id(i32 1)
  %size = call i64 @cpudev.local.size(i32 2)
  %dimensions = call i32 @cpudev.rank()
  call void (...) @use(i64 %id, i64 %size, i32 %dimensions)
  ret void
}

; On an axis that does not exist, an id is 0 and a size is 1.
; CHECK-LABEL: @no_such_axis.item(
; CHECK-NEXT: @use(i64 0, i64 1)
define void @no_such_axis() "cpudev.stage"="kernel" {
  %id = call i64 @cpudev.global.id(i32 3)
  %size = call i64 @cpudev.local.size(i32 -1)
  call void (...) @use(i64 %id, i64 %size)
  ret void
}

; A variable axis chooses among all four answers.
; CHECK-LABEL: @variable_axis.item(
; CHECK-NEXT: %[[IS0:.*]] = icmp eq i32 %axis, 0
; CHECK-NEXT: %[[UPTO0:.*]] = select i1 %[[IS0]], i64 %group_count.0, i64 1
; CHECK-NEXT: %[[IS1:.*]] = icmp eq i32 %axis, 1
; CHECK-NEXT: %[[UPTO1:.*]] = select i1 %[[IS1]], i64 %group_count.1, i64 %[[UPTO0]]
; CHECK-NEXT: %[[IS2:.*]] = icmp eq i32 %axis, 2
; CHECK-NEXT: %[[UPTO2:.*]] = select i1 %[[IS2]], i64 %group_count.2, i64 %[[UPTO1]]
; CHECK-NEXT: @use(i64 %[[UPTO2]])
define void @variable_axis(i32 %axis) "cpudev.stage"="kernel" {
  %count = call i64 @cpudev.group.count(i32 %axis)
  call void (...) @use(i64 %count)
  ret void
}

; The linear id counts from the launch's offset, with axis 0 running fastest.
; CHECK-LABEL: @linear.item(
; CHECK: %[[X:.*]] = sub i64 %global_id.0, %global_offset.0
; CHECK-NEXT: %[[ROWS:.*]] = mul i64 %{{.*}}, %global_size.0
; CHECK-NEXT: %[[ID:.*]] = add i64 %[[ROWS]], %[[X]]
; CHECK-NEXT: @use(i64 %[[ID]])
define void @linear() "cpudev.stage"="kernel" {
  %id = call i64 @cpudev.global.linear.id()
  call void (...) @use(i64 %id)
  ret void
}

; Only a truncation to 32 bits is the narrow id.
; CHECK-LABEL: @truncated.item(
; CHECK-NEXT: %short = trunc i64 %global_id.0 to i16
; CHECK-NEXT: @use(i32 %narrow_global_id.0, i16 %short)
define void @truncated() "cpudev.stage"="kernel" {
  %id = call i64 @cpudev.global.id(i32 0)
  %int = trunc i64 %id to i32
  %short = trunc i64 %id to i16
  call void (...) @use(i32 %int, i16 %short)
  ret void
}

; A barrier is no query.
; CHECK-LABEL: @barrier.item(
; CHECK-NEXT: call void @cpudev.barrier(i32 1)
define void @barrier() "cpudev.stage"="kernel" {
  call void @cpudev.barrier(i32 1)
  ret void
}
