; Which addresses are known to be adjacent. join-accesses shows it, by joining their loads.
; RUN: cpudev-opt --passes=make-items,resolve-queries,split-barriers,join-accesses %s | FileCheck %s

; A narrow sum is split if it cannot wrap in the way that its extension would show.
; CHECK-LABEL: @signed.
; CHECK: load <2 x float>
define void @signed(ptr addrspace(1) %a, i32 %n) #0 {
  %id = call i64 @cpudev.global.id(i32 0)
  %i = trunc i64 %id to i32
  %j = mul i32 %i, %n
  %k = add nsw i32 %j, 1
  %first = sext i32 %j to i64
  %second = sext i32 %k to i64
  %p = getelementptr float, ptr addrspace(1) %a, i64 %first
  %q = getelementptr float, ptr addrspace(1) %a, i64 %second
  %x = load float, ptr addrspace(1) %p
  %y = load float, ptr addrspace(1) %q
  ret void
}

; CHECK-LABEL: @unsigned.
; CHECK: load <2 x float>
define void @unsigned(ptr addrspace(1) %a, i32 %n) #0 {
  %id = call i64 @cpudev.global.id(i32 0)
  %i = trunc i64 %id to i32
  %j = mul i32 %i, %n
  %k = add nuw i32 %j, 1
  %first = zext i32 %j to i64
  %second = zext i32 %k to i64
  %p = getelementptr float, ptr addrspace(1) %a, i64 %first
  %q = getelementptr float, ptr addrspace(1) %a, i64 %second
  %x = load float, ptr addrspace(1) %p
  %y = load float, ptr addrspace(1) %q
  ret void
}

; CHECK-LABEL: @disjoint.
; CHECK: load <2 x float>
define void @disjoint(ptr addrspace(1) %a, i32 %n) #0 {
  %id = call i64 @cpudev.global.id(i32 0)
  %i = trunc i64 %id to i32
  %j = mul i32 %i, %n
  %k = or disjoint i32 %j, 1
  %first = sext i32 %j to i64
  %second = sext i32 %k to i64
  %p = getelementptr float, ptr addrspace(1) %a, i64 %first
  %q = getelementptr float, ptr addrspace(1) %a, i64 %second
  %x = load float, ptr addrspace(1) %p
  %y = load float, ptr addrspace(1) %q
  ret void
}

; Otherwise the two elements may be 2^32 apart.
; CHECK-LABEL: @may_wrap.
; CHECK: %x = load float
; CHECK: %y = load float
define void @may_wrap(ptr addrspace(1) %a, i32 %n) #0 {
  %id = call i64 @cpudev.global.id(i32 0)
  %i = trunc i64 %id to i32
  %j = mul i32 %i, %n
  %k = add i32 %j, 1
  %first = sext i32 %j to i64
  %second = sext i32 %k to i64
  %p = getelementptr float, ptr addrspace(1) %a, i64 %first
  %q = getelementptr float, ptr addrspace(1) %a, i64 %second
  %x = load float, ptr addrspace(1) %p
  %y = load float, ptr addrspace(1) %q
  ret void
}

; CHECK-LABEL: @other_flag.
; CHECK: %x = load float
; CHECK: %y = load float
define void @other_flag(ptr addrspace(1) %a, i32 %n) #0 {
  %id = call i64 @cpudev.global.id(i32 0)
  %i = trunc i64 %id to i32
  %j = mul i32 %i, %n
  %k = add nsw i32 %j, 1
  %first = zext i32 %j to i64
  %second = zext i32 %k to i64
  %p = getelementptr float, ptr addrspace(1) %a, i64 %first
  %q = getelementptr float, ptr addrspace(1) %a, i64 %second
  %x = load float, ptr addrspace(1) %p
  %y = load float, ptr addrspace(1) %q
  ret void
}

; A plain `or` is no sum.
; CHECK-LABEL: @not_disjoint.
; CHECK: %x = load float
; CHECK: %y = load float
define void @not_disjoint(ptr addrspace(1) %a, i32 %n) #0 {
  %id = call i64 @cpudev.global.id(i32 0)
  %i = trunc i64 %id to i32
  %j = mul i32 %i, %n
  %k = or i32 %j, 1
  %first = sext i32 %j to i64
  %second = sext i32 %k to i64
  %p = getelementptr float, ptr addrspace(1) %a, i64 %first
  %q = getelementptr float, ptr addrspace(1) %a, i64 %second
  %x = load float, ptr addrspace(1) %p
  %y = load float, ptr addrspace(1) %q
  ret void
}

; A 64-bit sum needs no flag, and the offsets of a chain add up.
; CHECK-LABEL: @chain.
; CHECK: load <2 x float>
define void @chain(ptr addrspace(1) %a, i64 %n) #0 {
  %i = call i64 @cpudev.global.id(i32 0)
  %j = mul i64 %i, %n
  %k = add i64 %j, 2
  %p = getelementptr float, ptr addrspace(1) %a, i64 %j
  %far = getelementptr float, ptr addrspace(1) %a, i64 %k
  %q = getelementptr i8, ptr addrspace(1) %far, i64 -4
  %x = load float, ptr addrspace(1) %p
  %y = load float, ptr addrspace(1) %q
  ret void
}

declare i64 @cpudev.global.id(i32)
attributes #0 = { "cpudev.stage"="kernel" }
