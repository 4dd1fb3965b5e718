; RUN: cpudev-opt --passes=make-items,resolve-queries,split-barriers,choose-widths,vectorize \
; RUN:   --options='--width 8' %s | FileCheck %s

; A uniform branch stays a branch, and needs no mask.
; CHECK-LABEL: @uniform.item.wide(
; CHECK: icmp sgt i32 %n, 0
; CHECK: br i1
; CHECK-NOT: <8 x i1>
; CHECK: phi i32
; CHECK-LABEL: @uniform.item.masked(
define void @uniform(ptr addrspace(1) %a, i32 %n) #0 {
entry:
  %i = call i64 @cpudev.global.id(i32 0)
  %p = getelementptr i32, ptr addrspace(1) %a, i64 %i
  %x = load i32, ptr addrspace(1) %p
  %c = icmp sgt i32 %n, 0
  br i1 %c, label %then, label %join
then:
  %y = load i32, ptr addrspace(1) %a
  br label %join
join:
  %z = phi i32 [ %y, %then ], [ 7, %entry ]
  store i32 %z, ptr addrspace(1) %p
  ret void
}

; A short and harmless side of a divergent branch always runs, and the phi becomes a blend.
; CHECK-LABEL: @blend.item.wide(
; CHECK: %[[C:.+]] = icmp sgt <8 x i32>
; CHECK-NOT: br
; CHECK: select <8 x i1> %[[C]]
; CHECK-LABEL: @blend.item.masked(
define void @blend(ptr addrspace(1) %a, i32 %n) #0 {
entry:
  %i = call i64 @cpudev.global.id(i32 0)
  %p = getelementptr i32, ptr addrspace(1) %a, i64 %i
  %x = load i32, ptr addrspace(1) %p
  %c = icmp sgt i32 %x, 0
  br i1 %c, label %then, label %join
then:
  %y = add i32 %x, 1
  br label %join
join:
  %z = phi i32 [ %y, %then ], [ 7, %entry ]
  store i32 %z, ptr addrspace(1) %p
  ret void
}

; A side that loads is skipped if no lane takes it, since its address may then be invalid.
; CHECK-LABEL: @guarded.item.wide(
; CHECK: %[[C:.+]] = icmp sgt <8 x i32>
; CHECK: bitcast <8 x i1> %[[C]] to i8
; CHECK: br i1
; CHECK: load i32
; CHECK-LABEL: @guarded.item.masked(
define void @guarded(ptr addrspace(1) %a, i32 %n) #0 {
entry:
  %i = call i64 @cpudev.global.id(i32 0)
  %p = getelementptr i32, ptr addrspace(1) %a, i64 %i
  %x = load i32, ptr addrspace(1) %p
  %c = icmp sgt i32 %x, 0
  br i1 %c, label %then, label %join
then:
  %y = load i32, ptr addrspace(1) %a
  br label %join
join:
  %z = phi i32 [ %y, %then ], [ 7, %entry ]
  store i32 %z, ptr addrspace(1) %p
  ret void
}

; A uniform loop has no mask.
; CHECK-LABEL: @uniform_loop.item.wide(
; CHECK-NOT: <8 x i1>
; CHECK: store <8 x i32>
; CHECK: icmp ult i64
; CHECK-NOT: <8 x i1>
; CHECK-LABEL: @uniform_loop.item.masked(
define void @uniform_loop(ptr addrspace(1) %a, i64 %n, i64 %step) #0 {
entry:
  %i = call i64 @cpudev.global.id(i32 0)
  br label %loop
loop:
  %k = phi i64 [ 0, %entry ], [ %next, %loop ]
  %j = add i64 %k, %i
  %p = getelementptr i32, ptr addrspace(1) %a, i64 %j
  store i32 1, ptr addrspace(1) %p
  %next = add i64 %k, %step
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; A divergent loop carries a mask, and repeats while any lane stays.
; CHECK-LABEL: @divergent_loop.item.wide(
; CHECK: phi <8 x i1>
; CHECK: @llvm.masked.store
; CHECK: icmp ult <8 x i64>
; CHECK: bitcast <8 x i1> {{.*}} to i8
; CHECK: br i1
; CHECK-LABEL: @divergent_loop.item.masked(
define void @divergent_loop(ptr addrspace(1) %a, i64 %n, i64 %step) #0 {
entry:
  %i = call i64 @cpudev.global.id(i32 0)
  %bound = mul i64 %i, %n
  br label %loop
loop:
  %k = phi i64 [ 0, %entry ], [ %next, %loop ]
  %j = add i64 %k, %i
  %p = getelementptr i32, ptr addrspace(1) %a, i64 %j
  store i32 1, ptr addrspace(1) %p
  %next = add i64 %k, %step
  %more = icmp ult i64 %next, %bound
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; A grid-stride loop first runs in lockstep, on one scalar test for all lanes.
; CHECK-LABEL: @grid_stride.item.wide(
; CHECK: {{^}}loop.lockstep:
; CHECK-NOT: <8 x i1>
; CHECK: store <8 x i32>
; CHECK: @llvm.usub.sat.i64(i64 %n, i64 7)
; CHECK-LABEL: @grid_stride.item.masked(
define void @grid_stride(ptr addrspace(1) %a, i64 %n, i64 %step) #0 {
entry:
  %i = call i64 @cpudev.global.id(i32 0)
  br label %loop
loop:
  %k = phi i64 [ %i, %entry ], [ %next, %loop ]
  %j = add i64 %k, 1
  %p = getelementptr i32, ptr addrspace(1) %a, i64 %j
  store i32 1, ptr addrspace(1) %p
  %next = add i64 %k, %step
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

declare i64 @cpudev.global.id(i32)
attributes #0 = { "cpudev.stage"="kernel" }
