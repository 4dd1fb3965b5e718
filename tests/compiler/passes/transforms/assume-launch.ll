; RUN: cpudev-opt --passes=make-items,resolve-queries,assume-launch %s \
; RUN:   --launch-shape=rank=2,local=8x1x1,length=32x32x1,many=0,offset=0,local-bytes= | FileCheck %s
; RUN: cpudev-opt --passes=make-items,resolve-queries,assume-launch %s \
; RUN:   --launch-shape=rank=1,local=0x0x0,length=32x1x1,many=0,offset=1,local-bytes= \
; RUN:   | FileCheck %s --check-prefix=ANY
; RUN: cpudev-opt --passes=make-items,resolve-queries,assume-launch %s \
; RUN:   | FileCheck %s --check-prefix=GENERIC

; CHECK:   @asks.item(i64 noundef range(i64 0, 2147483648) %global_id.0,
; CHECK:   zext i32 8 to i64
; CHECK:   zext i32 0 to i64
; CHECK:   call void @use(i64 %{{[0-9]+}}, i64 %{{[0-9]+}}, i64 0, i64 %global_id.1, i64 0)
; CHECK:   "cpudev.group-size"="8,1,1" {{.*}} "cpudev.specialized" {{.*}} "cpudev.whole-groups"

; A shape without a local size says nothing of groups on the axes that the launch has.
; ANY:     zext i32 %local_size.0 to i64
; ANY:     call void @use(i64 %{{[0-9]+}}, i64 %{{[0-9]+}}, i64 %global_offset.0, i64 0, i64 0)
; ANY-NOT: cpudev.whole-groups

; GENERIC:     i64 %global_offset.0, i64 %global_id.1, i64 %global_id.2)
; GENERIC-NOT: cpudev.specialized
define void @asks() "cpudev.stage"="kernel" {
  %size = call i64 @cpudev.local.size(i32 0)
  %row = call i64 @cpudev.local.id(i32 1)
  %offset = call i64 @cpudev.global.offset(i32 0)
  %y = call i64 @cpudev.global.id(i32 1)
  %z = call i64 @cpudev.global.id(i32 2)
  call void @use(i64 %size, i64 %row, i64 %offset, i64 %y, i64 %z)
  ret void
}

declare void @use(i64, i64, i64, i64, i64)
declare i64 @cpudev.local.size(i32)
declare i64 @cpudev.local.id(i32)
declare i64 @cpudev.global.offset(i32)
declare i64 @cpudev.global.id(i32)
