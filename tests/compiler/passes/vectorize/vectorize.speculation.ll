; Strides that hold only after a check, and inactive lanes that overflow.
; RUN: cpudev-opt --passes=make-items,resolve-queries,split-barriers,choose-widths,vectorize \
; RUN:   --options='--width 8' %s | FileCheck %s

; The wide form bails out if a lane is clamped. The masked form gathers in that case.
; CHECK-LABEL: @clamped.item.wide(
; CHECK: icmp ule i64 {{.*}}, %n
; CHECK: freeze i1
; CHECK-DAG: phi i1 {{.*}}false
; CHECK-DAG: load <8 x i32>
; CHECK-NOT: gather
; CHECK-LABEL: @clamped.item.masked(
; CHECK-DAG: @llvm.masked.load
; CHECK-DAG: @llvm.masked.gather
; CHECK-LABEL: @clamped.item(
define void @clamped(ptr addrspace(1) %a, ptr addrspace(1) %out, i64 %n) #0 {
  %i = call i64 @cpudev.global.id(i32 0)
  %j = call i64 @llvm.umin.i64(i64 %i, i64 %n)
  %p = getelementptr i32, ptr addrspace(1) %a, i64 %j
  %x = load i32, ptr addrspace(1) %p
  %q = getelementptr i32, ptr addrspace(1) %out, i64 %i
  store i32 %x, ptr addrspace(1) %q
  ret void
}

; After a store, the wide form cannot bail out, and has the gather too.
; CHECK-LABEL: @after_store.item.wide(
; CHECK-DAG: load <8 x i32>
; CHECK-DAG: @llvm.masked.gather
; CHECK-NOT: false
; CHECK: ret i1 true
; CHECK-LABEL: @after_store.item.masked(
define void @after_store(ptr addrspace(1) %a, ptr addrspace(1) %out, i64 %n) #0 {
  %i = call i64 @cpudev.global.id(i32 0)
  store i32 0, ptr addrspace(1) %out
  %j = call i64 @llvm.umin.i64(i64 %i, i64 %n)
  %p = getelementptr i32, ptr addrspace(1) %a, i64 %j
  %x = load i32, ptr addrspace(1) %p
  %q = getelementptr i32, ptr addrspace(1) %out, i64 %i
  store i32 %x, ptr addrspace(1) %q
  ret void
}

; In `if (i >= k) a[i - k] = 0`, an inactive first lane may overflow. The base has no flags, so it
; is not poison then.
; CHECK-LABEL: @inactive_first_lane.item.wide(
; CHECK-LABEL: @inactive_first_lane.item.masked(
; CHECK: %[[J:.+]] = sub i64 %global_id.0, %k
; CHECK: getelementptr i32, ptr addrspace(1) %a, i64 %[[J]]
; CHECK: select <8 x i1> %{{.*}}, <8 x i1> %{{.*}}, <8 x i1> zeroinitializer
; CHECK-LABEL: @inactive_first_lane.item(
define void @inactive_first_lane(ptr addrspace(1) %a, i64 %k) #0 {
  %i = call i64 @cpudev.global.id(i32 0)
  %j = sub nuw i64 %i, %k
  %p = getelementptr inbounds i32, ptr addrspace(1) %a, i64 %j
  %c = icmp uge i64 %i, %k
  br i1 %c, label %then, label %exit
then:
  store i32 0, ptr addrspace(1) %p
  br label %exit
exit:
  ret void
}

; A narrow sum is consecutive only if its first lane is below its last.
; CHECK-LABEL: @may_wrap.item.wide(
; CHECK: %[[FIRST:.+]] = add i32 %narrow_global_id.0, %k
; CHECK: %[[LAST:.+]] = add i32 %[[FIRST]], 7
; CHECK: icmp slt i32 %[[FIRST]], %[[LAST]]
; CHECK: store <8 x i32>
; CHECK-LABEL: @may_wrap.item.masked(
define void @may_wrap(ptr addrspace(1) %a, i32 %k) #0 {
  %id = call i64 @cpudev.global.id(i32 0)
  %i = trunc i64 %id to i32
  %sum = add i32 %i, %k
  %j = sext i32 %sum to i64
  %p = getelementptr i32, ptr addrspace(1) %a, i64 %j
  store i32 0, ptr addrspace(1) %p
  ret void
}

; Ids do not wrap within a wide vector. In the masked form they may, past the last work-item.
; CHECK-LABEL: @last_lane.item.wide(
; CHECK-NOT: icmp ult i64 %global_id.0
; CHECK: icmp ule i64
; CHECK-LABEL: @last_lane.item.masked(
; CHECK: %[[LAST:.+]] = add i64 %global_id.0, 7
; CHECK: icmp ult i64 %global_id.0, %[[LAST]]
; CHECK-LABEL: @last_lane.item(
define void @last_lane(ptr addrspace(1) %a, ptr addrspace(1) %out, i64 %n) #0 {
  %i = call i64 @cpudev.global.id(i32 0)
  %j = call i64 @llvm.umin.i64(i64 %i, i64 %n)
  %p = getelementptr i32, ptr addrspace(1) %a, i64 %j
  %x = load i32, ptr addrspace(1) %p
  %q = getelementptr i32, ptr addrspace(1) %out, i64 %i
  store i32 %x, ptr addrspace(1) %q
  ret void
}

declare i64 @cpudev.global.id(i32)
attributes #0 = { "cpudev.stage"="kernel" }
