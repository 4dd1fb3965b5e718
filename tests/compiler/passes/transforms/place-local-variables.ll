; RUN: cpudev-opt --passes=make-items,place-local-variables %s | FileCheck %s

@flag = addrspace(3) global i8 undef, align 1
@tile = addrspace(3) global [100 x i32] undef, align 4
@page = addrspace(3) global [16 x i8] undef, align 4096
@table = addrspace(2) constant [2 x i32] [i32 1, i32 2]

declare void @use(...)

; Variables do not overlap, and an array starts on a cache line.
; CHECK-LABEL: @two.item(
; CHECK-SAME: align 128 %local_memory
; CHECK-DAG: %[[FLAG:.*]] = getelementptr inbounds i8, ptr addrspace(3) %local_memory, i64 0
; CHECK-DAG: %[[TILE:.*]] = getelementptr inbounds i8, ptr addrspace(3) %local_memory, i64 64
; CHECK: @use(ptr addrspace(3) %[[FLAG]], ptr addrspace(3) %[[TILE]])
define void @two() "cpudev.stage"="kernel" {
  call void (...) @use(ptr addrspace(3) @flag, ptr addrspace(3) @tile)
  ret void
}

; A kernel has room only for the variables that it uses, also within constant expressions.
; CHECK-LABEL: @generic.item(
; CHECK-NEXT: %[[TILE:.*]] = getelementptr inbounds i8, ptr addrspace(3) %local_memory, i64 0
; CHECK-NEXT: %[[CAST:.*]] = addrspacecast ptr addrspace(3) %[[TILE]] to ptr addrspace(4)
; CHECK-NEXT: @use(ptr addrspace(4) %[[CAST]])
define void @generic() "cpudev.stage"="kernel" {
  call void (...) @use(ptr addrspace(4) addrspacecast (ptr addrspace(3) @tile to ptr addrspace(4)))
  ret void
}

; Local memory is aligned to only 128 bytes, so this variable's address is rounded up at run time.
; CHECK-LABEL: @overaligned.item(
; CHECK-NEXT: %[[START:.*]] = getelementptr inbounds i8, ptr addrspace(3) %local_memory, i64 128
; CHECK-NEXT: %[[BITS:.*]] = ptrtoint ptr addrspace(3) %[[START]] to i64
; CHECK-NEXT: %[[NEGATED:.*]] = sub i64 0, %[[BITS]]
; CHECK-NEXT: %[[GAP:.*]] = and i64 %[[NEGATED]], 4095
; CHECK-NEXT: %[[PAGE:.*]] = getelementptr inbounds i8, ptr addrspace(3) %[[START]], i64 %[[GAP]]
; CHECK: @use({{.*}}, ptr addrspace(3) %[[PAGE]])
define void @overaligned() "cpudev.stage"="kernel" {
  call void (...) @use(ptr addrspace(3) @flag, ptr addrspace(3) @page)
  ret void
}

; A variable in another address space is left.
; CHECK-LABEL: @constant.item(
; CHECK-NEXT: @use(ptr addrspace(2) @table)
define void @constant() "cpudev.stage"="kernel" {
  call void (...) @use(ptr addrspace(2) @table)
  ret void
}

; CHECK: "cpudev.kernel"="two" "cpudev.local-memory-size"="464"
; CHECK: "cpudev.kernel"="generic" "cpudev.local-memory-size"="400"
; CHECK: "cpudev.kernel"="overaligned" "cpudev.local-memory-size"="4112"
; CHECK: "cpudev.kernel"="constant" "cpudev.stage"
