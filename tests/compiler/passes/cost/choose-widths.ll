; RUN: cpudev-opt --passes=make-items,resolve-queries,split-barriers,choose-widths %s | FileCheck %s
; RUN: cpudev-opt --passes=make-items,resolve-queries,split-barriers,choose-widths --options='--width 4' %s \
; RUN:   | FileCheck %s --check-prefix=FORCED

; Short code takes four registers of items. Its masked form takes one.
; CHECK-DAG:  @short.item({{.*}}) #[[SHORT:[0-9]+]]
; CHECK-DAG:  #[[SHORT]] = {{.*}} "cpudev.masked-lanes"="8" {{.*}} "cpudev.wide-lanes"="32"
; FORCED-DAG: @short.item({{.*}}) #[[SHORT:[0-9]+]]
; FORCED-DAG: #[[SHORT]] = {{.*}} "cpudev.masked-lanes"="4" {{.*}} "cpudev.wide-lanes"="4"
define void @short(ptr addrspace(1) %a) #0 {
  %i = call i64 @cpudev.global.id(i32 0)
  %p = getelementptr float, ptr addrspace(1) %a, i64 %i
  %x = load float, ptr addrspace(1) %p
  %y = fadd float %x, 1.0
  store float %y, ptr addrspace(1) %p
  ret void
}

; A vector is no longer than the rows that the kernel requires.
; CHECK-DAG: @rows_of_16.item({{.*}}) #[[ROWS:[0-9]+]]
; CHECK-DAG: #[[ROWS]] = {{.*}} "cpudev.wide-lanes"="16"
define void @rows_of_16(ptr addrspace(1) %a) #0 "cpudev.group-size"="16,1,1" {
  %i = call i64 @cpudev.local.id(i32 0)
  %p = getelementptr float, ptr addrspace(1) %a, i64 %i
  %x = load float, ptr addrspace(1) %p
  %y = fadd float %x, 1.0
  store float %y, ptr addrspace(1) %p
  ret void
}

; Rows of four are consecutive in four lanes, and would be gathers in eight.
; CHECK-DAG: @tiles_of_4.item({{.*}}) #[[TILES:[0-9]+]]
; CHECK-DAG: #[[TILES]] = {{.*}} "cpudev.wide-lanes"="4"
define void @tiles_of_4(ptr addrspace(1) %a, i64 %pitch) #0 {
  %i = call i64 @cpudev.local.id(i32 0)
  %column = and i64 %i, 3
  %row = lshr i64 %i, 2
  %start = mul i64 %row, %pitch
  %j = add i64 %start, %column
  %p = getelementptr float, ptr addrspace(1) %a, i64 %j
  %x = load float, ptr addrspace(1) %p
  %y = fadd float %x, 1.0
  store float %y, ptr addrspace(1) %p
  ret void
}

; A lane that waited for another would never finish, so no option can vectorize this.
; FORCED-DAG: @waits.item({{.*}}) #[[WAITS:[0-9]+]]
; FORCED-DAG: #[[WAITS]] = {{.*}} "cpudev.obstacle"="a loop that {{.*}} may wait {{.*}}"region" }
define void @waits(ptr addrspace(1) %a) #0 "cpudev.may-wait" {
entry:
  br label %spin
spin:
  %flag = load atomic i32, ptr addrspace(1) %a acquire, align 4
  %unset = icmp eq i32 %flag, 0
  br i1 %unset, label %spin, label %work
work:
  %i = call i64 @cpudev.global.id(i32 0)
  %p = getelementptr float, ptr addrspace(1) %a, i64 %i
  %x = load float, ptr addrspace(1) %p
  %y = fadd float %x, 1.0
  store float %y, ptr addrspace(1) %p
  ret void
}

; Nor this, whose arrays would overflow the stack.
; FORCED-DAG: @large.item({{.*}}) #[[LARGE:[0-9]+]]
; FORCED-DAG: #[[LARGE]] = {{.*}} "cpudev.obstacle"="its private arrays {{.*}}"region" }
define void @large(ptr addrspace(1) %a) #0 {
  %array = alloca [65536 x i32]
  %i = call i64 @cpudev.global.id(i32 0)
  %p = getelementptr float, ptr addrspace(1) %a, i64 %i
  %x = load float, ptr addrspace(1) %p
  %y = fadd float %x, 1.0
  store float %y, ptr addrspace(1) %p
  ret void
}

declare i64 @cpudev.global.id(i32)
declare i64 @cpudev.local.id(i32)
attributes #0 = { "cpudev.stage"="kernel" }
