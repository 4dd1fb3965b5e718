; RUN: cpudev-opt --passes=make-items,resolve-queries,instcombine,split-barriers,narrow-regions %s \
; RUN:   | FileCheck %s

declare i64 @cpudev.local.id(i32)

; The greatest bound counts, and only its comparison goes.
; CHECK-LABEL: @two_bounds.item(
; CHECK-SAME:  range(i32 0, 8) %local_id.0, {{.*}} [[EIGHT:#[0-9]+]]
; CHECK-NOT:   icmp
; CHECK:       store i32 1
; CHECK:       icmp ult i32 %local_id.0, 3
; CHECK:       store i32 2
define void @two_bounds(ptr addrspace(3) %a) #0 {
  %id = call i64 @cpudev.local.id(i32 0)
  %place = getelementptr i32, ptr addrspace(3) %a, i64 %id
  %is_of_eight = icmp ule i64 %id, 7
  br i1 %is_of_eight, label %eight, label %next
eight:
  store i32 1, ptr addrspace(3) %place
  br label %next
next:
  %is_of_three = icmp ult i64 %id, 3
  br i1 %is_of_three, label %three, label %end
three:
  %other = getelementptr i32, ptr addrspace(3) %place, i64 8
  store i32 2, ptr addrspace(3) %other
  br label %end
end:
  ret void
}

; CHECK-LABEL: @variable_bound.item(
; CHECK:       icmp
define void @variable_bound(ptr addrspace(3) %a, i64 %count) #0 {
  %id = call i64 @cpudev.local.id(i32 0)
  %works = icmp ult i64 %id, %count
  br i1 %works, label %work, label %end
work:
  store i64 %id, ptr addrspace(3) %a
  br label %end
end:
  ret void
}

; CHECK-LABEL: @others_work_too.item(
; CHECK:       icmp
define void @others_work_too(ptr addrspace(3) %a, ptr addrspace(1) %out) #0 {
  %id = call i64 @cpudev.local.id(i32 0)
  %place = getelementptr i64, ptr addrspace(1) %out, i64 %id
  store i64 %id, ptr addrspace(1) %place
  %works = icmp ult i64 %id, 8
  br i1 %works, label %work, label %end
work:
  store i64 %id, ptr addrspace(3) %a
  br label %end
end:
  ret void
}

attributes #0 = { "cpudev.stage"="kernel" }

; CHECK:     attributes [[EIGHT]] = {{.*}} "cpudev.narrowed-row"="8"
; CHECK-NOT: cpudev.narrowed-row
