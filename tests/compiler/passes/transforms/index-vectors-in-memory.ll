; RUN: cpudev-opt --passes=make-items,index-vectors-in-memory %s | FileCheck %s
; RUN: cpudev-opt --passes=make-items,index-vectors-in-memory --options='--width 1' %s \
; RUN:   | FileCheck %s --check-prefix=SCALAR

declare void @use(...)

; The index cannot leave the copy, whatever it is. Reads in one block share the copy. Code that will
; not be vectorized is left.
; CHECK-LABEL: @long.item(
; CHECK-NEXT: %[[COPY:.*]] = alloca <8 x i32>
; CHECK-NEXT: store <8 x i32> %vector, ptr %[[COPY]]
; CHECK-NEXT: %[[FROZEN:.*]] = freeze i64 %i
; CHECK-NEXT: %[[MASKED:.*]] = and i64 %[[FROZEN]], 7
; CHECK-NEXT: %[[AT:.*]] = getelementptr inbounds i32, ptr %[[COPY]], i64 %[[MASKED]]
; CHECK-NEXT: %[[FIRST:.*]] = load i32, ptr %[[AT]]
; CHECK-NOT: store
; CHECK: %[[SECOND:.*]] = load i32
; CHECK-NEXT: @use(i32 %[[FIRST]], i32 %[[SECOND]])
; SCALAR: %first = extractelement
define void @long(<8 x i32> %vector, i64 %i, i64 %j) "cpudev.stage"="kernel" {
  %first = extractelement <8 x i32> %vector, i64 %i
  %second = extractelement <8 x i32> %vector, i64 %j
  call void (...) @use(i32 %first, i32 %second)
  ret void
}

; A block cannot count on the store in another.
; CHECK-LABEL: @two_blocks.item(
; CHECK: maybe:
; CHECK-NEXT: store <8 x i32> %vector
; CHECK: always:
; CHECK-NEXT: store <8 x i32> %vector
define void @two_blocks(<8 x i32> %vector, i64 %i, i1 %both) "cpudev.stage"="kernel" {
  br i1 %both, label %maybe, label %always
maybe:
  %first = extractelement <8 x i32> %vector, i64 %i
  br label %always
always:
  %second = extractelement <8 x i32> %vector, i64 %i
  ret void
}

; Left: a constant index, a short vector, a count that no mask fits, and packed elements.
; CHECK-LABEL: @left.item(
; CHECK-NEXT: %constant = extractelement
; CHECK-NEXT: %short = extractelement
; CHECK-NEXT: %twelve = extractelement
; CHECK-NEXT: %bit = extractelement
; CHECK-NEXT: %three_bytes = extractelement
define void @left(<8 x i32> %a, <4 x i32> %b, <12 x i32> %c, <8 x i1> %d, <8 x i24> %e, i64 %i)
    "cpudev.stage"="kernel" {
  %constant = extractelement <8 x i32> %a, i64 3
  %short = extractelement <4 x i32> %b, i64 %i
  %twelve = extractelement <12 x i32> %c, i64 %i
  %bit = extractelement <8 x i1> %d, i64 %i
  %three_bytes = extractelement <8 x i24> %e, i64 %i
  ret void
}
