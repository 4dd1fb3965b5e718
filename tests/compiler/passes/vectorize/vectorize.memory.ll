; Loads and stores whose addresses have a stride.
; RUN: cpudev-opt --passes=make-items,resolve-queries,split-barriers,choose-widths,vectorize \
; RUN:   --options='--width 8' %s | FileCheck %s

; Consecutive accesses are whole vectors. Inactive lanes touch no memory.
; CHECK-LABEL: @consecutive.item.wide(
; CHECK: load <8 x i32>
; CHECK: store <8 x i32>
; CHECK-LABEL: @consecutive.item.masked(
; CHECK: @llvm.masked.load.v8i32
; CHECK: @llvm.masked.store.v8i32
; CHECK-LABEL: @consecutive.item(
define void @consecutive(ptr addrspace(1) %a, ptr addrspace(1) %out, i64 %n) #0 {
  %i = call i64 @cpudev.global.id(i32 0)
  %j = add i64 %i, %n
  %p = getelementptr i32, ptr addrspace(1) %a, i64 %j
  %x = load i32, ptr addrspace(1) %p
  %q = getelementptr i32, ptr addrspace(1) %out, i64 %i
  store i32 %x, ptr addrspace(1) %q
  ret void
}

; A uniform load stays scalar.
; CHECK-LABEL: @uniform.item.wide(
; CHECK: load i32
; CHECK: shufflevector {{.*}} zeroinitializer
; CHECK: store <8 x i32>
; CHECK-LABEL: @uniform.item.masked(
define void @uniform(ptr addrspace(1) %a, ptr addrspace(1) %out, i64 %n) #0 {
  %i = call i64 @cpudev.global.id(i32 0)
  %j = add i64 1, %n
  %p = getelementptr i32, ptr addrspace(1) %a, i64 %j
  %x = load i32, ptr addrspace(1) %p
  %q = getelementptr i32, ptr addrspace(1) %out, i64 %i
  store i32 %x, ptr addrspace(1) %q
  ret void
}

; A reversed block starts at the last lane.
; CHECK-LABEL: @reversed.item.wide(
; CHECK: getelementptr i8, {{.*}} i64 -28
; CHECK: load <8 x i32>
; CHECK: shufflevector {{.*}} <i32 7, i32 6, i32 5,
; CHECK-LABEL: @reversed.item.masked(
define void @reversed(ptr addrspace(1) %a, ptr addrspace(1) %out, i64 %n) #0 {
  %i = call i64 @cpudev.global.id(i32 0)
  %j = sub i64 %n, %i
  %p = getelementptr i32, ptr addrspace(1) %a, i64 %j
  %x = load i32, ptr addrspace(1) %p
  %q = getelementptr i32, ptr addrspace(1) %out, i64 %i
  store i32 %x, ptr addrspace(1) %q
  ret void
}

; Every other element: the second piece starts at element 7, so that it ends at the last lane.
; CHECK-LABEL: @spaced.item.wide(
; CHECK: load <8 x i32>
; CHECK: getelementptr i8, {{.*}} i64 28
; CHECK: load <8 x i32>
; CHECK-NOT: gather
; CHECK-LABEL: @spaced.item.masked(
define void @spaced(ptr addrspace(1) %a, ptr addrspace(1) %out, i64 %n) #0 {
  %i = call i64 @cpudev.global.id(i32 0)
  %j = shl i64 %i, 1
  %p = getelementptr i32, ptr addrspace(1) %a, i64 %j
  %x = load i32, ptr addrspace(1) %p
  %q = getelementptr i32, ptr addrspace(1) %out, i64 %i
  store i32 %x, ptr addrspace(1) %q
  ret void
}

; A spaced store must not write the gaps.
; CHECK-LABEL: @spaced_store.item.wide(
; CHECK-NOT: store <
; CHECK: store i32 1
; CHECK-NOT: store <
; CHECK-LABEL: @spaced_store.item.masked(
define void @spaced_store(ptr addrspace(1) %a) #0 {
  %i = call i64 @cpudev.global.id(i32 0)
  %p = getelementptr [2 x i32], ptr addrspace(1) %a, i64 %i
  store i32 1, ptr addrspace(1) %p
  ret void
}

; A volatile load stays volatile, or else between fences.
; CHECK-LABEL: @volatile.item.wide(
; CHECK: load volatile <8 x i32>, ptr addrspace(1)
; CHECK-LABEL: @volatile.item.masked(
; CHECK: fence syncscope("singlethread")
; CHECK: @llvm.masked.load
; CHECK: fence syncscope("singlethread")
define void @volatile(ptr addrspace(1) %a, ptr addrspace(1) %out, i64 %n) #0 {
  %i = call i64 @cpudev.global.id(i32 0)
  %j = add i64 %i, %n
  %p = getelementptr i32, ptr addrspace(1) %a, i64 %j
  %x = load volatile i32, ptr addrspace(1) %p
  %q = getelementptr i32, ptr addrspace(1) %out, i64 %i
  store i32 %x, ptr addrspace(1) %q
  ret void
}

; An interleaved array is consecutive at a uniform index. It has room for every lane, so even the
; masked form loads it whole.
; CHECK-LABEL: @private.item.wide(
; CHECK: store <8 x i32>
; CHECK: load <8 x i32>
; CHECK-LABEL: @private.item.masked(
; CHECK-NOT: @llvm.masked.load
; CHECK: @llvm.masked.store.v8i32.p1
; CHECK-LABEL: @private.item(
define void @private(ptr addrspace(1) %out, i64 %m, i64 %n) #0 {
  %array = alloca [4 x i32]
  %id = call i64 @cpudev.global.id(i32 0)
  %i = trunc i64 %id to i32
  %p = getelementptr i32, ptr %array, i64 %m
  store i32 %i, ptr %p
  %q = getelementptr i32, ptr %array, i64 %n
  %x = load i32, ptr %q
  %r = getelementptr i32, ptr addrspace(1) %out, i64 %id
  store i32 %x, ptr addrspace(1) %r
  ret void
}

; A generic pointer may point to a buffer, so its inactive lanes are masked off.
; CHECK-LABEL: @generic.item.wide(
; CHECK: load <8 x i32>
; CHECK-LABEL: @generic.item.masked(
; CHECK: @llvm.masked.load.v8i32.p4
; CHECK: @llvm.masked.store.v8i32.p4
; CHECK-LABEL: @generic.item(
define void @generic(ptr addrspace(4) %a, ptr addrspace(4) %out, i64 %n) #0 {
  %i = call i64 @cpudev.global.id(i32 0)
  %j = add i64 %i, %n
  %p = getelementptr i32, ptr addrspace(4) %a, i64 %j
  %x = load i32, ptr addrspace(4) %p
  %q = getelementptr i32, ptr addrspace(4) %out, i64 %i
  store i32 %x, ptr addrspace(4) %q
  ret void
}

declare i64 @cpudev.global.id(i32)
attributes #0 = { "cpudev.stage"="kernel" }
