; Unoptimised, an entry shows its loops as they were built.
; RUN: cpudev-opt --passes=make-items,resolve-queries,mark-ordering,split-barriers,build-entries,prune \
; RUN:   --options=-cl-opt-disable %s | FileCheck %s

declare i64 @cpudev.global.id(i32)
declare i64 @cpudev.local.id(i32)
declare void @cpudev.barrier(i32)
declare void @take(ptr addrspace(1), ptr addrspace(3), i64)

; A function that is no region gets no entry, and so is pruned.
; CHECK-NOT: @helper
define void @helper() {
  ret void
}

; Arguments come from their offsets. That of a local pointer is a place in local memory. The test
; for cancellation comes before the first group, and after each.
; CHECK-LABEL: define internal i32 @arguments.axis0(ptr %0, i64 %1, i64 %2)
; CHECK: [[LOCAL:%.+]] = load ptr addrspace(3),
; CHECK: [[BUFFER:%.+]] = load ptr addrspace(1), ptr [[ARGUMENTS:%[0-9]+]], align 16
; CHECK: [[SECOND:%.+]] = getelementptr inbounds i8, ptr [[ARGUMENTS]], i64 8
; CHECK: [[PLACE:%.+]] = load i64, ptr [[SECOND]], align 8
; CHECK: [[TILE:%.+]] = getelementptr i8, ptr addrspace(3) [[LOCAL]], i64 [[PLACE]]
; CHECK: load atomic i32, ptr [[CANCELLED:%[0-9]+]] monotonic
; CHECK-DAG: call void @take(ptr addrspace(1) [[BUFFER]], ptr addrspace(3) [[TILE]],
; CHECK-DAG: load atomic i32, ptr [[CANCELLED]] monotonic
define void @arguments(ptr addrspace(1) %buffer, ptr addrspace(3) %tile) "cpudev.stage"="kernel" {
  %id = call i64 @cpudev.global.id(i32 0)
  call void @take(ptr addrspace(1) %buffer, ptr addrspace(3) %tile, i64 %id)
  ret void
}

; Groups are joined, up to 65536 items, for a kernel that cannot tell them apart.
; CHECK-LABEL: @joined.axis0(
; CHECK: lshr i64 65536,
define void @joined(ptr addrspace(1) %out) "cpudev.stage"="kernel" {
  %id = call i64 @cpudev.global.id(i32 0)
  store i64 %id, ptr addrspace(1) %out
  ret void
}

; The local id tells them apart.
; CHECK-LABEL: @separate.axis0(
; CHECK-NOT: lshr i64 65536,
define void @separate(ptr addrspace(1) %out) "cpudev.stage"="kernel" {
  %id = call i64 @cpudev.local.id(i32 0)
  store i64 %id, ptr addrspace(1) %out
  ret void
}

; Groups that may wait for one another run one by one.
; CHECK-LABEL: @waiting.axis0(
; CHECK-NOT: lshr i64 65536,
define void @waiting(ptr addrspace(1) %flag) "cpudev.stage"="kernel" {
start:
  br label %spin
spin:
  %turn = load atomic i64, ptr addrspace(1) %flag acquire, align 8
  %id = call i64 @cpudev.global.id(i32 0)
  %mine = icmp eq i64 %turn, %id
  br i1 %mine, label %end, label %spin
end:
  ret void
}

; A fence lies between the regions if another thread could see their order.
; CHECK-LABEL: @fenced.axis0(
; CHECK: fence acq_rel
define void @fenced(ptr addrspace(1) %data, ptr addrspace(1) %flag) "cpudev.stage"="kernel" {
  store i32 7, ptr addrspace(1) %data
  call void @cpudev.barrier(i32 2)
  store atomic i32 1, ptr addrspace(1) %flag monotonic, align 4
  ret void
}

; Without an atomic, none could.
; CHECK-LABEL: @unfenced.axis0(
; CHECK-NOT: fence acq_rel
define void @unfenced(ptr addrspace(1) %data, ptr addrspace(1) %flag) "cpudev.stage"="kernel" {
  store i32 7, ptr addrspace(1) %data
  call void @cpudev.barrier(i32 2)
  store i32 1, ptr addrspace(1) %flag
  ret void
}

; Item memory has room for the group's items, rounded up to 64, and for 64 more.
; CHECK-LABEL: @capacity.axis0(
; CHECK: [[MORE:%.+]] = add i64 %{{.+}}, 127
; CHECK: and i64 [[MORE]], -64
define void @capacity(ptr addrspace(1) %data) "cpudev.stage"="kernel" {
  %one = load volatile i32, ptr addrspace(1) %data
  %other = load volatile i32, ptr addrspace(1) %data
  call void @cpudev.barrier(i32 1)
  %sum = add i32 %one, %other
  store i32 %sum, ptr addrspace(1) %data
  ret void
}
