; RUN: cpudev-opt --passes=make-items,select-elements %s | FileCheck %s

; CHECK-LABEL: @one_bit.item(
; CHECK-NOT:   alloca
; CHECK:       select i1 {{.+}}, float %x, float %y
define void @one_bit(ptr addrspace(1) %out, i32 %i, float %x, float %y) #0 {
  %a = alloca [4 x float]
  %third = getelementptr i8, ptr %a, i64 8
  store float %x, ptr %a
  store float %y, ptr %third
  %bit = and i32 %i, 2
  %at = getelementptr [4 x float], ptr %a, i64 0, i32 %bit
  %got = load float, ptr %at
  store float %got, ptr addrspace(1) %out
  ret void
}

; The index is 2 or 1.
; CHECK-LABEL: @stores.item(
; CHECK-NEXT:  [[KEPT:%.+]] = select i1 %c, float 0.000000e+00, float %x
; CHECK-NEXT:  store float [[KEPT]], ptr addrspace(1) %out
define void @stores(ptr addrspace(1) %out, i1 %c, float %x) #0 {
  %a = alloca [4 x float]
  call void @llvm.memset.p0.i64(ptr %a, i8 0, i64 16, i1 false)
  %chosen = select i1 %c, i64 7, i64 6
  %index = add i64 %chosen, -5
  %at = getelementptr float, ptr %a, i64 %index
  store float %x, ptr %at
  %second = getelementptr i8, ptr %a, i64 4
  %got = load float, ptr %second
  store float %got, ptr addrspace(1) %out
  ret void
}

; Another index keeps the array in memory.
; CHECK-LABEL: @other_index.item(
; CHECK-NOT:   select
; CHECK:       ret void
define void @other_index(ptr addrspace(1) %out, i32 %i, float %x) #0 {
  %a = alloca [4 x float]
  %any = getelementptr float, ptr %a, i32 %i
  store float %x, ptr %any
  %bit = and i32 %i, 2
  %at = getelementptr float, ptr %a, i32 %bit
  %got = load float, ptr %at
  store float %got, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: @past_the_end.item(
; CHECK:       getelementptr float, ptr %a, i32 %bit
; CHECK-NEXT:  load float
define void @past_the_end(ptr addrspace(1) %out, i32 %i, float %x) #0 {
  %a = alloca [4 x float]
  store float %x, ptr %a
  %bit = and i32 %i, 4
  %at = getelementptr float, ptr %a, i32 %bit
  %got = load float, ptr %at
  store float %got, ptr addrspace(1) %out
  ret void
}

attributes #0 = { "cpudev.stage"="kernel" }
