; RUN: cpudev-opt --passes=make-items,strip-assumptions %s | FileCheck %s

; Lifetime markers and assumptions go.
; CHECK-LABEL: @markers.item(
; CHECK-NEXT: alloca
; CHECK-NEXT: ret void
define void @markers(i1 %holds) "cpudev.stage"="kernel" {
  %variable = alloca i32
  call void @llvm.lifetime.start.p0(i64 4, ptr %variable)
  call void @llvm.assume(i1 %holds)
  call void @llvm.lifetime.end.p0(i64 4, ptr %variable)
  ret void
}

; What may be in a buffer is aligned to at most 8 bytes, and never to more than was promised.
; CHECK-LABEL: @buffers.item(
; CHECK-NEXT: load <4 x float>, ptr addrspace(2) %constant, align 8
; CHECK-NEXT: store <4 x float> %value, ptr addrspace(1) %global, align 8
; CHECK-NEXT: store <4 x float> %value, ptr addrspace(4) %generic, align 8
; CHECK-NEXT: store <4 x float> %value, ptr addrspace(1) %global, align 2
; CHECK-NEXT: @llvm.memcpy{{.*}} align 8 %global, ptr addrspace(2) align 8 %constant
define void @buffers(ptr addrspace(1) %global, ptr addrspace(2) %constant,
                     ptr addrspace(4) %generic) "cpudev.stage"="kernel" {
  %value = load <4 x float>, ptr addrspace(2) %constant, align 16
  store <4 x float> %value, ptr addrspace(1) %global, align 16
  store <4 x float> %value, ptr addrspace(4) %generic, align 16
  store <4 x float> %value, ptr addrspace(1) %global, align 2
  call void @llvm.memcpy.p1.p2.i64(ptr addrspace(1) align 16 %global,
                                   ptr addrspace(2) align 16 %constant, i64 256, i1 false)
  ret void
}

; Local and private memory keep their alignment, also behind a cast to a generic pointer.
; CHECK-LABEL: @own_memory.item(
; CHECK: load <4 x float>, ptr addrspace(3) %local, align 16
; CHECK: store <4 x float> %value, ptr addrspace(4) %cast, align 16
define void @own_memory(ptr addrspace(3) %local) "cpudev.stage"="kernel" {
  %variable = alloca <4 x float>
  %cast = addrspacecast ptr %variable to ptr addrspace(4)
  %value = load <4 x float>, ptr addrspace(3) %local, align 16
  store <4 x float> %value, ptr addrspace(4) %cast, align 16
  ret void
}
