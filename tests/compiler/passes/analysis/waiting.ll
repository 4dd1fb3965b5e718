; RUN: cpudev-opt --passes=make-items,mark-ordering %s | FileCheck %s
; A kernel that may wait has the fact "cpudev.may-wait" between its name and its stage.

; The exit depends on an observation.
; CHECK: "cpudev.kernel"="value" "cpudev.may-wait"
define void @value(ptr addrspace(1) %word) "cpudev.stage"="kernel" {
entry:
  br label %loop
loop:
  %stop = load volatile i1, ptr addrspace(1) %word
  br i1 %stop, label %done, label %loop
done:
  ret void
}

; A plain load is no observation.
; CHECK: "cpudev.kernel"="plain" "cpudev.stage"
define void @plain(ptr addrspace(1) %word) "cpudev.stage"="kernel" {
entry:
  br label %loop
loop:
  %stop = load i1, ptr addrspace(1) %word
  br i1 %stop, label %done, label %loop
done:
  ret void
}

; With a fence in the loop, it is one.
; CHECK: "cpudev.kernel"="fenced" "cpudev.may-wait"
define void @fenced(ptr addrspace(1) %word) "cpudev.stage"="kernel" {
entry:
  br label %loop
loop:
  fence acq_rel
  %stop = load i1, ptr addrspace(1) %word
  br i1 %stop, label %done, label %loop
done:
  ret void
}

; The dependence can pass through memory.
; CHECK: "cpudev.kernel"="memory" "cpudev.may-wait"
define void @memory(ptr addrspace(1) %word) "cpudev.stage"="kernel" {
entry:
  %a = alloca i1
  br label %loop
loop:
  %seen = load volatile i1, ptr addrspace(1) %word
  store i1 %seen, ptr %a
  %stop = load i1, ptr %a
  br i1 %stop, label %done, label %loop
done:
  ret void
}

; It does not pass between distinct variables.
; CHECK: "cpudev.kernel"="other_memory" "cpudev.stage"
define void @other_memory(ptr addrspace(1) %word) "cpudev.stage"="kernel" {
entry:
  %a = alloca i1
  %b = alloca i1
  br label %loop
loop:
  %seen = load volatile i1, ptr addrspace(1) %word
  store i1 %seen, ptr %b
  %stop = load i1, ptr %a
  br i1 %stop, label %done, label %loop
done:
  ret void
}

; A generic pointer may reach the memory that decides the exit.
; CHECK: "cpudev.kernel"="generic" "cpudev.may-wait"
define void @generic(ptr addrspace(1) %word, ptr addrspace(3) %local, ptr addrspace(4) %any)
    "cpudev.stage"="kernel" {
entry:
  br label %loop
loop:
  %seen = load volatile i1, ptr addrspace(1) %word
  store i1 %seen, ptr addrspace(4) %any
  %stop = load i1, ptr addrspace(3) %local
  br i1 %stop, label %done, label %loop
done:
  ret void
}

; The dependence can pass through a branch, to a phi.
; CHECK: "cpudev.kernel"="phi" "cpudev.may-wait"
define void @phi(ptr addrspace(1) %word) "cpudev.stage"="kernel" {
entry:
  br label %loop
loop:
  %seen = load volatile i1, ptr addrspace(1) %word
  br i1 %seen, label %then, label %join
then:
  br label %join
join:
  %stop = phi i1 [ true, %then ], [ false, %loop ]
  br i1 %stop, label %done, label %loop
done:
  ret void
}

; Or to a store that the branch controls.
; CHECK: "cpudev.kernel"="controlled" "cpudev.may-wait"
define void @controlled(ptr addrspace(1) %word) "cpudev.stage"="kernel" {
entry:
  %a = alloca i1
  br label %loop
loop:
  %seen = load volatile i1, ptr addrspace(1) %word
  br i1 %seen, label %then, label %join
then:
  store i1 true, ptr %a
  br label %join
join:
  %stop = load i1, ptr %a
  br i1 %stop, label %done, label %loop
done:
  ret void
}

; A branch that does not affect the exit is harmless.
; CHECK: "cpudev.kernel"="unrelated_branch" "cpudev.stage"
define void @unrelated_branch(ptr addrspace(1) %word) "cpudev.stage"="kernel" {
entry:
  %a = alloca i1
  br label %loop
loop:
  %seen = load volatile i1, ptr addrspace(1) %word
  br i1 %seen, label %then, label %join
then:
  br label %join
join:
  %stop = load i1, ptr %a
  br i1 %stop, label %done, label %loop
done:
  ret void
}

; An observation before the loop cannot change while it runs.
; CHECK: "cpudev.kernel"="before" "cpudev.stage"
define void @before(ptr addrspace(1) %word) "cpudev.stage"="kernel" {
entry:
  %stop = load volatile i1, ptr addrspace(1) %word
  br label %loop
loop:
  br i1 %stop, label %done, label %loop
done:
  ret void
}

; A loop with two entries counts too.
; CHECK: "cpudev.kernel"="irreducible" "cpudev.may-wait"
define void @irreducible(ptr addrspace(1) %word, i1 %skip) "cpudev.stage"="kernel" {
entry:
  br i1 %skip, label %test, label %loop
loop:
  %seen = load volatile i1, ptr addrspace(1) %word
  br label %test
test:
  %stop = phi i1 [ false, %entry ], [ %seen, %loop ]
  br i1 %stop, label %done, label %loop
done:
  ret void
}
