; DEFINE: %{passes} = cpudev-opt --passes=make-items,resolve-queries,assume-launch,choose-layout %s
; RUN: %{passes} --launch-shape=rank=2,local=1x32x1,length=1x1x1,many=0,offset=0,local-bytes=128 \
; RUN:   | FileCheck %s --check-prefix=COLUMN
; RUN: %{passes} --launch-shape=rank=1,local=1x1x1,length=32x1x1,many=0,offset=0,local-bytes=128 \
; RUN:   | FileCheck %s --check-prefix=ONE
; RUN: %{passes} --launch-shape=rank=1,local=1x1x1,length=1x1x1,many=0,offset=0,local-bytes=128 \
; RUN:   | FileCheck %s --check-prefix=FEW
; RUN: %{passes} --launch-shape=rank=1,local=2x1x1,length=32x1x1,many=1,offset=0,local-bytes=128 \
; RUN:   --options=--layout=fused | FileCheck %s --check-prefix=FUSED
; RUN: %{passes} --launch-shape=rank=2,local=2x4x1,length=1x1x1,many=0,offset=0,local-bytes=128 \
; RUN:   --options=--layout=flat | FileCheck %s --check-prefix=FLAT

; COLUMN-DAG: @ids.item({{.*}}) #[[IDS:[0-9]+]]
; COLUMN-DAG: #[[IDS]] = {{.*}} "cpudev.vector-axis"="1"

; Groups of one are joined: the group's id is the global one.
; ONE-LABEL: @ids.item(
; ONE:       zext nneg i32 %narrow_global_id.0 to i64
; ONE-NOT:   %group_id
; ONE:       ret void

; FEW-DAG: @ids.item({{.*}}) #[[IDS:[0-9]+]]
; FEW-DAG: #[[IDS]] = {{.*}} "cpudev.few-items"

; FLAT-LABEL: @ids.item(
; FLAT-DAG:   and i32 %local_id.0, 1
; FLAT-DAG:   lshr i32 %local_id.0, 1
define void @ids(ptr addrspace(1) %a) #0 {
  %group = call i64 @cpudev.group.id(i32 0)
  %x = call i64 @cpudev.local.id(i32 0)
  %y = call i64 @cpudev.local.id(i32 1)
  %p = getelementptr i64, ptr addrspace(1) %a, i64 %y
  %q = getelementptr i64, ptr addrspace(1) %p, i64 %group
  store i64 %x, ptr addrspace(1) %q
  ret void
}

; A sum of the ids in the ratio of their places is the flat id again. Another sum is not.
; FLAT-LABEL: @sums.item(
; FLAT:       %[[LINEAR:[0-9]+]] = zext nneg i32 %local_id.0 to i64
; FLAT:       getelementptr i32, ptr addrspace(1) %a, i64 %[[LINEAR]]
; FLAT:       %[[OTHER:.+]] = add nuw nsw i32 %{{.+}}, %local_id.0
; FLAT:       %j = zext nneg i32 %[[OTHER]] to i64
define void @sums(ptr addrspace(1) %a) #0 {
  %x = call i64 @cpudev.local.id(i32 0)
  %y = call i64 @cpudev.local.id(i32 1)
  %row = shl i64 %y, 1
  %i = add i64 %row, %x
  %p = getelementptr i32, ptr addrspace(1) %a, i64 %i
  store i32 1, ptr addrspace(1) %p
  %other_row = mul i64 %y, 3
  %j = add i64 %other_row, %x
  %q = getelementptr i32, ptr addrspace(1) %a, i64 %j
  store i32 2, ptr addrspace(1) %q
  ret void
}

; Eight groups share local memory word by word, so a pair of words is 32 bytes apart.
; FUSED-LABEL: @shares.item(
; FUSED-SAME:  range(i32 0, 16) %item_index
; FUSED-SAME:  #[[SHARES:[0-9]+]]
; FUSED:       store float 1.0{{.*}}, ptr addrspace(3) %[[FIRST:[0-9]+]], align 4
; FUSED:       %[[SECOND:[0-9]+]] = getelementptr inbounds i8, ptr addrspace(3) %[[FIRST]], i64 32
; FUSED:       store float 2.0{{.*}}, ptr addrspace(3) %[[SECOND]], align 4
; FUSED:       call void @cpudev.barrier
define void @shares(ptr addrspace(3) %t) #0 {
  %x = call i64 @cpudev.local.id(i32 0)
  %p = getelementptr <2 x float>, ptr addrspace(3) %t, i64 %x
  store <2 x float> <float 1.0, float 2.0>, ptr addrspace(3) %p, align 8
  call void @cpudev.barrier(i32 1)
  ret void
}

; Groups that leave a loop at different times meet no barrier after it.
; FUSED: @leaves.item({{.*}}) #[[LEAVES:[0-9]+]]
define void @leaves(i64 %n) #0 {
entry:
  %group = call i64 @cpudev.group.id(i32 0)
  br label %loop
loop:
  %i = phi i64 [ %group, %entry ], [ %next, %loop ]
  call void @cpudev.barrier(i32 1)
  %next = add i64 %i, 7
  %again = icmp ult i64 %next, %n
  br i1 %again, label %loop, label %end
end:
  ret void
}

; These groups would come to different barriers.
; FUSED: @parts.item({{.*}}) #[[PARTS:[0-9]+]]
define void @parts(i64 %n) #0 {
entry:
  %group = call i64 @cpudev.group.id(i32 0)
  %early = icmp ult i64 %group, %n
  br i1 %early, label %extra, label %end
extra:
  call void @cpudev.barrier(i32 1)
  br label %end
end:
  call void @cpudev.barrier(i32 1)
  ret void
}

; An access through the generic pointer would miss its group's words.
; FUSED: @hides.item({{.*}}) #[[HIDES:[0-9]+]]
define void @hides(ptr addrspace(3) %t) #0 {
  %p = addrspacecast ptr addrspace(3) %t to ptr addrspace(4)
  store i32 1, ptr addrspace(4) %p
  ret void
}

; Items that may wait for one another must keep their order.
; FUSED: @waits.item({{.*}}) #[[WAITS:[0-9]+]]
define void @waits() #0 "cpudev.may-wait" {
  call void @cpudev.barrier(i32 1)
  ret void
}

; FUSED: #[[SHARES]] = {{.*}} "cpudev.fused-groups"="8" {{.*}} "cpudev.local-memory-size"="1024"
; FUSED: #[[LEAVES]] = {{.*}} "cpudev.fused-groups"="8"
; FUSED: #[[PARTS]] = { nounwind "cpudev.argument-offsets"="0" "cpudev.group-size"
; FUSED: #[[HIDES]] = { nounwind "cpudev.argument-offsets"="0" "cpudev.group-size"
; FUSED: #[[WAITS]] = { nounwind "cpudev.group-size"

declare i64 @cpudev.group.id(i32)
declare i64 @cpudev.local.id(i32)
declare void @cpudev.barrier(i32)
attributes #0 = { "cpudev.stage"="kernel" }
