; Loads and stores whose addresses vary.
; RUN: cpudev-opt --passes=make-items,resolve-queries,split-barriers,choose-widths,vectorize \
; RUN:   --options='--width 8' %s | FileCheck %s

; An `int` index stays 32 bits wide. The masked form gathers only its active lanes.
; CHECK-LABEL: @signed.item.wide(
; CHECK: getelementptr [4 x i8], ptr addrspace(1) %{{.*}}, <8 x i32>
; CHECK: @llvm.masked.gather.v8i32
; CHECK-LABEL: @signed.item.masked(
; CHECK: %[[MASK:.+]] = icmp slt <8 x i32>
; CHECK: @llvm.masked.gather{{.*}} <8 x i1> %[[MASK]]
; CHECK-LABEL: @signed.item(
define void @signed(ptr addrspace(1) %a, ptr addrspace(1) %indices, ptr addrspace(1) %out) #0 {
  %i = call i64 @cpudev.global.id(i32 0)
  %index = getelementptr i32, ptr addrspace(1) %indices, i64 %i
  %k = load i32, ptr addrspace(1) %index
  %j = sext i32 %k to i64
  %p = getelementptr inbounds i32, ptr addrspace(1) %a, i64 %j
  %x = load i32, ptr addrspace(1) %p
  %q = getelementptr i32, ptr addrspace(1) %out, i64 %i
  store i32 %x, ptr addrspace(1) %q
  ret void
}

; A `uint` index may not fit a signed one.
; CHECK-LABEL: @unsigned.item.wide(
; CHECK: getelementptr [4 x i8], ptr addrspace(1) %{{.*}}, <8 x i64>
; CHECK: @llvm.masked.gather.v8i32
; CHECK-LABEL: @unsigned.item.masked(
define void @unsigned(ptr addrspace(1) %a, ptr addrspace(1) %indices, ptr addrspace(1) %out) #0 {
  %i = call i64 @cpudev.global.id(i32 0)
  %index = getelementptr i32, ptr addrspace(1) %indices, i64 %i
  %k = load i32, ptr addrspace(1) %index
  %j = zext i32 %k to i64
  %p = getelementptr inbounds i32, ptr addrspace(1) %a, i64 %j
  %x = load i32, ptr addrspace(1) %p
  %q = getelementptr i32, ptr addrspace(1) %out, i64 %i
  store i32 %x, ptr addrspace(1) %q
  ret void
}

; Any index within a local array fits.
; CHECK-LABEL: @local.item.wide(
; CHECK: getelementptr [4 x i8], ptr addrspace(3) %{{.*}}, <8 x i32>
; CHECK: @llvm.masked.gather.v8i32
; CHECK-LABEL: @local.item.masked(
define void @local(ptr addrspace(3) %a, ptr addrspace(1) %indices, ptr addrspace(1) %out) #0 {
  %i = call i64 @cpudev.global.id(i32 0)
  %index = getelementptr i64, ptr addrspace(1) %indices, i64 %i
  %k = load i64, ptr addrspace(1) %index
  %p = getelementptr inbounds i32, ptr addrspace(3) %a, i64 %k
  %x = load i32, ptr addrspace(3) %p
  %q = getelementptr i32, ptr addrspace(1) %out, i64 %i
  store i32 %x, ptr addrspace(1) %q
  ret void
}

; That does not follow without `inbounds`, nor for a generic pointer.
; CHECK-LABEL: @unbounded.item.wide(
; CHECK: getelementptr [4 x i8], ptr addrspace(3) %{{.*}}, <8 x i64>
; CHECK: @llvm.masked.gather.v8i32
; CHECK-LABEL: @unbounded.item.masked(
define void @unbounded(ptr addrspace(3) %a, ptr addrspace(1) %indices, ptr addrspace(1) %out) #0 {
  %i = call i64 @cpudev.global.id(i32 0)
  %index = getelementptr i64, ptr addrspace(1) %indices, i64 %i
  %k = load i64, ptr addrspace(1) %index
  %p = getelementptr i32, ptr addrspace(3) %a, i64 %k
  %x = load i32, ptr addrspace(3) %p
  %q = getelementptr i32, ptr addrspace(1) %out, i64 %i
  store i32 %x, ptr addrspace(1) %q
  ret void
}

; CHECK-LABEL: @generic.item.wide(
; CHECK: getelementptr [4 x i8], ptr addrspace(4) %{{.*}}, <8 x i64>
; CHECK: @llvm.masked.gather.v8i32
; CHECK-LABEL: @generic.item.masked(
define void @generic(ptr addrspace(4) %a, ptr addrspace(1) %indices, ptr addrspace(1) %out) #0 {
  %i = call i64 @cpudev.global.id(i32 0)
  %index = getelementptr i64, ptr addrspace(1) %indices, i64 %i
  %k = load i64, ptr addrspace(1) %index
  %p = getelementptr inbounds i32, ptr addrspace(4) %a, i64 %k
  %x = load i32, ptr addrspace(4) %p
  %q = getelementptr i32, ptr addrspace(1) %out, i64 %i
  store i32 %x, ptr addrspace(1) %q
  ret void
}

; A float4 is loaded whole for each lane. An inactive lane takes the address of an active one.
; CHECK-LABEL: @float4.item.wide(
; CHECK-COUNT-8: load <4 x float>
; CHECK-LABEL: @float4.item.masked(
; CHECK: @llvm.cttz.i8
; CHECK-COUNT-8: load <4 x float>
; CHECK-LABEL: @float4.item(
define void @float4(ptr addrspace(1) %a, ptr addrspace(1) %indices, ptr addrspace(1) %out) #0 {
  %i = call i64 @cpudev.global.id(i32 0)
  %index = getelementptr i32, ptr addrspace(1) %indices, i64 %i
  %k = load i32, ptr addrspace(1) %index
  %j = sext i32 %k to i64
  %p = getelementptr inbounds <4 x float>, ptr addrspace(1) %a, i64 %j
  %x = load <4 x float>, ptr addrspace(1) %p
  %q = getelementptr <4 x float>, ptr addrspace(1) %out, i64 %i
  store <4 x float> %x, ptr addrspace(1) %q
  ret void
}

; Nine elements apart is too far for a block.
; CHECK-LABEL: @far.item.wide(
; CHECK: @llvm.masked.gather.v8i32
; CHECK-LABEL: @far.item.masked(
define void @far(ptr addrspace(1) %a, ptr addrspace(1) %out, i64 %n) #0 {
  %i = call i64 @cpudev.global.id(i32 0)
  %j = mul i64 %i, 9
  %p = getelementptr i32, ptr addrspace(1) %a, i64 %j
  %x = load i32, ptr addrspace(1) %p
  %q = getelementptr i32, ptr addrspace(1) %out, i64 %i
  store i32 %x, ptr addrspace(1) %q
  ret void
}

; An index made with xor may cover one block. That takes a test, and a shuffle.
; CHECK-LABEL: @flipped.item.wide(
; CHECK: @llvm.x86.avx2.permd(
; CHECK: @llvm.masked.gather
; CHECK-LABEL: @flipped.item.masked(
define void @flipped(ptr addrspace(1) %a, ptr addrspace(1) %out, i64 %n) #0 {
  %i = call i64 @cpudev.global.id(i32 0)
  %j = xor i64 %i, 5
  %p = getelementptr i32, ptr addrspace(1) %a, i64 %j
  %x = load i32, ptr addrspace(1) %p
  %q = getelementptr i32, ptr addrspace(1) %out, i64 %i
  store i32 %x, ptr addrspace(1) %q
  ret void
}

; Under a mask, a scattered store is a loop over all lanes, or else over the active ones.
; CHECK-LABEL: @scatter.item.wide(
; CHECK-NOT: icmp eq
; CHECK: @llvm.masked.scatter
; CHECK-LABEL: @scatter.item.masked(
; CHECK: icmp eq i8 %{{.*}}, -1
; CHECK: @llvm.cttz.i64
; CHECK-LABEL: @scatter.item(
define void @scatter(ptr addrspace(1) %a, i64 %n) #0 {
  %i = call i64 @cpudev.global.id(i32 0)
  %j = mul i64 %i, %n
  %p = getelementptr i64, ptr addrspace(1) %a, i64 %j
  store i64 %i, ptr addrspace(1) %p
  ret void
}

; A uniform value is stored once if all lanes are active and have one address.
; CHECK-LABEL: @flags.item.wide(
; CHECK: icmp eq <8 x i64>
; CHECK: store i64 1
; CHECK: @llvm.masked.scatter
; CHECK-LABEL: @flags.item.masked(
; CHECK: %[[MASK:.+]] = icmp slt <8 x i32>
; CHECK: %[[SAME:.+]] = icmp eq <8 x i64>
; CHECK: select <8 x i1> %[[MASK]], <8 x i1> %[[SAME]], <8 x i1> zeroinitializer
; CHECK-LABEL: @flags.item(
define void @flags(ptr addrspace(1) %a, i64 %n) #0 {
  %i = call i64 @cpudev.global.id(i32 0)
  %j = mul i64 %i, %n
  %p = getelementptr i64, ptr addrspace(1) %a, i64 %j
  store i64 1, ptr addrspace(1) %p
  ret void
}

; Every volatile store is made.
; CHECK-LABEL: @volatile_flags.item.wide(
; CHECK-NOT: icmp eq <8 x
; CHECK-LABEL: @volatile_flags.item(
define void @volatile_flags(ptr addrspace(1) %a, i64 %n) #0 {
  %i = call i64 @cpudev.global.id(i32 0)
  %j = mul i64 %i, %n
  %p = getelementptr i64, ptr addrspace(1) %a, i64 %j
  store volatile i64 1, ptr addrspace(1) %p
  ret void
}

declare i64 @cpudev.global.id(i32)
attributes #0 = { "cpudev.stage"="kernel" }
