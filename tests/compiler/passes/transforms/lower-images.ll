; RUN: cpudev-opt --passes=lower-images %s | FileCheck %s --check-prefix=ANY
; The shape says R and RGBA, both UNORM_INT8, and a nearest sampler that clamps to the edge.
; RUN: cpudev-opt --passes=lower-images %s --launch-shape=rank=1,local=0x0x0,length=32x1x1,many=0,offset=0,local-bytes=,images=282202288x282202293x18 | FileCheck %s --check-prefix=KNOWN
; RUN: not cpudev-opt --passes=lower-images %s --launch-shape=rank=1,local=0x0x0,length=32x1x1,many=0,offset=0,local-bytes=,images=282202288x7x18 2>&1 | FileCheck %s --check-prefix=BAD

; BAD: does not give a supported format for each image of 'k'

declare i32 @cpudev.image.field.i32(ptr addrspace(1), i32)
declare <4 x float> @cpudev.image.read.v4f32.v2i32(ptr addrspace(1), i32, <2 x i32>, ptr addrspace(2))

; Each image becomes its descriptor's members. The coordinates are summed as scalars.
; ANY: define void @k(ptr addrspace(1) noundef %one, i64 noundef %0, i64 noundef %1, i32 noundef %2,
; ANY: %[[X:.*]] = add i32 %x, 1
; ANY: %[[PIXEL:.*]] = call <4 x float> @[[READ:cpudev.access[.0-9]*]](ptr addrspace(1) %one, {{.*}}, i32 %[[X]],
; ANY: select i1 {{.*}}, i32 %8, i32 %2

; KNOWN-NOT: define
; KNOWN: define void @k(
; KNOWN: %[[X:.*]] = add i32 %x, 1
; KNOWN: freeze i32 %[[X]]
; KNOWN: @llvm.smin.i32
; KNOWN: @llvm.smax.i32
; KNOWN-NOT: br
; KNOWN: load i8, ptr addrspace(1)
; KNOWN-NOT: load
; KNOWN: ret void
define void @k(ptr addrspace(1) %one, ptr addrspace(1) %other, ptr addrspace(2) %how, i32 %x,
               i1 %takes_other, ptr addrspace(1) %out) #0 {
  %place = insertelement <2 x i32> zeroinitializer, i32 %x, i64 0
  %next = add <2 x i32> %place, <i32 1, i32 2>
  %pixel = call <4 x float> @cpudev.image.read.v4f32.v2i32(ptr addrspace(1) %one, i32 3, <2 x i32> %next, ptr addrspace(2) %how)
  store <4 x float> %pixel, ptr addrspace(1) %out
  %chosen = select i1 %takes_other, ptr addrspace(1) %other, ptr addrspace(1) %one
  %width = call i32 @cpudev.image.field.i32(ptr addrspace(1) %chosen, i32 3)
  store i32 %width, ptr addrspace(1) %out
  ret void
}

attributes #0 = { "cpudev.stage"="kernel" "cpudev.image-parameters"="0,1" "cpudev.sampler-parameters"="2" }
