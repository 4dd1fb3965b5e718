; RUN: cpudev-opt --passes=forward-local-stores %s | FileCheck %s

; CHECK-LABEL: @halves(
; CHECK-NOT:   store
; CHECK:       [[HIGH:%.+]] = shufflevector <4 x i32> %all, <4 x i32> poison, <2 x i32> <i32 2, i32 3>
; CHECK-NEXT:  [[FIRST:%.+]] = extractelement <2 x i32> [[HIGH]], i64 0
; CHECK-NEXT:  store i32 [[FIRST]], ptr addrspace(1) %out
; CHECK-NEXT:  load atomic
define void @halves(ptr addrspace(3) %a, <4 x i32> %all, ptr addrspace(1) %out, ptr %flag) #0 {
  store <4 x i32> %all, ptr addrspace(3) %a
  %upper = getelementptr i32, ptr addrspace(3) %a, i64 2
  %high = load <2 x i32>, ptr addrspace(3) %upper
  store <2 x i32> %high, ptr addrspace(3) %a
  %first = load i32, ptr addrspace(3) %a
  store i32 %first, ptr addrspace(1) %out
  %cancelled = load atomic i32, ptr %flag monotonic, align 4, !cpudev.between-groups !0
  ret void
}

; The last store has only a part of what is loaded, so both stay.
; CHECK-LABEL: @straddles(
; CHECK-NEXT:  store <4 x i32>
; CHECK-NEXT:  store i32 7
; CHECK-NEXT:  load <2 x i32>
define <2 x i32> @straddles(ptr addrspace(3) %a, <4 x i32> %all, ptr %flag) #0 {
  store <4 x i32> %all, ptr addrspace(3) %a
  store i32 7, ptr addrspace(3) %a
  %pair = load <2 x i32>, ptr addrspace(3) %a
  %cancelled = load atomic i32, ptr %flag monotonic, align 4, !cpudev.between-groups !0
  ret <2 x i32> %pair
}

; CHECK-LABEL: @other_pointer(
; CHECK-NEXT:  store i32 1
; CHECK-NEXT:  store i32 2
; CHECK-NEXT:  load i32, ptr addrspace(3) %a
define i32 @other_pointer(ptr addrspace(3) %a, ptr addrspace(3) %b, ptr %flag) #0 {
  store i32 1, ptr addrspace(3) %a
  store i32 2, ptr addrspace(3) %b
  %value = load i32, ptr addrspace(3) %a
  %cancelled = load atomic i32, ptr %flag monotonic, align 4, !cpudev.between-groups !0
  ret i32 %value
}

; CHECK-LABEL: @group_goes_on(
; CHECK-NEXT:  store i32 1
; CHECK-NEXT:  ret i32 1
define i32 @group_goes_on(ptr addrspace(3) %a) #0 {
  store i32 1, ptr addrspace(3) %a
  %value = load i32, ptr addrspace(3) %a
  ret i32 %value
}

attributes #0 = { "cpudev.stage"="entry" }
!0 = !{}
