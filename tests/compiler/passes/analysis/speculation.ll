; Which checks the wide form may bail out on.
; RUN: cpudev-opt --passes=make-items,resolve-queries,split-barriers,print-shapes %s 2> %t
; RUN: FileCheck %s < %t

; A guard before any effect is checked once, and its branch is then uniform.
; CHECK-LABEL: @first.
; CHECK: %inside = {{.*}}; uniform, speculating same-result
; CHECK: ; uniform branch
define void @first(ptr addrspace(1) %a, i64 %n) #0 {
  %i = call i64 @cpudev.global.id(i32 0)
  %inside = icmp ult i64 %i, %n
  br i1 %inside, label %then, label %exit
then:
  store i32 1, ptr addrspace(1) %a
  br label %exit
exit:
  ret void
}

; After a store, running the items again could be noticed.
; CHECK-LABEL: @after_store.
; CHECK: %inside = {{.*}}; uniform, if same-result
; CHECK: ; divergent branch
define void @after_store(ptr addrspace(1) %a, i64 %n) #0 {
  store i32 0, ptr addrspace(1) %a
  %i = call i64 @cpudev.global.id(i32 0)
  %inside = icmp ult i64 %i, %n
  br i1 %inside, label %then, label %exit
then:
  store i32 1, ptr addrspace(1) %a
  br label %exit
exit:
  ret void
}

; A store to a variable leaves no trace.
; CHECK-LABEL: @after_private_store.
; CHECK: %inside = {{.*}}; uniform, speculating same-result
define void @after_private_store(ptr addrspace(1) %a, i64 %n) #0 {
  %v = alloca i32
  store i32 0, ptr %v
  %i = call i64 @cpudev.global.id(i32 0)
  %inside = icmp ult i64 %i, %n
  br i1 %inside, label %then, label %exit
then:
  store i32 1, ptr addrspace(1) %a
  br label %exit
exit:
  ret void
}

; A generic pointer may point to a buffer.
; CHECK-LABEL: @after_generic_store.
; CHECK: %inside = {{.*}}; uniform, if same-result
define void @after_generic_store(ptr addrspace(1) %a, i64 %n) #0 {
  %any = load ptr addrspace(4), ptr addrspace(1) %a
  store i32 0, ptr addrspace(4) %any
  %i = call i64 @cpudev.global.id(i32 0)
  %inside = icmp ult i64 %i, %n
  br i1 %inside, label %then, label %exit
then:
  store i32 1, ptr addrspace(1) %a
  br label %exit
exit:
  ret void
}

; A test of the local id would fail in most groups.
; CHECK-LABEL: @local_id.
; CHECK: %inside = {{.*}}; uniform, if same-result
define void @local_id(ptr addrspace(1) %a, i64 %n) #0 {
  %i = call i64 @cpudev.local.id(i32 0)
  %inside = icmp ult i64 %i, %n
  br i1 %inside, label %then, label %exit
then:
  store i32 1, ptr addrspace(1) %a
  br label %exit
exit:
  ret void
}

; A store late in a loop comes before the next iteration's check.
; CHECK-LABEL: @store_in_loop.
; CHECK: %column = {{.*}}; stride 1, if same-distance
define void @store_in_loop(ptr addrspace(1) %a, i64 %n, i1 %more) #0 {
  %i = call i64 @cpudev.global.id(i32 0)
  br label %loop
loop:
  %column = urem i64 %i, %n
  %p = getelementptr i32, ptr addrspace(1) %a, i64 %column
  store i32 0, ptr addrspace(1) %p
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; Both sides of a divergent branch run. So the second cannot speculate, as the first has stored.
; CHECK-LABEL: @both_sides.
; CHECK-DAG: ; stride 1, speculating same-distance
; CHECK-DAG: ; stride 1, if same-distance
define void @both_sides(ptr addrspace(1) %a, i64 %n) #0 {
  %i = call i64 @cpudev.global.id(i32 0)
  %c = trunc i64 %i to i1
  br i1 %c, label %left, label %right
left:
  %j = urem i64 %i, %n
  %p = getelementptr i32, ptr addrspace(1) %a, i64 %j
  store i32 0, ptr addrspace(1) %p
  ret void
right:
  %k = urem i64 %i, %n
  %q = getelementptr i32, ptr addrspace(1) %a, i64 %k
  store i32 1, ptr addrspace(1) %q
  ret void
}

declare i64 @cpudev.global.id(i32)
declare i64 @cpudev.local.id(i32)
attributes #0 = { "cpudev.stage"="kernel" }
