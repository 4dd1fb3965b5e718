; RUN: cpudev-opt --passes=make-items,resolve-queries,split-barriers %s \
; RUN:   | FileCheck %s --implicit-check-not='call void @cpudev.barrier'

declare i64 @cpudev.global.id(i32)
declare void @cpudev.barrier(i32)

; Without a barrier, the item function is the only region.
; CHECK-LABEL: define internal void @no_barrier.item(
; CHECK-SAME: [[ONLY:#[0-9]+]]
; CHECK-NEXT: store i64 %global_id.0, ptr addrspace(1) %out
; CHECK-NEXT: ret void
define void @no_barrier(ptr addrspace(1) %out) "cpudev.stage"="kernel" {
  %id = call i64 @cpudev.global.id(i32 0)
  store i64 %id, ptr addrspace(1) %out
  ret void
}

; A varying value goes through a column, and its address is rematerialized.
; CHECK-LABEL: @varying.item.0(
; CHECK-SAME: [[FIRST:#[0-9]+]]
; CHECK: [[ENTRY:%.+]] = getelementptr inbounds [4 x i8], ptr %item_memory,
; CHECK-NEXT: store i32 %value, ptr [[ENTRY]]
; CHECK-NEXT: store i32 1, ptr %group_slots
; CHECK-LABEL: @varying.item.1(
; CHECK: [[ENTRY:%.+]] = getelementptr inbounds [4 x i8], ptr %item_memory,
; CHECK: [[VALUE:%.+]] = load i32, ptr [[ENTRY]], align 4{{$}}
; CHECK: [[AT:%.+]] = getelementptr i32, ptr addrspace(1) %data, i64 %global_id.0
; CHECK: store i32 [[VALUE]], ptr addrspace(1) [[AT]]
define void @varying(ptr addrspace(1) %data) "cpudev.stage"="kernel" {
  %id = call i64 @cpudev.global.id(i32 0)
  %at = getelementptr i32, ptr addrspace(1) %data, i64 %id
  %value = load i32, ptr addrspace(1) %at
  call void @cpudev.barrier(i32 1)
  store i32 %value, ptr addrspace(1) %at
  ret void
}

; A uniform value goes through a slot, which the next region gets as a parameter.
; CHECK-LABEL: @uniform.item.0(
; CHECK: [[SLOT:%.+]] = getelementptr inbounds i8, ptr %group_slots, i64 4
; CHECK: store i32 %value, ptr [[SLOT]]
; CHECK-LABEL: @uniform.item.1(
; CHECK-SAME: %data, i32 [[VALUE:%[0-9]+]])
; CHECK: store i32 [[VALUE]], ptr addrspace(1) %data
define void @uniform(ptr addrspace(1) %data) "cpudev.stage"="kernel" {
  %value = load i32, ptr addrspace(1) %data
  call void @cpudev.barrier(i32 1)
  store i32 %value, ptr addrspace(1) %data
  ret void
}

; A generic pointer may point to each item's own memory, so the address is varying, as is the value.
; CHECK-LABEL: @generic.item.1(
; CHECK-SAME: %data, i64 %i{{(, ptr %[0-9]+)?}})
; CHECK: [[VALUE:%.+]] = load i32, ptr %
; CHECK: store i32 [[VALUE]], ptr addrspace(1) %data
define void @generic(ptr addrspace(1) %data, i64 %i) "cpudev.stage"="kernel" {
  %array = alloca [10 x i32]
  %id = call i64 @cpudev.global.id(i32 0)
  store i64 %id, ptr %array
  %anywhere = addrspacecast ptr %array to ptr addrspace(4)
  %from = getelementptr i32, ptr addrspace(4) %anywhere, i64 %i
  %value = load i32, ptr addrspace(4) %from
  call void @cpudev.barrier(i32 1)
  store i32 %value, ptr addrspace(1) %data
  ret void
}

; A freeze is not rematerialized, since it could give another value the second time.
; CHECK-LABEL: @frozen.item.1(
; CHECK-NOT: freeze
; CHECK: load i64
define void @frozen(ptr addrspace(1) %out, i64 %n) "cpudev.stage"="kernel" {
  %id = call i64 @cpudev.global.id(i32 0)
  %product = mul nsw i64 %id, %n
  %value = freeze i64 %product
  call void @cpudev.barrier(i32 1)
  store i64 %value, ptr addrspace(1) %out
  ret void
}

; A private array moves to item memory, with the items' copies of an element side by side.
; CHECK-LABEL: @private_array.item.0(
; CHECK-NOT: alloca
; CHECK: getelementptr inbounds [4 x i8], ptr %item_memory,
; CHECK: mul i64 %{{.+}}, %item_capacity
; CHECK: store i32 7
define void @private_array(ptr addrspace(1) %data, i64 %i, i64 %j) "cpudev.stage"="kernel" {
  %array = alloca [10 x i32]
  %to = getelementptr i32, ptr %array, i64 %i
  store i32 7, ptr %to
  call void @cpudev.barrier(i32 1)
  %from = getelementptr i32, ptr %array, i64 %j
  %value = load i32, ptr %from
  store i32 %value, ptr addrspace(1) %data
  ret void
}

; A strided value is computed without `nsw`, and its load states the stride. The loop's counter is
; uniform. The region in the loop can follow itself.
; CHECK-LABEL: @strided.item.0(
; CHECK: add i64 %global_id.0, %offset
; CHECK-LABEL: @strided.item.1(
; CHECK-SAME: %offset, i64 [[ROUND:%[0-9]+]]) [[LOOP:#[0-9]+]]
; CHECK: [[INDEX:%.+]] = load i64, {{.+}} !cpudev.stride
; CHECK: store i64 [[ROUND]], ptr addrspace(1)
; CHECK: add i64 [[INDEX]], 100
define void @strided(ptr addrspace(1) %data, i64 %n, i64 %offset) "cpudev.stage"="kernel" {
start:
  %id = call i64 @cpudev.global.id(i32 0)
  %first = add nsw i64 %id, %offset
  br label %loop
loop:
  %index = phi i64 [ %first, %start ], [ %next, %loop ]
  %round = phi i64 [ 0, %start ], [ %next.round, %loop ]
  call void @cpudev.barrier(i32 1)
  %at = getelementptr i64, ptr addrspace(1) %data, i64 %index
  store i64 %round, ptr addrspace(1) %at
  %next = add nsw i64 %index, 100
  %next.round = add i64 %round, 1
  %again = icmp ult i64 %next.round, %n
  br i1 %again, label %loop, label %end
end:
  ret void
}

; The same loop with a divergent exit. An item that has returned skips the region, the counter gets
; a column, and no load states a stride.
; CHECK-LABEL: @divergent.item.1(
; CHECK-SAME: %offset) [[LEAVING:#[0-9]+]]
; CHECK: [[FLAG:%.+]] = getelementptr inbounds [4 x i8], ptr %item_memory,
; CHECK: [[RUNNING:%.+]] = load i32, ptr [[FLAG]]
; CHECK: icmp eq i32 [[RUNNING]], 0
; CHECK-DAG: store i32 0, ptr [[FLAG]]
; CHECK-DAG: load i64, ptr %{{[0-9]+}}, align 8{{$}}
; CHECK-DAG: load i64, ptr %{{[0-9]+}}, align 8{{$}}
define void @divergent(ptr addrspace(1) %data, i64 %n, i64 %offset) "cpudev.stage"="kernel" {
start:
  %id = call i64 @cpudev.global.id(i32 0)
  %first = add nsw i64 %id, %offset
  br label %loop
loop:
  %index = phi i64 [ %first, %start ], [ %next, %loop ]
  %round = phi i64 [ 0, %start ], [ %next.round, %loop ]
  call void @cpudev.barrier(i32 1)
  %at = getelementptr i64, ptr addrspace(1) %data, i64 %index
  store i64 %round, ptr addrspace(1) %at
  %next = add nsw i64 %index, 100
  %next.round = add i64 %round, 1
  %again = icmp ult i64 %next.round, %id
  br i1 %again, label %loop, label %end
end:
  ret void
}

; A barrier's flags may be computed, and are not live across it.
; CHECK-LABEL: @computed_flags.item.0(
; CHECK-SAME: i32 %flags)
; CHECK-LABEL: @computed_flags.item.1(
; CHECK: store i32 7
define void @computed_flags(ptr addrspace(1) %out, i32 %flags) "cpudev.stage"="kernel" {
  %known = and i32 %flags, 3
  call void @cpudev.barrier(i32 %known)
  store i32 7, ptr addrspace(1) %out
  ret void
}

; CHECK: attributes [[ONLY]] = {{.+}} "cpudev.joins-groups" {{.+}} "cpudev.next-regions"="0" "cpudev.stage"="region"
; CHECK: attributes [[FIRST]] = {{.+}} "cpudev.item-memory-size"="4" "cpudev.kernel"="varying" "cpudev.next-regions"="1"
; CHECK: attributes [[LOOP]] = {{.+}} "cpudev.next-regions"="0,1" "cpudev.region"="1"
; CHECK: attributes [[LEAVING]] = {{.+}} "cpudev.items-may-leave"
