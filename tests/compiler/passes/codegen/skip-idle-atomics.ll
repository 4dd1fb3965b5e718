; RUN: cpudev-opt --passes=skip-idle-atomics %s | FileCheck %s
; RUN: sed 's/^  ; HERE/fence release/' %s | cpudev-opt --passes=skip-idle-atomics - \
; RUN:   | FileCheck %s --check-prefix=FENCED --implicit-check-not='load atomic'
; FENCED: atomicrmw max

; CHECK-LABEL: @relaxed(
; CHECK: [[SEEN:%.+]] = load atomic i32, ptr addrspace(1) %word monotonic
; CHECK: icmp sgt i32 %x, [[SEEN]]
; CHECK: %old = atomicrmw max
; CHECK: [[RESULT:%.+]] = phi i32 [ [[SEEN]], %{{.+}} ], [ %old,
; CHECK: icmp ult i32 %x,
; CHECK: ret i32 [[RESULT]]
define i32 @relaxed(ptr addrspace(1) %word, i32 %x) {
  %old = atomicrmw max ptr addrspace(1) %word, i32 %x monotonic
  atomicrmw umin ptr addrspace(1) %word, i32 %x monotonic
  ret i32 %old
}

; A NaN in the word is replaced.
; CHECK-LABEL: @real(
; CHECK: fcmp ult float %x,
; CHECK: atomicrmw fmin
define void @real(ptr addrspace(1) %word, float %x) {
  atomicrmw fmin ptr addrspace(1) %word, float %x monotonic
  ret void
}

; A release needs its write, and a sum always changes the word.
; CHECK-LABEL: @others(
; CHECK-NOT: load
define void @others(ptr addrspace(1) %word, i32 %x) {
  ; HERE
  atomicrmw max ptr addrspace(1) %word, i32 %x release
  atomicrmw add ptr addrspace(1) %word, i32 %x monotonic
  ret void
}
