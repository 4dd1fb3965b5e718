; The analysis shows in the length of the item loops that build-entries makes. Each kernel requires
; groups of 64, and calls @work so that LLVM leaves its loop alone.
; RUN: cpudev-opt --passes=make-items,resolve-queries,split-barriers,build-entries,prune %s | FileCheck %s

declare i64 @cpudev.local.id(i32)
declare void @cpudev.barrier(i32)
declare void @work(i64)

; The loop ends at the limit, and runs the first item in any case.
; CHECK-LABEL: @below.axis0(
; CHECK: [[LIMIT:%.+]] = freeze i64
; CHECK: call i64 @llvm.umax.i64(i64 [[LIMIT]], i64 1)
define void @below(i64 %n) #0 {
  %id = call i64 @cpudev.local.id(i32 0)
  %active = icmp ult i64 %id, %n
  br i1 %active, label %then, label %end
then:
  call void @work(i64 %id)
  br label %end
end:
  ret void
}

; A signed limit may be negative, and an inclusive one the greatest of its type.
; CHECK-LABEL: @up_to.axis0(
; CHECK: [[LIMIT:%.+]] = call i64 @llvm.smax.i64(i64 %{{.+}}, i64 0)
; CHECK: {{uadd.sat.i64\(i64|add nuw i64}} [[LIMIT]], {{(i64 )?}}1
define void @up_to(i64 %n) #0 {
  %id = call i64 @cpudev.local.id(i32 0)
  %idle = icmp sgt i64 %id, %n
  br i1 %idle, label %end, label %then
then:
  call void @work(i64 %id)
  br label %end
end:
  ret void
}

; A single item needs no loop along its row.
; CHECK-LABEL: @first_only.axis0(
; CHECK: call void @work(i64 0)
define void @first_only() #0 {
  %id = call i64 @cpudev.local.id(i32 0)
  %active = icmp eq i64 %id, 0
  br i1 %active, label %then, label %end
then:
  call void @work(i64 %id)
  br label %end
end:
  ret void
}

; Each effect has a bound of its own, as in the last step of a reduction. The greater one counts.
; CHECK-LABEL: @two_bounds.axis0(
; CHECK-COUNT-2: freeze i64
; CHECK: call i{{32|64}} @llvm.umax
define void @two_bounds(i64 %n, i64 %m) #0 {
  %id = call i64 @cpudev.local.id(i32 0)
  %active = icmp ult i64 %id, %n
  br i1 %active, label %then, label %next
then:
  call void @work(i64 %id)
  br label %next
next:
  %also = icmp ult i64 %id, %m
  br i1 %also, label %again, label %end
again:
  call void @work(i64 %n)
  br label %end
end:
  ret void
}

; A limit from below does not shorten the loop.
; CHECK-LABEL: @above.axis0(
; CHECK-NOT: freeze
define void @above(i64 %n) #0 {
  %id = call i64 @cpudev.local.id(i32 0)
  %active = icmp ugt i64 %id, %n
  br i1 %active, label %then, label %end
then:
  call void @work(i64 %id)
  br label %end
end:
  ret void
}

; Every item has the effect after the branch.
; CHECK-LABEL: @later_effect.axis0(
; CHECK-NOT: freeze
define void @later_effect(i64 %n) #0 {
  %id = call i64 @cpudev.local.id(i32 0)
  %active = icmp ult i64 %id, %n
  br i1 %active, label %then, label %end
then:
  call void @work(i64 %id)
  br label %end
end:
  call void @work(i64 7)
  ret void
}

; An earlier item may change a limit that is in memory.
; CHECK-LABEL: @loaded_limit.axis0(
; CHECK-NOT: freeze
define void @loaded_limit(ptr addrspace(1) %limit) #0 {
  %n = load i64, ptr addrspace(1) %limit
  %id = call i64 @cpudev.local.id(i32 0)
  %active = icmp ult i64 %id, %n
  br i1 %active, label %then, label %end
then:
  call void @work(i64 %id)
  br label %end
end:
  ret void
}

; If items may leave, the first may be gone, and the others must write the slots.
; CHECK-LABEL: @leaving.axis0(
; CHECK-NOT: freeze
define void @leaving(i64 %n) #0 {
  %id = call i64 @cpudev.local.id(i32 0)
  %leaves = icmp eq i64 %id, 0
  br i1 %leaves, label %end, label %stay
stay:
  call void @cpudev.barrier(i32 1)
  %active = icmp ult i64 %id, %n
  br i1 %active, label %then, label %last
then:
  call void @work(i64 %id)
  br label %last
last:
  call void @cpudev.barrier(i32 1)
  br label %end
end:
  ret void
}

attributes #0 = { "cpudev.stage"="kernel" "cpudev.group-size"="64,1,1" }
