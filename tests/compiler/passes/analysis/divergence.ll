; Which branches and loops diverge, and which blocks need a mask.
; RUN: cpudev-opt --passes=make-items,resolve-queries,split-barriers,print-shapes %s 2> %t
; RUN: FileCheck %s < %t

; Lanes part at a divergent branch, and reconverge at its post-dominator.
; CHECK-LABEL: @diamond.
; CHECK:      br i1 %c, {{.*}}; divergent branch
; CHECK:      {{^}}then:
; CHECK-NEXT: ; masked
; CHECK:      {{^}}join:
; CHECK-NEXT: ; divergent join
; CHECK-NEXT: ret void
define void @diamond() #0 {
  %i = call i64 @cpudev.global.id(i32 0)
  %c = trunc i64 %i to i1
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  ret void
}

; CHECK-LABEL: @uniform_diamond.
; CHECK:      br i1 %c, {{.*}}; uniform branch
; CHECK:      {{^}}then:
; CHECK-NEXT: br label
; CHECK:      {{^}}join:
; CHECK-NEXT: ret void
define void @uniform_diamond(i64 %n) #0 {
  %c = trunc i64 %n to i1
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  ret void
}

; Within one side of a divergent branch, the active lanes take a uniform branch together.
; CHECK-LABEL: @nested.
; CHECK:      {{^}}inner_join:
; CHECK-NEXT: ; masked
; CHECK-NEXT: %x = {{.*}}; uniform
define void @nested(i1 %flag) #0 {
  %i = call i64 @cpudev.global.id(i32 0)
  %c = trunc i64 %i to i1
  br i1 %c, label %outer, label %join
outer:
  br i1 %flag, label %inner, label %inner_join
inner:
  br label %inner_join
inner_join:
  %x = phi i32 [ 1, %outer ], [ 2, %inner ]
  br label %join
join:
  ret void
}

; A loop stays uniform if its lanes reconverge before the exit.
; CHECK-LABEL: @uniform_exit.
; CHECK:      {{^}}loop:
; CHECK-NEXT: ; uniform loop
define void @uniform_exit(i1 %more) #0 {
  %i = call i64 @cpudev.global.id(i32 0)
  %c = trunc i64 %i to i1
  br label %loop
loop:
  br i1 %c, label %then, label %latch
then:
  br label %latch
latch:
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; It diverges if only some lanes come to an exit, though the exit's own condition is uniform.
; CHECK-LABEL: @masked_exit.
; CHECK:      {{^}}loop:
; CHECK-NEXT: ; divergent loop
define void @masked_exit(i1 %more) #0 {
  %i = call i64 @cpudev.global.id(i32 0)
  %c = trunc i64 %i to i1
  br label %loop
loop:
  br i1 %c, label %then, label %latch
then:
  br i1 %more, label %latch, label %exit
latch:
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

declare i64 @cpudev.global.id(i32)
attributes #0 = { "cpudev.stage"="kernel" }
