; RUN: cpudev-opt --passes=make-items,lower-failures %s | FileCheck %s

@message = addrspace(2) constant [2 x i8] c"m\00"
declare void @cpudev.fail(ptr addrspace(2))

; CHECK-LABEL: @fails.item(
; CHECK-NEXT: store ptr addrspace(2) @message, ptr addrspace(1) %failure
; CHECK-NEXT: ret void
define void @fails() "cpudev.stage"="kernel" {
  call void @cpudev.fail(ptr addrspace(2) @message)
  unreachable
}

; CHECK: "cpudev.kernel"="fails" "cpudev.may-fail"
; CHECK: "cpudev.kernel"="succeeds" "cpudev.stage"
define void @succeeds() "cpudev.stage"="kernel" {
  ret void
}
