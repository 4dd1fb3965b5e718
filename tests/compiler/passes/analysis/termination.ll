; RUN: cpudev-opt --passes=make-items,mark-ordering %s | FileCheck %s
; A kernel that may wait has the fact "cpudev.may-wait" between its name and its stage.

; A retry expects the value that it last saw.
; CHECK: "cpudev.kernel"="retry" "cpudev.stage"
define void @retry(ptr addrspace(1) %word) "cpudev.stage"="kernel" {
entry:
  br label %loop
loop:
  %old = phi i32 [ 0, %entry ], [ %seen, %loop ]
  %new = add i32 %old, 1
  %outcome = cmpxchg ptr addrspace(1) %word, i32 %old, i32 %new monotonic monotonic
  %seen = extractvalue { i32, i1 } %outcome, 0
  %stop = extractvalue { i32, i1 } %outcome, 1
  br i1 %stop, label %done, label %loop
done:
  ret void
}

; It may keep that value in a vector.
; CHECK: "cpudev.kernel"="in_a_vector" "cpudev.stage"
define void @in_a_vector(ptr addrspace(1) %word) "cpudev.stage"="kernel" {
entry:
  br label %loop
loop:
  %pair = phi <2 x i32> [ zeroinitializer, %entry ], [ %next, %loop ]
  %old = extractelement <2 x i32> %pair, i64 0
  %outcome = cmpxchg ptr addrspace(1) %word, i32 %old, i32 1 monotonic monotonic
  %seen = extractvalue { i32, i1 } %outcome, 0
  %next = insertelement <2 x i32> %pair, i32 %seen, i64 0
  %stop = extractvalue { i32, i1 } %outcome, 1
  br i1 %stop, label %done, label %loop
done:
  ret void
}

; A swap ends if it finds the word as it left it.
; CHECK: "cpudev.kernel"="swap" "cpudev.stage"
define void @swap(ptr addrspace(1) %word) "cpudev.stage"="kernel" {
entry:
  br label %loop
loop:
  %amount = phi float [ 1.0, %entry ], [ %found, %loop ]
  %taken = atomicrmw xchg ptr addrspace(1) %word, float 0.0 monotonic
  %sum = fadd float %taken, %amount
  %found = atomicrmw xchg ptr addrspace(1) %word, float %sum monotonic
  %again = fcmp une float %found, 0.0
  br i1 %again, label %loop, label %done
done:
  ret void
}

; This one ends only if another work-item has written in between.
; CHECK: "cpudev.kernel"="swap_back" "cpudev.may-wait"
define void @swap_back(ptr addrspace(1) %word) "cpudev.stage"="kernel" {
entry:
  br label %loop
loop:
  %amount = phi float [ 1.0, %entry ], [ %found, %loop ]
  %taken = atomicrmw xchg ptr addrspace(1) %word, float 0.0 monotonic
  %sum = fadd float %taken, %amount
  %found = atomicrmw xchg ptr addrspace(1) %word, float %sum monotonic
  %again = fcmp oeq float %found, 0.0
  br i1 %again, label %loop, label %done
done:
  ret void
}

; A lock expects a fixed value.
; CHECK: "cpudev.kernel"="lock" "cpudev.may-wait"
define void @lock(ptr addrspace(1) %word) "cpudev.stage"="kernel" {
entry:
  br label %loop
loop:
  %old = phi i32 [ 0, %entry ], [ %seen, %loop ]
  %new = add i32 %old, 1
  %outcome = cmpxchg ptr addrspace(1) %word, i32 0, i32 %new monotonic monotonic
  %seen = extractvalue { i32, i1 } %outcome, 0
  %stop = extractvalue { i32, i1 } %outcome, 1
  br i1 %stop, label %done, label %loop
done:
  ret void
}

; With a second signal, the lanes could make one another fail for ever.
; CHECK: "cpudev.kernel"="retry_and_signal" "cpudev.may-wait"
define void @retry_and_signal(ptr addrspace(1) %word) "cpudev.stage"="kernel" {
entry:
  br label %loop
loop:
  %old = phi i32 [ 0, %entry ], [ %seen, %loop ]
  %new = add i32 %old, 1
  %outcome = cmpxchg ptr addrspace(1) %word, i32 %old, i32 %new monotonic monotonic
  atomicrmw sub ptr addrspace(1) %word, i32 1 monotonic
  %seen = extractvalue { i32, i1 } %outcome, 0
  %stop = extractvalue { i32, i1 } %outcome, 1
  br i1 %stop, label %done, label %loop
done:
  ret void
}

; A queue's tickets rise to their bound.
; CHECK: "cpudev.kernel"="queue" "cpudev.stage"
define void @queue(ptr addrspace(1) %word) "cpudev.stage"="kernel" {
entry:
  br label %loop
loop:
  %ticket = atomicrmw add ptr addrspace(1) %word, i32 1 monotonic
  %stop = icmp sge i32 %ticket, 100
  br i1 %stop, label %done, label %loop
done:
  ret void
}

; A loop that needs a low ticket waits for others to lower the counter.
; CHECK: "cpudev.kernel"="semaphore" "cpudev.may-wait"
define void @semaphore(ptr addrspace(1) %word) "cpudev.stage"="kernel" {
entry:
  br label %loop
loop:
  %ticket = atomicrmw add ptr addrspace(1) %word, i32 1 monotonic
  %stop = icmp slt i32 %ticket, 100
  br i1 %stop, label %done, label %loop
done:
  ret void
}

; A ticket that is put back does not rise.
; CHECK: "cpudev.kernel"="put_back" "cpudev.may-wait"
define void @put_back(ptr addrspace(1) %word) "cpudev.stage"="kernel" {
entry:
  br label %loop
loop:
  %ticket = atomicrmw add ptr addrspace(1) %word, i32 1 monotonic
  atomicrmw sub ptr addrspace(1) %word, i32 1 monotonic
  %stop = icmp sge i32 %ticket, 100
  br i1 %stop, label %done, label %loop
done:
  ret void
}

; The word beside the counter may fall.
; CHECK: "cpudev.kernel"="next_word" "cpudev.stage"
define void @next_word(ptr addrspace(1) %word) "cpudev.stage"="kernel" {
entry:
  %next = getelementptr i32, ptr addrspace(1) %word, i64 1
  br label %loop
loop:
  %ticket = atomicrmw add ptr addrspace(1) %word, i32 1 monotonic
  atomicrmw sub ptr addrspace(1) %next, i32 1 monotonic
  %stop = icmp sge i32 %ticket, 100
  br i1 %stop, label %done, label %loop
done:
  ret void
}

; A step that is a parameter may be zero, but then nothing else moves the counter.
; CHECK: "cpudev.kernel"="step" "cpudev.stage"
define void @step(ptr addrspace(1) %word, ptr addrspace(1) %out, i32 %step)
    "cpudev.stage"="kernel" {
entry:
  store i32 100, ptr addrspace(1) %out
  br label %loop
loop:
  %ticket = atomicrmw add ptr addrspace(1) %word, i32 %step monotonic
  %stop = icmp sge i32 %ticket, 100
  br i1 %stop, label %done, label %loop
done:
  ret void
}

; Here a plain store does.
; CHECK: "cpudev.kernel"="step_and_store" "cpudev.may-wait"
define void @step_and_store(ptr addrspace(1) %word, ptr addrspace(1) %out, i32 %step)
    "cpudev.stage"="kernel" {
entry:
  store i32 100, ptr addrspace(1) %word
  br label %loop
loop:
  %ticket = atomicrmw add ptr addrspace(1) %word, i32 %step monotonic
  %stop = icmp sge i32 %ticket, 100
  br i1 %stop, label %done, label %loop
done:
  ret void
}

; And here one may.
; CHECK: "cpudev.kernel"="step_and_either" "cpudev.may-wait"
define void @step_and_either(ptr addrspace(1) %word, ptr addrspace(1) %out, i32 %step, i1 %which)
    "cpudev.stage"="kernel" {
entry:
  %either = select i1 %which, ptr addrspace(1) %word, ptr addrspace(1) %out
  store i32 100, ptr addrspace(1) %either
  br label %loop
loop:
  %ticket = atomicrmw add ptr addrspace(1) %word, i32 %step monotonic
  %stop = icmp sge i32 %ticket, 100
  br i1 %stop, label %done, label %loop
done:
  ret void
}

; A count reaches its bound. Another parameter is taken not to name the bound's buffer.
; CHECK: "cpudev.kernel"="count" "cpudev.stage"
define void @count(ptr addrspace(1) %word, ptr addrspace(1) %bound, ptr addrspace(1) %out)
    "cpudev.stage"="kernel" {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %seen = load volatile i32, ptr addrspace(1) %word
  store i32 %seen, ptr addrspace(1) %out
  %next = add i32 %i, 1
  %limit = load i32, ptr addrspace(1) %bound
  %stop = icmp sge i32 %next, %limit
  br i1 %stop, label %done, label %loop
done:
  ret void
}

; A loop that writes its bound is no count.
; CHECK: "cpudev.kernel"="moved_bound" "cpudev.may-wait"
define void @moved_bound(ptr addrspace(1) %word, ptr addrspace(1) %bound) "cpudev.stage"="kernel" {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %seen = load volatile i32, ptr addrspace(1) %word
  store i32 %seen, ptr addrspace(1) %bound
  %next = add i32 %i, 1
  %limit = load i32, ptr addrspace(1) %bound
  %stop = icmp sge i32 %next, %limit
  br i1 %stop, label %done, label %loop
done:
  ret void
}

; Nor is one that may, through a choice of pointers.
; CHECK: "cpudev.kernel"="either_bound" "cpudev.may-wait"
define void @either_bound(
    ptr addrspace(1) %word, ptr addrspace(1) %bound, ptr addrspace(1) %out, i1 %which)
    "cpudev.stage"="kernel" {
entry:
  %either = select i1 %which, ptr addrspace(1) %bound, ptr addrspace(1) %out
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %seen = load volatile i32, ptr addrspace(1) %word
  store i32 %seen, ptr addrspace(1) %either
  %next = add i32 %i, 1
  %limit = load i32, ptr addrspace(1) %bound
  %stop = icmp sge i32 %next, %limit
  br i1 %stop, label %done, label %loop
done:
  ret void
}

; A choice between other parameters is harmless.
; CHECK: "cpudev.kernel"="either_other" "cpudev.stage"
define void @either_other(
    ptr addrspace(1) %word, ptr addrspace(1) %bound, ptr addrspace(1) %out, i1 %which)
    "cpudev.stage"="kernel" {
entry:
  %either = select i1 %which, ptr addrspace(1) %word, ptr addrspace(1) %out
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %seen = load volatile i32, ptr addrspace(1) %word
  store i32 %seen, ptr addrspace(1) %either
  %next = add i32 %i, 1
  %limit = load i32, ptr addrspace(1) %bound
  %stop = icmp sge i32 %next, %limit
  br i1 %stop, label %done, label %loop
done:
  ret void
}

; A loaded generic pointer may point to the bound.
; CHECK: "cpudev.kernel"="generic" "cpudev.may-wait"
define void @generic(ptr addrspace(1) %word, ptr addrspace(1) %bound, ptr %from)
    "cpudev.stage"="kernel" {
entry:
  %any = load ptr addrspace(4), ptr %from
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %seen = load volatile i32, ptr addrspace(1) %word
  store i32 %seen, ptr addrspace(4) %any
  %next = add i32 %i, 1
  %limit = load i32, ptr addrspace(1) %bound
  %stop = icmp sge i32 %next, %limit
  br i1 %stop, label %done, label %loop
done:
  ret void
}
