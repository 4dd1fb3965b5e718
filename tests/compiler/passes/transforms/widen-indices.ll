; RUN: cpudev-opt --passes=make-items,resolve-queries,split-barriers,widen-indices %s | FileCheck %s

; The sum is made of the extended operands, and has no flag.
; CHECK-LABEL: @signed.
; CHECK: %[[I:.+]] = sext i32 %narrow_global_id.0 to i64
; CHECK: %[[N:.+]] = sext i32 %n to i64
; CHECK: %[[SUM:.+]] = add i64 %[[I]], %[[N]]
; CHECK: getelementptr float, {{.*}} i64 %[[SUM]]
define void @signed(ptr addrspace(1) %a, i32 %n) #0 {
  %id = call i64 @cpudev.global.id(i32 0)
  %i = trunc i64 %id to i32
  %j = add nsw i32 %i, %n
  %index = sext i32 %j to i64
  %p = getelementptr float, ptr addrspace(1) %a, i64 %index
  store float 0.0, ptr addrspace(1) %p
  ret void
}

; CHECK-LABEL: @unsigned.
; CHECK: zext i32 %n to i64
; CHECK: add i64
define void @unsigned(ptr addrspace(1) %a, i32 %n) #0 {
  %id = call i64 @cpudev.global.id(i32 0)
  %i = trunc i64 %id to i32
  %j = add nuw i32 %i, %n
  %index = zext i32 %j to i64
  %p = getelementptr float, ptr addrspace(1) %a, i64 %index
  store float 0.0, ptr addrspace(1) %p
  ret void
}

; One that many indices start from is extended once.
; CHECK-LABEL: @shared_start.
; CHECK: %[[START:.+]] = sext i32 %start to i64
; CHECK: add i64 %[[START]], 1
; CHECK: add i64 %[[START]], 2
define void @shared_start(ptr addrspace(1) %a, i32 %n) #0 {
  %id = call i64 @cpudev.global.id(i32 0)
  %i = trunc i64 %id to i32
  %start = add i32 %i, %n
  %j = add nsw i32 %start, 1
  %index = sext i32 %j to i64
  %p = getelementptr i32, ptr addrspace(1) %a, i64 %index
  store i32 %start, ptr addrspace(1) %p
  %k = add nsw i32 %start, 2
  %next = sext i32 %k to i64
  %q = getelementptr i32, ptr addrspace(1) %a, i64 %next
  store i32 %start, ptr addrspace(1) %q
  ret void
}

; A sum that may wrap gives another result in 64 bits.
; CHECK-LABEL: @may_wrap.
; CHECK: %index = sext i32 %j
define void @may_wrap(ptr addrspace(1) %a, i32 %n) #0 {
  %id = call i64 @cpudev.global.id(i32 0)
  %i = trunc i64 %id to i32
  %j = add i32 %i, %n
  %index = sext i32 %j to i64
  %p = getelementptr float, ptr addrspace(1) %a, i64 %index
  store float 0.0, ptr addrspace(1) %p
  ret void
}

; CHECK-LABEL: @other_flag.
; CHECK: %index = zext i32 %j
define void @other_flag(ptr addrspace(1) %a, i32 %n) #0 {
  %id = call i64 @cpudev.global.id(i32 0)
  %i = trunc i64 %id to i32
  %j = add nsw i32 %i, %n
  %index = zext i32 %j to i64
  %p = getelementptr float, ptr addrspace(1) %a, i64 %index
  store float 0.0, ptr addrspace(1) %p
  ret void
}

; The lanes of this sum's operand may wrap, so its extension would have no stride.
; CHECK-LABEL: @operand_may_wrap.
; CHECK: %index = sext i32 %j
define void @operand_may_wrap(ptr addrspace(1) %a, i32 %n) #0 {
  %id = call i64 @cpudev.global.id(i32 0)
  %i = trunc i64 %id to i32
  %k = add i32 %i, %n
  %j = add nsw i32 %k, 1
  %index = sext i32 %j to i64
  %p = getelementptr float, ptr addrspace(1) %a, i64 %index
  store float 0.0, ptr addrspace(1) %p
  ret void
}

; An index that a loop advances gets a 64-bit phi.
; CHECK-LABEL: @loop.
; CHECK: %[[J:.+]] = phi i64
; CHECK: getelementptr float, {{.*}} i64 %[[J]]
define void @loop(ptr addrspace(1) %a, i32 %n, i1 %more) #0 {
entry:
  %id = call i64 @cpudev.global.id(i32 0)
  %i = trunc i64 %id to i32
  br label %loop
loop:
  %j = phi i32 [ %i, %entry ], [ %next, %loop ]
  %next = add nsw i32 %j, %n
  %index = sext i32 %j to i64
  %p = getelementptr float, ptr addrspace(1) %a, i64 %index
  store float 0.0, ptr addrspace(1) %p
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

declare i64 @cpudev.global.id(i32)
attributes #0 = { "cpudev.stage"="kernel" }
