; RUN: cpudev-opt --passes=make-items,resolve-queries,split-barriers,join-accesses %s | FileCheck %s

; Scattered loads of adjacent elements become one.
; CHECK-LABEL: @loads.
; CHECK: load <2 x float>
; CHECK-NOT: load
define void @loads(ptr addrspace(1) %a, i64 %n) #0 {
  %i = call i64 @cpudev.global.id(i32 0)
  %j = mul i64 %i, %n
  %p = getelementptr float, ptr addrspace(1) %a, i64 %j
  %q = getelementptr float, ptr addrspace(1) %p, i64 1
  %x = load float, ptr addrspace(1) %p
  %y = load float, ptr addrspace(1) %q
  ret void
}

; So do stores.
; CHECK-LABEL: @stores.
; CHECK: store <2 x float> <float 1.0{{.*}}, float 2.0
; CHECK-NOT: store
define void @stores(ptr addrspace(1) %a, i64 %n) #0 {
  %i = call i64 @cpudev.global.id(i32 0)
  %j = mul i64 %i, %n
  %p = getelementptr float, ptr addrspace(1) %a, i64 %j
  %q = getelementptr float, ptr addrspace(1) %p, i64 1
  store float 1.0, ptr addrspace(1) %p
  store float 2.0, ptr addrspace(1) %q
  ret void
}

; The element between these is not read.
; CHECK-LABEL: @gap.
; CHECK: %x = load float
; CHECK: %y = load float
define void @gap(ptr addrspace(1) %a, i64 %n) #0 {
  %i = call i64 @cpudev.global.id(i32 0)
  %j = mul i64 %i, %n
  %p = getelementptr float, ptr addrspace(1) %a, i64 %j
  %q = getelementptr float, ptr addrspace(1) %p, i64 2
  %x = load float, ptr addrspace(1) %p
  %y = load float, ptr addrspace(1) %q
  ret void
}

; Consecutive loads are cheap as they are.
; CHECK-LABEL: @consecutive.
; CHECK: %x = load float
; CHECK: %y = load float
define void @consecutive(ptr addrspace(1) %a, i64 %n) #0 {
  %i = call i64 @cpudev.global.id(i32 0)
  %j = add i64 %i, %n
  %p = getelementptr float, ptr addrspace(1) %a, i64 %j
  %q = getelementptr float, ptr addrspace(1) %p, i64 1
  %x = load float, ptr addrspace(1) %p
  %y = load float, ptr addrspace(1) %q
  ret void
}

; CHECK-LABEL: @volatile.
; CHECK: %x = load float
; CHECK: %y = load volatile float
define void @volatile(ptr addrspace(1) %a, i64 %n) #0 {
  %i = call i64 @cpudev.global.id(i32 0)
  %j = mul i64 %i, %n
  %p = getelementptr float, ptr addrspace(1) %a, i64 %j
  %q = getelementptr float, ptr addrspace(1) %p, i64 1
  %x = load float, ptr addrspace(1) %p
  %y = load volatile float, ptr addrspace(1) %q
  ret void
}

; An item may make the first load and not the second.
; CHECK-LABEL: @two_blocks.
; CHECK: %x = load float
; CHECK: %y = load float
define void @two_blocks(ptr addrspace(1) %a, i1 %c, i64 %n) #0 {
  %i = call i64 @cpudev.global.id(i32 0)
  %j = mul i64 %i, %n
  %p = getelementptr float, ptr addrspace(1) %a, i64 %j
  %q = getelementptr float, ptr addrspace(1) %p, i64 1
  %x = load float, ptr addrspace(1) %p
  br i1 %c, label %more, label %exit
exit:
  ret void
more:
  %y = load float, ptr addrspace(1) %q
  ret void
}

; A load does not move past a store to what may be the same buffer.
; CHECK-LABEL: @past_store.
; CHECK: %x = load float
; CHECK: %y = load float
define void @past_store(ptr addrspace(1) %a, ptr addrspace(1) %b, i64 %n) #0 {
  %i = call i64 @cpudev.global.id(i32 0)
  %j = mul i64 %i, %n
  %p = getelementptr float, ptr addrspace(1) %a, i64 %j
  %q = getelementptr float, ptr addrspace(1) %p, i64 1
  %x = load float, ptr addrspace(1) %p
  store float 0.0, ptr addrspace(1) %b
  %y = load float, ptr addrspace(1) %q
  ret void
}

; It does if either parameter is `restrict`.
; CHECK-LABEL: @restrict_source.
; CHECK: load <2 x float>
define void @restrict_source(ptr addrspace(1) noalias %a, ptr addrspace(1) %b, i64 %n) #0 {
  %i = call i64 @cpudev.global.id(i32 0)
  %j = mul i64 %i, %n
  %p = getelementptr float, ptr addrspace(1) %a, i64 %j
  %q = getelementptr float, ptr addrspace(1) %p, i64 1
  %x = load float, ptr addrspace(1) %p
  store float 0.0, ptr addrspace(1) %b
  %y = load float, ptr addrspace(1) %q
  ret void
}

; CHECK-LABEL: @restrict_target.
; CHECK: load <2 x float>
define void @restrict_target(ptr addrspace(1) %a, ptr addrspace(1) noalias %b, i64 %n) #0 {
  %i = call i64 @cpudev.global.id(i32 0)
  %j = mul i64 %i, %n
  %p = getelementptr float, ptr addrspace(1) %a, i64 %j
  %q = getelementptr float, ptr addrspace(1) %p, i64 1
  %x = load float, ptr addrspace(1) %p
  store float 0.0, ptr addrspace(1) %b
  %y = load float, ptr addrspace(1) %q
  ret void
}

; `restrict` does not separate a parameter from what comes, or may come, from it.
; CHECK-LABEL: @restrict_itself.
; CHECK: %x = load float
; CHECK: %y = load float
define void @restrict_itself(ptr addrspace(1) noalias %a, i64 %n) #0 {
  %i = call i64 @cpudev.global.id(i32 0)
  %j = mul i64 %i, %n
  %p = getelementptr float, ptr addrspace(1) %a, i64 %j
  %q = getelementptr float, ptr addrspace(1) %p, i64 1
  %x = load float, ptr addrspace(1) %p
  %b = getelementptr float, ptr addrspace(1) %a, i64 %n
  store float 0.0, ptr addrspace(1) %b
  %y = load float, ptr addrspace(1) %q
  ret void
}

; CHECK-LABEL: @restrict_selected.
; CHECK: %x = load float
; CHECK: %y = load float
define void @restrict_selected(ptr addrspace(1) noalias %a, ptr addrspace(1) noalias %other, i1 %c, i64 %n) #0 {
  %i = call i64 @cpudev.global.id(i32 0)
  %j = mul i64 %i, %n
  %p = getelementptr float, ptr addrspace(1) %a, i64 %j
  %q = getelementptr float, ptr addrspace(1) %p, i64 1
  %x = load float, ptr addrspace(1) %p
  %b = select i1 %c, ptr addrspace(1) %a, ptr addrspace(1) %other
  store float 0.0, ptr addrspace(1) %b
  %y = load float, ptr addrspace(1) %q
  ret void
}

; CHECK-LABEL: @restrict_loaded.
; CHECK: %x = load float
; CHECK: %y = load float
define void @restrict_loaded(ptr addrspace(1) noalias %a, ptr addrspace(3) %table, i64 %n) #0 {
  %i = call i64 @cpudev.global.id(i32 0)
  %j = mul i64 %i, %n
  %p = getelementptr float, ptr addrspace(1) %a, i64 %j
  %q = getelementptr float, ptr addrspace(1) %p, i64 1
  %x = load float, ptr addrspace(1) %p
  %b = load ptr addrspace(1), ptr addrspace(3) %table
  store float 0.0, ptr addrspace(1) %b
  %y = load float, ptr addrspace(1) %q
  ret void
}

; Local memory is apart from buffers.
; CHECK-LABEL: @past_local_store.
; CHECK: load <2 x float>
define void @past_local_store(ptr addrspace(1) %a, ptr addrspace(3) %b, i64 %n) #0 {
  %i = call i64 @cpudev.global.id(i32 0)
  %j = mul i64 %i, %n
  %p = getelementptr float, ptr addrspace(1) %a, i64 %j
  %q = getelementptr float, ptr addrspace(1) %p, i64 1
  %x = load float, ptr addrspace(1) %p
  store float 0.0, ptr addrspace(3) %b
  %y = load float, ptr addrspace(1) %q
  ret void
}

; A generic pointer may point into either, on whichever side it is.
; CHECK-LABEL: @past_generic_store.
; CHECK: %x = load float
; CHECK: %y = load float
define void @past_generic_store(ptr addrspace(1) %a, ptr addrspace(4) %b, i64 %n) #0 {
  %i = call i64 @cpudev.global.id(i32 0)
  %j = mul i64 %i, %n
  %p = getelementptr float, ptr addrspace(1) %a, i64 %j
  %q = getelementptr float, ptr addrspace(1) %p, i64 1
  %x = load float, ptr addrspace(1) %p
  store float 0.0, ptr addrspace(4) %b
  %y = load float, ptr addrspace(1) %q
  ret void
}

; CHECK-LABEL: @generic_loads.
; CHECK: %x = load float
; CHECK: %y = load float
define void @generic_loads(ptr addrspace(4) %a, ptr addrspace(3) %b, i64 %n) #0 {
  %i = call i64 @cpudev.global.id(i32 0)
  %j = mul i64 %i, %n
  %p = getelementptr float, ptr addrspace(4) %a, i64 %j
  %q = getelementptr float, ptr addrspace(4) %p, i64 1
  %x = load float, ptr addrspace(4) %p
  store float 0.0, ptr addrspace(3) %b
  %y = load float, ptr addrspace(4) %q
  ret void
}

; One that was cast from a `restrict` parameter still points into that one.
; CHECK-LABEL: @generic_from_restrict.
; CHECK: %x = load float
; CHECK: %y = load float
define void @generic_from_restrict(ptr addrspace(1) noalias %a, i64 %n) #0 {
  %i = call i64 @cpudev.global.id(i32 0)
  %j = mul i64 %i, %n
  %p = getelementptr float, ptr addrspace(1) %a, i64 %j
  %q = getelementptr float, ptr addrspace(1) %p, i64 1
  %x = load float, ptr addrspace(1) %p
  %b = addrspacecast ptr addrspace(1) %a to ptr addrspace(4)
  store float 0.0, ptr addrspace(4) %b
  %y = load float, ptr addrspace(1) %q
  ret void
}

; One that was cast from a local pointer points into no buffer.
; CHECK-LABEL: @generic_from_local.
; CHECK: load <2 x float>
define void @generic_from_local(ptr addrspace(1) %a, ptr addrspace(3) %local, i64 %n) #0 {
  %i = call i64 @cpudev.global.id(i32 0)
  %j = mul i64 %i, %n
  %p = getelementptr float, ptr addrspace(1) %a, i64 %j
  %q = getelementptr float, ptr addrspace(1) %p, i64 1
  %x = load float, ptr addrspace(1) %p
  %b = addrspacecast ptr addrspace(3) %local to ptr addrspace(4)
  store float 0.0, ptr addrspace(4) %b
  %y = load float, ptr addrspace(1) %q
  ret void
}

; A store does not move past a load that may read it.
; CHECK-LABEL: @store_past_load.
; CHECK: store float 1.0
; CHECK: store float 2.0
define void @store_past_load(ptr addrspace(1) %a, ptr addrspace(1) %b, i64 %n) #0 {
  %i = call i64 @cpudev.global.id(i32 0)
  %j = mul i64 %i, %n
  %p = getelementptr float, ptr addrspace(1) %a, i64 %j
  %q = getelementptr float, ptr addrspace(1) %p, i64 1
  store float 1.0, ptr addrspace(1) %p
  %z = load float, ptr addrspace(1) %b
  store float 2.0, ptr addrspace(1) %q
  ret void
}

; CHECK-LABEL: @store_past_restrict_load.
; CHECK: %z = load float
; CHECK: store <2 x float>
define void @store_past_restrict_load(ptr addrspace(1) noalias %a, ptr addrspace(1) %b, i64 %n) #0 {
  %i = call i64 @cpudev.global.id(i32 0)
  %j = mul i64 %i, %n
  %p = getelementptr float, ptr addrspace(1) %a, i64 %j
  %q = getelementptr float, ptr addrspace(1) %p, i64 1
  store float 1.0, ptr addrspace(1) %p
  %z = load float, ptr addrspace(1) %b
  store float 2.0, ptr addrspace(1) %q
  ret void
}

; Nothing moves past what may synchronize with another item, `restrict` or not.
; CHECK-LABEL: @past_acquire.
; CHECK: %x = load float
; CHECK: %y = load float
define void @past_acquire(ptr addrspace(1) noalias %a, ptr addrspace(1) %b, i64 %n) #0 {
  %i = call i64 @cpudev.global.id(i32 0)
  %j = mul i64 %i, %n
  %p = getelementptr float, ptr addrspace(1) %a, i64 %j
  %q = getelementptr float, ptr addrspace(1) %p, i64 1
  %x = load float, ptr addrspace(1) %p
  %flag = load atomic i32, ptr addrspace(1) %b acquire, align 4
  %y = load float, ptr addrspace(1) %q
  ret void
}

; CHECK-LABEL: @past_release.
; CHECK: store float 1.0
; CHECK: store float 2.0
define void @past_release(ptr addrspace(1) noalias %a, ptr addrspace(1) %b, i64 %n) #0 {
  %i = call i64 @cpudev.global.id(i32 0)
  %j = mul i64 %i, %n
  %p = getelementptr float, ptr addrspace(1) %a, i64 %j
  %q = getelementptr float, ptr addrspace(1) %p, i64 1
  store float 1.0, ptr addrspace(1) %p
  store atomic i32 1, ptr addrspace(1) %b release, align 4
  store float 2.0, ptr addrspace(1) %q
  ret void
}

; CHECK-LABEL: @past_fence.
; CHECK: %x = load float
; CHECK: %y = load float
define void @past_fence(ptr addrspace(1) noalias %a, i64 %n) #0 {
  %i = call i64 @cpudev.global.id(i32 0)
  %j = mul i64 %i, %n
  %p = getelementptr float, ptr addrspace(1) %a, i64 %j
  %q = getelementptr float, ptr addrspace(1) %p, i64 1
  %x = load float, ptr addrspace(1) %p
  fence seq_cst
  %y = load float, ptr addrspace(1) %q
  ret void
}

; Four bytes are stored as a word. One that is poison must not spoil the others.
; CHECK-LABEL: @bytes.
; CHECK: freeze i8 %x
; CHECK: store i32
; CHECK-NEXT: ret void
define void @bytes(ptr addrspace(1) %a, i8 %x, i64 %n) #0 {
  %i = call i64 @cpudev.global.id(i32 0)
  %j = mul i64 %i, %n
  %p = getelementptr i8, ptr addrspace(1) %a, i64 %j
  %q = getelementptr i8, ptr addrspace(1) %p, i64 1
  %r = getelementptr i8, ptr addrspace(1) %p, i64 2
  %s = getelementptr i8, ptr addrspace(1) %p, i64 3
  store i8 %x, ptr addrspace(1) %p
  store i8 1, ptr addrspace(1) %q
  store i8 2, ptr addrspace(1) %r
  store i8 3, ptr addrspace(1) %s
  ret void
}

declare i64 @cpudev.global.id(i32)
attributes #0 = { "cpudev.stage"="kernel" }
