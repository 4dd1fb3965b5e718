; RUN: cpudev-opt --passes=make-items,resolve-address-spaces %s | FileCheck %s

declare i32 @cpudev.address.space(ptr addrspace(4)) memory(none) nounwind willreturn

; CHECK-LABEL: @known.item(
; CHECK-NEXT: store i32 1, ptr addrspace(1) %out
define void @known(ptr addrspace(1) %out) "cpudev.stage"="kernel" {
  %p = addrspacecast ptr addrspace(1) %out to ptr addrspace(4)
  %space = call i32 @cpudev.address.space(ptr addrspace(4) %p)
  store i32 %space, ptr addrspace(4) %p
  ret void
}

; Only a variable that escapes is compared with, and local memory only if the kernel has any.
; CHECK-LABEL: @private_or_global.item(
; CHECK-NOT: ptrtoint ptr {{.*}}{{%item_memory|%hidden}}
; CHECK: ptrtoint ptr %seen
; CHECK: %[[IN:.*]] = icmp ule i64 %{{.*}}, 16
; CHECK-NEXT: %[[SPACE:.*]] = select i1 %[[IN]], i32 0, i32 1
; CHECK-NEXT: store i32 %[[SPACE]], ptr addrspace(1) %out
define void @private_or_global(ptr addrspace(1) %out) "cpudev.stage"="kernel" {
  %hidden = alloca [4 x i32]
  %seen = alloca [4 x i32]
  store i32 0, ptr %hidden
  store ptr %seen, ptr addrspace(1) %out
  %p = load volatile ptr addrspace(4), ptr addrspace(1) %out
  %space = call i32 @cpudev.address.space(ptr addrspace(4) %p)
  store i32 %space, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: @local_or_global.item(
; CHECK: ptrtoint ptr addrspace(3) %local_memory
; CHECK: ptrtoint ptr %item_memory
; CHECK: select i1 %{{.*}}, i32 3, i32 1
; CHECK: "cpudev.item-memory-size"="8" "cpudev.kernel"="local_or_global"
define void @local_or_global(ptr addrspace(1) %out, ptr addrspace(3) %tile) "cpudev.stage"="kernel" {
  %p = load ptr addrspace(4), ptr addrspace(3) %tile
  %space = call i32 @cpudev.address.space(ptr addrspace(4) %p)
  store i32 %space, ptr addrspace(1) %out
  ret void
}
