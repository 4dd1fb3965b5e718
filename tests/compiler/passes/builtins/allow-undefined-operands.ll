; RUN: split-file %s %t
; RUN: cpudev-opt --passes=allow-undefined-operands %t/with.ll | FileCheck %t/with.ll
; RUN: cpudev-opt --passes=allow-undefined-operands %t/without.ll | FileCheck %t/without.ll

;--- with.ll
; CHECK:     define i32 @helper(i32 %x)
; CHECK-NOT: noundef
define noundef i32 @helper(i32 noundef %x) {
  %r = call noundef i32 @"cpudev.builtin.sub_group_broadcast(int, uint)"(i32 noundef %x, i32 noundef 0)
  ret i32 %r
}

declare i32 @"cpudev.builtin.sub_group_broadcast(int, uint)"(i32 noundef, i32 noundef)

;--- without.ll
; CHECK: define noundef i32 @helper(i32 noundef %x)
define noundef i32 @helper(i32 noundef %x) {
  ret i32 %x
}
