; RUN: cpudev-opt --passes=make-items %s | FileCheck %s --implicit-check-not='@plain('

; A function that is no kernel is left.
; CHECK-LABEL: define void @helper(i32 %x)
define void @helper(i32 %x) {
  ret void
}

; The kernel's parameters follow the fields. They keep restrict, but no promise of alignment.
; CHECK-LABEL: define internal void @plain.item(i64 noundef %global_id.0,
; CHECK-SAME: %deferred_adds, i32 %x, ptr addrspace(1) noalias %out)
; CHECK-NEXT: store i32 %x, ptr addrspace(1) %out
define void @plain(i32 %x, ptr addrspace(1) noalias align 64 %out) "cpudev.stage"="kernel" {
  store i32 %x, ptr addrspace(1) %out
  ret void
}

; A required size bounds the local ids. A partial group may still be smaller.
; CHECK-LABEL: @sized.item(
; CHECK-SAME: range(i32 0, 16) %local_id.0, i32 noundef range(i32 0, 4) %local_id.1
; CHECK-SAME: range(i32 1, 17) %local_size.0
; CHECK-SAME: range(i32 16, 17) %whole_local_size.0
define void @sized() "cpudev.stage"="kernel" "cpudev.group-size"="16,4,1" {
  ret void
}

; A work-item writes its own copy of a struct, and not the launch's.
; CHECK-LABEL: @by_value.item(
; CHECK-NEXT: %[[COPY:.*]] = alloca { i32, i32 }
; CHECK-NEXT: @llvm.memcpy{{.*}}(ptr align {{[0-9]+}} %[[COPY]], ptr align 4 %pair, i64 8,
; CHECK-NEXT: store i32 1, ptr %[[COPY]]
define void @by_value(ptr byval({ i32, i32 }) align 4 %pair) "cpudev.stage"="kernel" {
  store i32 1, ptr %pair
  ret void
}

; Only the copy has more alignment than a launch gives its arguments.
; CHECK-LABEL: @overaligned.item(
; CHECK-SAME: align 128 dereferenceable(256) %block)
; CHECK-NEXT: %[[COPY:.*]] = alloca [256 x i8], align 256
; CHECK-NEXT: @llvm.memcpy{{.*}}(ptr align 256 %[[COPY]], ptr align 128 %block,
define void @overaligned(ptr byval([256 x i8]) align 256 %block) "cpudev.stage"="kernel" {
  ret void
}

; CHECK: "cpudev.argument-offsets"="0,8" "cpudev.kernel"="plain" "cpudev.stage"="item"
