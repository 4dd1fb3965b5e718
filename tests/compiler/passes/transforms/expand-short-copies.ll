; RUN: cpudev-opt --passes=make-items,expand-short-copies %s | FileCheck %s
; RUN: cpudev-opt --passes=make-items,expand-short-copies --options='--width 1' %s \
; RUN:   | FileCheck %s --check-prefix=SCALAR

; A move loads all before it stores, and claims no more alignment than the call did. In code that
; will not be vectorized, it is left.
; CHECK-LABEL: @move.item(
; CHECK-NEXT: %[[ALL:.*]] = load <16 x i32>, ptr addrspace(1) %from, align 1
; CHECK-NEXT: store <16 x i32> %[[ALL]], ptr addrspace(1) %to, align 4
; CHECK-NEXT: ret void
; SCALAR: call void @llvm.memmove
define void @move(ptr addrspace(1) %to, ptr addrspace(1) %from) "cpudev.stage"="kernel" {
  call void @llvm.memmove.p1.p1.i64(ptr addrspace(1) align 4 %to, ptr addrspace(1) %from, i64 64,
                                    i1 false)
  ret void
}

; The elements are narrow enough to cover the length exactly.
; CHECK-LABEL: @fill.item(
; CHECK-NEXT: store <3 x i16> {{.*}}, ptr addrspace(1) %to, align 1
; CHECK-NEXT: ret void
define void @fill(ptr addrspace(1) %to) "cpudev.stage"="kernel" {
  call void @llvm.memset.p1.i64(ptr addrspace(1) %to, i8 1, i64 6, i1 false)
  ret void
}

; A fill that is long, of unknown length or volatile is left.
; CHECK-LABEL: @left.item(
; CHECK-COUNT-3: call void @llvm.memset
define void @left(ptr addrspace(1) %to, i64 %length) "cpudev.stage"="kernel" {
  call void @llvm.memset.p1.i64(ptr addrspace(1) %to, i8 1, i64 65, i1 false)
  call void @llvm.memset.p1.i64(ptr addrspace(1) %to, i8 1, i64 %length, i1 false)
  call void @llvm.memset.p1.i64(ptr addrspace(1) %to, i8 1, i64 6, i1 true)
  ret void
}

; So is a copy to or from a private variable.
; CHECK-LABEL: @private.item(
; CHECK-COUNT-2: call void @llvm.memcpy
define void @private(ptr addrspace(1) %buffer) "cpudev.stage"="kernel" {
  %variable = alloca [4 x i32]
  call void @llvm.memcpy.p0.p1.i64(ptr %variable, ptr addrspace(1) %buffer, i64 16, i1 false)
  call void @llvm.memcpy.p1.p0.i64(ptr addrspace(1) %buffer, ptr %variable, i64 16, i1 false)
  ret void
}
