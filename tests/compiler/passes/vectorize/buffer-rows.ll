; RUN: cpudev-opt --passes=make-items,resolve-queries,split-barriers,buffer-rows %s | FileCheck %s

; The index may wrap, so a test chooses the length of each strip.
; CHECK-LABEL: define {{.*}} @loads.
; CHECK: %[[BUFFER:.+]] = alloca [64 x i8], align 4, !cpudev.stride
; CHECK: icmp ugt i32 %{{.+}}, -16
; CHECK: %[[ANY:.+]] = call i1 @cpudev.any.lane(
; CHECK: select i1 %[[ANY]], i64 1, i64 16
; CHECK: @llvm.memcpy.p0.p1.i32(ptr align 1 %[[BUFFER]],
; CHECK-NOT: load float, ptr addrspace(1)
; CHECK: load float, ptr %
define void @loads(ptr addrspace(1) %a, ptr addrspace(1) %b, i32 %n) #0 {
entry:
  %id = call i64 @cpudev.global.id(i32 0)
  %i = trunc i64 %id to i32
  %start = mul i32 %i, %n
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %next, %latch ]
  %sum = phi float [ 0.0, %entry ], [ %total, %latch ]
  %index = add i32 %start, %k
  %wide = zext i32 %index to i64
  %p = getelementptr float, ptr addrspace(1) %a, i64 %wide
  %x = load float, ptr addrspace(1) %p
  br label %latch
latch:
  %total = fadd float %sum, %x
  %next = add nuw i32 %k, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  store float %total, ptr addrspace(1) %b
  ret void
}

; A small loop stays as it was for short rows.
; CHECK-LABEL: define {{.*}} @short.
; CHECK: icmp ult i64 %{{.+}}, 11
; CHECK: @llvm.memcpy
; CHECK: %x.short = load float, ptr addrspace(1)
define void @short(ptr addrspace(1) %a, i64 %n) #0 {
entry:
  %i = call i64 @cpudev.global.id(i32 0)
  %start = mul i64 %i, %n
  %row = getelementptr float, ptr addrspace(1) %a, i64 %start
  br label %loop
loop:
  %k = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi float [ 0.0, %entry ], [ %total, %loop ]
  %p = getelementptr float, ptr addrspace(1) %row, i64 %k
  %x = load float, ptr addrspace(1) %p
  %total = fadd float %sum, %x
  %next = add nuw i64 %k, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  store float %total, ptr addrspace(1) %row
  ret void
}

; Stores are drained before each strip, and after the loop. They may trail the loads.
; CHECK-LABEL: define {{.*}} @stores.
; CHECK: @llvm.memcpy.p1.p0.i32(
; CHECK: icmp ult i64 %{{.+}}, 63
; CHECK: @llvm.memcpy.p0.p1.i32(
; CHECK: exit:
; CHECK: @llvm.memcpy.p1.p0.i32(
define void @stores(ptr addrspace(1) %a, ptr addrspace(1) %b, i32 %n) #0 {
entry:
  %id = call i64 @cpudev.global.id(i32 0)
  %i = trunc i64 %id to i32
  %start = mul i32 %i, %n
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %next, %latch ]
  %sum = phi float [ 0.0, %entry ], [ %total, %latch ]
  %index = add i32 %start, %k
  %wide = zext i32 %index to i64
  %p = getelementptr float, ptr addrspace(1) %a, i64 %wide
  %x = load float, ptr addrspace(1) %p
  br label %latch
latch:
  %total = fadd float %sum, %x
  %q = getelementptr float, ptr addrspace(1) %b, i64 %wide
  store float %total, ptr addrspace(1) %q
  %next = add nuw i32 %k, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  store float %total, ptr addrspace(1) %b
  ret void
}

; The load may read what the same iteration has stored.
; CHECK-LABEL: define {{.*}} @store_first.
; CHECK-NOT: memcpy
; CHECK: ret void
define void @store_first(ptr addrspace(1) %a, ptr addrspace(1) %b, i32 %n) #0 {
entry:
  %id = call i64 @cpudev.global.id(i32 0)
  %i = trunc i64 %id to i32
  %start = mul i32 %i, %n
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %next, %latch ]
  %sum = phi float [ 0.0, %entry ], [ %total, %latch ]
  %index = add i32 %start, %k
  %wide = zext i32 %index to i64
  %p = getelementptr float, ptr addrspace(1) %a, i64 %wide
  %q = getelementptr float, ptr addrspace(1) %b, i64 %wide
  store float %sum, ptr addrspace(1) %q
  %x = load float, ptr addrspace(1) %p
  br label %latch
latch:
  %total = fadd float %sum, %x
  %next = add nuw i32 %k, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  store float %total, ptr addrspace(1) %b
  ret void
}

; The next iteration reads what this one stores.
; CHECK-LABEL: define {{.*}} @recurrence.
; CHECK-NOT: memcpy
; CHECK: ret void
define void @recurrence(ptr addrspace(1) %a, ptr addrspace(1) %b, i32 %n) #0 {
entry:
  %id = call i64 @cpudev.global.id(i32 0)
  %i = trunc i64 %id to i32
  %start = mul i32 %i, %n
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %next, %latch ]
  %sum = phi float [ 0.0, %entry ], [ %total, %latch ]
  %index = add i32 %start, %k
  %wide = zext i32 %index to i64
  %p = getelementptr float, ptr addrspace(1) %a, i64 %wide
  %x = load float, ptr addrspace(1) %p
  br label %latch
latch:
  %total = fadd float %sum, %x
  %q = getelementptr float, ptr addrspace(1) %p, i64 1
  store float %total, ptr addrspace(1) %q
  %next = add nuw i32 %k, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  store float %total, ptr addrspace(1) %b
  ret void
}

; No test before a strip can tell where this store goes.
; CHECK-LABEL: define {{.*}} @unknown_store.
; CHECK-NOT: memcpy
; CHECK: ret void
define void @unknown_store(ptr addrspace(1) %a, ptr addrspace(1) %b, i32 %n) #0 {
entry:
  %id = call i64 @cpudev.global.id(i32 0)
  %i = trunc i64 %id to i32
  %start = mul i32 %i, %n
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %next, %latch ]
  %sum = phi float [ 0.0, %entry ], [ %total, %latch ]
  %index = add i32 %start, %k
  %wide = zext i32 %index to i64
  %p = getelementptr float, ptr addrspace(1) %a, i64 %wide
  %x = load float, ptr addrspace(1) %p
  br label %latch
latch:
  %total = fadd float %sum, %x
  %bin = fptoui float %x to i64
  %q = getelementptr float, ptr addrspace(1) %b, i64 %bin
  store float %total, ptr addrspace(1) %q
  %next = add nuw i32 %k, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  store float %total, ptr addrspace(1) %b
  ret void
}

; The work-item may not read all of its row.
; CHECK-LABEL: define {{.*}} @guarded.
; CHECK-NOT: memcpy
; CHECK: ret void
define void @guarded(ptr addrspace(1) %a, ptr addrspace(1) %b, i32 %n) #0 {
entry:
  %id = call i64 @cpudev.global.id(i32 0)
  %i = trunc i64 %id to i32
  %start = mul i32 %i, %n
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %next, %latch ]
  %sum = phi float [ 0.0, %entry ], [ %total, %latch ]
  %index = add i32 %start, %k
  %wide = zext i32 %index to i64
  %p = getelementptr float, ptr addrspace(1) %a, i64 %wide
  %small = fcmp olt float %sum, 1.0
  br i1 %small, label %read, label %latch
read:
  %x = load float, ptr addrspace(1) %p
  br label %latch
latch:
  %total = phi float [ %x, %read ], [ %sum, %loop ]
  %next = add nuw i32 %k, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  store float %total, ptr addrspace(1) %b
  ret void
}

; Nor may this one.
; CHECK-LABEL: define {{.*}} @leaves_early.
; CHECK-NOT: memcpy
; CHECK: ret void
define void @leaves_early(ptr addrspace(1) %a, ptr addrspace(1) %b, i32 %n) #0 {
entry:
  %id = call i64 @cpudev.global.id(i32 0)
  %i = trunc i64 %id to i32
  %start = mul i32 %i, %n
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %next, %latch ]
  %sum = phi float [ 0.0, %entry ], [ %total, %latch ]
  %index = add i32 %start, %k
  %wide = zext i32 %index to i64
  %p = getelementptr float, ptr addrspace(1) %a, i64 %wide
  %x = load float, ptr addrspace(1) %p
  %total = fadd float %sum, %x
  %small = fcmp olt float %total, 1.0
  br i1 %small, label %latch, label %exit
latch:
  %next = add nuw i32 %k, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  store float %total, ptr addrspace(1) %b
  ret void
}

; Loads may not move up past a fence.
; CHECK-LABEL: define {{.*}} @fenced.
; CHECK-NOT: memcpy
; CHECK: ret void
define void @fenced(ptr addrspace(1) %a, ptr addrspace(1) %b, i32 %n) #0 {
entry:
  %id = call i64 @cpudev.global.id(i32 0)
  %i = trunc i64 %id to i32
  %start = mul i32 %i, %n
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %next, %latch ]
  %sum = phi float [ 0.0, %entry ], [ %total, %latch ]
  %index = add i32 %start, %k
  %wide = zext i32 %index to i64
  %p = getelementptr float, ptr addrspace(1) %a, i64 %wide
  %x = load float, ptr addrspace(1) %p
  fence acquire
  br label %latch
latch:
  %total = fadd float %sum, %x
  %next = add nuw i32 %k, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  store float %total, ptr addrspace(1) %b
  ret void
}

declare i64 @cpudev.global.id(i32)
attributes #0 = { "cpudev.stage"="kernel" }
