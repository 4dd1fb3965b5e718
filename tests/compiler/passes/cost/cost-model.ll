; Each estimate of the cost model, seen through the width that it leads to.
; RUN: cpudev-opt --passes=make-items,resolve-queries,split-barriers,choose-widths,report-widths %s 2> %t
; RUN: FileCheck %s < %t

; A uniform loop with one short chain takes eight registers of items, to hide its latency.
; CHECK: 'chain': vectorized, 64 work-items
define void @chain(ptr addrspace(1) %a, i32 %n) #0 {
entry:
  %i = call i64 @cpudev.global.id(i32 0)
  %p = getelementptr float, ptr addrspace(1) %a, i64 %i
  %first = load float, ptr addrspace(1) %p
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = phi float [ %first, %entry ], [ %y, %loop ]
  %y = fmul float %x, %x
  %next = add i32 %k, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  store float %y, ptr addrspace(1) %p
  ret void
}

; Fewer fit if each item carries more words.
; CHECK: 'wide_chain': vectorized, 16 work-items
define void @wide_chain(ptr addrspace(1) %a, i32 %n) #0 {
entry:
  %i = call i64 @cpudev.global.id(i32 0)
  %p = getelementptr <4 x float>, ptr addrspace(1) %a, i64 %i
  %first = load <4 x float>, ptr addrspace(1) %p
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = phi <4 x float> [ %first, %entry ], [ %y, %loop ]
  %y = fmul <4 x float> %x, %x
  %next = add i32 %k, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  store <4 x float> %y, ptr addrspace(1) %p
  ret void
}

; Where lanes wait for the slowest, fewer are better.
; CHECK: 'divergent': vectorized, 16 work-items
define void @divergent(ptr addrspace(1) %a, i32 %n) #0 {
entry:
  %i = call i64 @cpudev.global.id(i32 0)
  %p = getelementptr float, ptr addrspace(1) %a, i64 %i
  %first = load float, ptr addrspace(1) %p
  %count = fptoui float %first to i32
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = phi float [ %first, %entry ], [ %y, %loop ]
  %y = fmul float %x, %x
  %next = add i32 %k, 1
  %more = icmp ult i32 %next, %count
  br i1 %more, label %loop, label %exit
exit:
  store float %y, ptr addrspace(1) %p
  ret void
}

; This index is consecutive in 16 lanes, and would scatter in 32.
; CHECK: 'period': vectorized, 16 work-items
define void @period(ptr addrspace(1) %a, ptr addrspace(1) %b) #0 {
  %i = call i64 @cpudev.global.id(i32 0)
  %j = and i64 %i, 15
  %p = getelementptr float, ptr addrspace(1) %a, i64 %j
  %q = getelementptr float, ptr addrspace(1) %b, i64 %i
  %x = load float, ptr addrspace(1) %p
  store float %x, ptr addrspace(1) %q
  ret void
}

; Scattered accesses with no arithmetic between them gain nothing from lanes.
; CHECK: 'moves': scalar, because its strided and scattered accesses
define void @moves(ptr addrspace(1) %a, ptr addrspace(1) %b) #0 {
  %i = call i64 @cpudev.global.id(i32 0)
  %p = getelementptr [16 x float], ptr addrspace(1) %a, i64 %i
  %q = getelementptr [16 x float], ptr addrspace(1) %b, i64 %i
  %x = load float, ptr addrspace(1) %p
  store float %x, ptr addrspace(1) %q
  ret void
}

declare i64 @cpudev.global.id(i32)
attributes #0 = { "cpudev.stage"="kernel" }
