; RUN: cpudev-opt --passes=make-items,place-program-variables %s | FileCheck %s

@count = addrspace(1) global [4 x i32] zeroinitializer, !cpudev.offset !{i64 16}
@linked = addrspace(2) constant i32 1, !cpudev.offset !{i64 0}
@plain = addrspace(2) constant i32 2

; CHECK-LABEL: @helper(
; CHECK-NEXT: %[[PLACE:.*]] = getelementptr inbounds i8, ptr addrspace(1) %variables, i64 0
; CHECK-NEXT: %[[CAST:.*]] = addrspacecast ptr addrspace(1) %[[PLACE]] to ptr addrspace(2)
; CHECK-NEXT: load i32, ptr addrspace(2) %[[CAST]]
; CHECK-NEXT: load i32, ptr addrspace(2) @plain
define internal i32 @helper() "cpudev.stage"="subroutine" {
  %one = load i32, ptr addrspace(2) @linked
  %two = load i32, ptr addrspace(2) @plain
  %sum = add i32 %one, %two
  ret i32 %sum
}

; CHECK-LABEL: @k.item(
; CHECK-NEXT: %[[PLACE:.*]] = getelementptr inbounds i8, ptr addrspace(1) %variables, i64 16
; CHECK: getelementptr i8, ptr addrspace(1) %[[PLACE]], i64 4
define void @k() "cpudev.stage"="kernel" {
  %sum = call i32 @helper()
  store i32 %sum, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @count, i64 4)
  ret void
}
