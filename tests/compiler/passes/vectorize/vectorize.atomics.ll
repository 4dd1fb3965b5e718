; RUN: cpudev-opt --passes=make-items,resolve-queries,split-barriers,choose-widths,vectorize \
; RUN:   --options='--width 8' %s | FileCheck %s

; Updates of one address become one. Inactive lanes add zero.
; CHECK-LABEL: @add.item.wide(
; CHECK: %[[SUM:.+]] = call i32 @llvm.vector.reduce.add
; CHECK: atomicrmw add {{.*}} i32 %[[SUM]] monotonic
; CHECK-NOT: atomicrmw
; CHECK-LABEL: @add.item.masked(
; CHECK: select <8 x i1> {{.*}} zeroinitializer
; CHECK: @llvm.vector.reduce.add
; CHECK-LABEL: @add.item(
define void @add(ptr addrspace(1) %counter, ptr addrspace(1) %a) #0 {
  %i = call i64 @cpudev.global.id(i32 0)
  %p = getelementptr i32, ptr addrspace(1) %a, i64 %i
  %x = load i32, ptr addrspace(1) %p
  %old = atomicrmw add ptr addrspace(1) %counter, i32 %x monotonic
  ret void
}

; Floats are summed in their own type. Inactive lanes add -0, which changes no sign.
; CHECK-LABEL: @real.item.wide(
; CHECK: fadd <4 x float>
; CHECK: atomicrmw fadd
; CHECK-NOT: atomicrmw
; CHECK-LABEL: @real.item.masked(
; CHECK: select <8 x i1> {{.*}} <float -0.0
; CHECK-LABEL: @real.item(
define void @real(ptr addrspace(1) %counter, ptr addrspace(1) %a) #0 {
  %i = call i64 @cpudev.global.id(i32 0)
  %p = getelementptr float, ptr addrspace(1) %a, i64 %i
  %x = load float, ptr addrspace(1) %p
  %old = atomicrmw fsub ptr addrspace(1) %counter, float %x monotonic
  ret void
}

; If the results are used, the lanes take turns within one compare-exchange.
; CHECK-LABEL: @real_used.item.wide(
; CHECK-COUNT-8: fadd float
; CHECK: cmpxchg
; CHECK-NOT: cmpxchg
; CHECK-LABEL: @real_used.item.masked(
; CHECK-LABEL: @real_used.item(
define void @real_used(ptr addrspace(1) %counter, ptr addrspace(1) %a) #0 {
  %i = call i64 @cpudev.global.id(i32 0)
  %p = getelementptr float, ptr addrspace(1) %a, i64 %i
  %x = load float, ptr addrspace(1) %p
  %old = atomicrmw fadd ptr addrspace(1) %counter, float %x monotonic
  store float %old, ptr addrspace(1) %p
  ret void
}

; For a minimum they give the greatest value.
; CHECK-LABEL: @minimum.item.wide(
; CHECK: @llvm.vector.reduce.smin
; CHECK-LABEL: @minimum.item.masked(
; CHECK: select <8 x i1> {{.*}} <i32 2147483647,
; CHECK: @llvm.vector.reduce.smin
; CHECK-LABEL: @minimum.item(
define void @minimum(ptr addrspace(1) %counter, ptr addrspace(1) %a) #0 {
  %i = call i64 @cpudev.global.id(i32 0)
  %p = getelementptr i32, ptr addrspace(1) %a, i64 %i
  %x = load i32, ptr addrspace(1) %p
  %old = atomicrmw min ptr addrspace(1) %counter, i32 %x monotonic
  ret void
}

; Each lane's result is the old value plus what the lanes before it added.
; CHECK-LABEL: @ticket.item.wide(
; CHECK: atomicrmw add
; CHECK-NOT: atomicrmw
; CHECK: shufflevector {{.*}} <i32 7, i32 8,
; CHECK: shufflevector {{.*}} <i32 6, i32 7,
; CHECK: shufflevector {{.*}} <i32 4, i32 5,
; CHECK: store <8 x i32>
; CHECK-LABEL: @ticket.item.masked(
define void @ticket(ptr addrspace(1) %counter, ptr addrspace(1) %a) #0 {
  %i = call i64 @cpudev.global.id(i32 0)
  %p = getelementptr i32, ptr addrspace(1) %a, i64 %i
  %x = load i32, ptr addrspace(1) %p
  %old = atomicrmw add ptr addrspace(1) %counter, i32 %x monotonic
  store i32 %old, ptr addrspace(1) %p
  ret void
}

; The rest run lane by lane: a minimum whose result is used, an exchange, and varying addresses.
; CHECK-LABEL: @used_minimum.item.wide(
; CHECK-NOT: reduce
; CHECK-COUNT-4: atomicrmw min
; CHECK-LABEL: @used_minimum.item.masked(
define void @used_minimum(ptr addrspace(1) %counter, ptr addrspace(1) %a) #0 {
  %i = call i64 @cpudev.global.id(i32 0)
  %p = getelementptr i32, ptr addrspace(1) %a, i64 %i
  %x = load i32, ptr addrspace(1) %p
  %old = atomicrmw min ptr addrspace(1) %counter, i32 %x monotonic
  store i32 %old, ptr addrspace(1) %p
  ret void
}

; CHECK-LABEL: @exchange.item.wide(
; CHECK-NOT: reduce
; CHECK-COUNT-4: atomicrmw xchg
; CHECK-LABEL: @exchange.item.masked(
define void @exchange(ptr addrspace(1) %counter, ptr addrspace(1) %a) #0 {
  %i = call i64 @cpudev.global.id(i32 0)
  %p = getelementptr i32, ptr addrspace(1) %a, i64 %i
  %x = load i32, ptr addrspace(1) %p
  %old = atomicrmw xchg ptr addrspace(1) %counter, i32 %x monotonic
  ret void
}

; CHECK-LABEL: @own_address.item.wide(
; CHECK-NOT: reduce
; CHECK-COUNT-4: atomicrmw add
; CHECK-LABEL: @own_address.item.masked(
define void @own_address(ptr addrspace(1) %counter, ptr addrspace(1) %a) #0 {
  %i = call i64 @cpudev.global.id(i32 0)
  %p = getelementptr i32, ptr addrspace(1) %a, i64 %i
  %x = load i32, ptr addrspace(1) %p
  %old = atomicrmw add ptr addrspace(1) %p, i32 %x monotonic
  ret void
}

; Each lane converts its own float to a long.
; CHECK-LABEL: @fixed_point.item.wide(
; CHECK-NOT: fptosi <
; CHECK: %[[AMOUNT:.+]] = fptosi float
; CHECK: atomicrmw add {{.*}} i64 %[[AMOUNT]]
; CHECK-LABEL: @fixed_point.item.masked(
define void @fixed_point(ptr addrspace(1) %sums, ptr addrspace(1) %a) #0 {
  %i = call i64 @cpudev.global.id(i32 0)
  %p = getelementptr float, ptr addrspace(1) %a, i64 %i
  %x = load float, ptr addrspace(1) %p
  %amount = fptosi float %x to i64
  %sum = getelementptr i64, ptr addrspace(1) %sums, i64 %i
  atomicrmw add ptr addrspace(1) %sum, i64 %amount monotonic
  ret void
}

declare i64 @cpudev.global.id(i32)
attributes #0 = { "cpudev.stage"="kernel" }
