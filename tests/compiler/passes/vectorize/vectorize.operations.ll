; RUN: cpudev-opt --passes=make-items,resolve-queries,split-barriers,choose-widths,vectorize \
; RUN:   --options='--width 8' %s | FileCheck %s

; A uniform operation stays scalar. A varying one becomes a vector, with its flags.
; CHECK-LABEL: @arithmetic.item.wide(
; CHECK: mul i32 %n, %n
; CHECK: add nsw <8 x i32>
; CHECK-LABEL: @arithmetic.item.masked(
define void @arithmetic(ptr addrspace(1) %a, i32 %n) #0 {
  %i = call i64 @cpudev.global.id(i32 0)
  %p = getelementptr i32, ptr addrspace(1) %a, i64 %i
  %x = load i32, ptr addrspace(1) %p
  %square = mul i32 %n, %n
  %y = add nsw i32 %x, %square
  store i32 %y, ptr addrspace(1) %p
  ret void
}

; CHECK-LABEL: @intrinsic.item.wide(
; CHECK: call <8 x float> @llvm.fabs.v8f32
; CHECK-LABEL: @intrinsic.item.masked(
define void @intrinsic(ptr addrspace(1) %a) #0 {
  %i = call i64 @cpudev.global.id(i32 0)
  %p = getelementptr float, ptr addrspace(1) %a, i64 %i
  %x = load float, ptr addrspace(1) %p
  %y = call float @llvm.fabs.f32(float %x)
  store float %y, ptr addrspace(1) %p
  ret void
}

; An inactive lane may hold any divisor, so the division must be one that cannot trap.
; CHECK-LABEL: @division.item.wide(
; CHECK-LABEL: @division.item.masked(
; CHECK-NOT: sdiv
; CHECK: fdiv <8 x double>
; CHECK-NOT: sdiv
; CHECK-LABEL: @division.item(
define void @division(ptr addrspace(1) %a, i32 %n) #0 {
  %i = call i64 @cpudev.global.id(i32 0)
  %p = getelementptr i32, ptr addrspace(1) %a, i64 %i
  %x = load i32, ptr addrspace(1) %p
  %y = sdiv i32 %n, %x
  store i32 %y, ptr addrspace(1) %p
  ret void
}

; A uniform condition selects whole vectors.
; CHECK-LABEL: @selection.item.wide(
; CHECK: select i1 %c, <8 x i32>
; CHECK-LABEL: @selection.item.masked(
define void @selection(ptr addrspace(1) %a, i1 %c) #0 {
  %i = call i64 @cpudev.global.id(i32 0)
  %p = getelementptr i32, ptr addrspace(1) %a, i64 %i
  %x = load i32, ptr addrspace(1) %p
  %y = select i1 %c, i32 %x, i32 7
  store i32 %y, ptr addrspace(1) %p
  ret void
}

; An OpenCL vector keeps each item's elements side by side.
; CHECK-LABEL: @swizzle.item.wide(
; CHECK: load <16 x float>
; CHECK: shufflevector {{.*}} <i32 1, i32 0, i32 3, i32 2,
; CHECK-LABEL: @swizzle.item.masked(
define void @swizzle(ptr addrspace(1) %a) #0 {
  %i = call i64 @cpudev.global.id(i32 0)
  %p = getelementptr <2 x float>, ptr addrspace(1) %a, i64 %i
  %x = load <2 x float>, ptr addrspace(1) %p
  %y = shufflevector <2 x float> %x, <2 x float> poison, <2 x i32> <i32 1, i32 0>
  store <2 x float> %y, ptr addrspace(1) %p
  ret void
}

; A struct becomes a struct of vectors.
; CHECK-LABEL: @overflow.item.wide(
; CHECK: call { <8 x i32>, <8 x i1> } @llvm.uadd.with.overflow
; CHECK-LABEL: @overflow.item.masked(
define void @overflow(ptr addrspace(1) %a) #0 {
  %i = call i64 @cpudev.global.id(i32 0)
  %p = getelementptr i32, ptr addrspace(1) %a, i64 %i
  %x = load i32, ptr addrspace(1) %p
  %sum = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %x, i32 7)
  %carry = extractvalue { i32, i1 } %sum, 1
  %y = zext i1 %carry to i32
  store i32 %y, ptr addrspace(1) %p
  ret void
}

; A call that has no vector form runs once for each active lane, even on uniform arguments.
; CHECK-LABEL: @call.item.wide(
; CHECK: phi i64
; CHECK: call i32 @opaque(i32 %n)
; CHECK-LABEL: @call.item.masked(
; CHECK: @llvm.cttz.i64
; CHECK: call i32 @opaque(i32 %n)
; CHECK-LABEL: @call.item(
define void @call(ptr addrspace(1) %a, i32 %n) #0 {
  %i = call i64 @cpudev.global.id(i32 0)
  %p = getelementptr i32, ptr addrspace(1) %a, i64 %i
  %x = load i32, ptr addrspace(1) %p
  %y = call i32 @opaque(i32 %n)
  store i32 %y, ptr addrspace(1) %p
  ret void
}

declare i32 @opaque(i32)

declare i64 @cpudev.global.id(i32)
attributes #0 = { "cpudev.stage"="kernel" }
