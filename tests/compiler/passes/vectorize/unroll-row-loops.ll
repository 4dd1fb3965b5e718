; RUN: cpudev-opt --passes=make-items,resolve-queries,split-barriers,unroll-row-loops %s | FileCheck %s

; Each item reads its own row, so four iterations read 16 adjacent bytes.
; CHECK-LABEL: @rows.
; CHECK: %x.3 = load float
; CHECK-NOT: %x.4
define void @rows(ptr addrspace(1) %a, i64 %n) #0 {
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

; These loads are consecutive across the lanes already.
; CHECK-LABEL: @consecutive.
; CHECK: %x = load float
; CHECK-NOT: load
define void @consecutive(ptr addrspace(1) %a, i64 %n) #0 {
entry:
  %i = call i64 @cpudev.global.id(i32 0)
  %start = add i64 %i, %n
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

; These skip elements.
; CHECK-LABEL: @skipping.
; CHECK: %x = load float
; CHECK-NOT: load
define void @skipping(ptr addrspace(1) %a, i64 %n) #0 {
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
  %next = add nuw i64 %k, 2
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  store float %total, ptr addrspace(1) %row
  ret void
}

; This loop diverges.
; CHECK-LABEL: @divergent.
; CHECK: %x = load float
; CHECK-NOT: load
define void @divergent(ptr addrspace(1) %a, i64 %n) #0 {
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
  %more = icmp ult i64 %next, %start
  br i1 %more, label %loop, label %exit
exit:
  store float %total, ptr addrspace(1) %row
  ret void
}

; Loads can be joined past a store to local memory.
; CHECK-LABEL: @local_store.
; CHECK: %x.3 = load float
define void @local_store(ptr addrspace(1) %a, i64 %n, ptr addrspace(3) %b) #0 {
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
  store float %x, ptr addrspace(3) %b
  %next = add nuw i64 %k, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  store float %total, ptr addrspace(1) %row
  ret void
}

; They cannot past one that may go to the same buffer.
; CHECK-LABEL: @global_store.
; CHECK: %x = load float
; CHECK-NOT: load
define void @global_store(ptr addrspace(1) %a, i64 %n, ptr addrspace(1) %b) #0 {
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
  store float %x, ptr addrspace(1) %b
  %next = add nuw i64 %k, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  store float %total, ptr addrspace(1) %row
  ret void
}

; CHECK-LABEL: @generic_store.
; CHECK: %x = load float
; CHECK-NOT: load
define void @generic_store(ptr addrspace(1) %a, i64 %n, ptr addrspace(4) %b) #0 {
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
  store float %x, ptr addrspace(4) %b
  %next = add nuw i64 %k, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  store float %total, ptr addrspace(1) %row
  ret void
}

declare i64 @cpudev.global.id(i32)
attributes #0 = { "cpudev.stage"="kernel" }
