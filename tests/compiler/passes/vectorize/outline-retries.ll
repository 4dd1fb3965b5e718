; RUN: cpudev-opt --passes=make-items,resolve-queries,split-barriers,outline-retries %s \
; RUN:   | FileCheck %s
; RUN: cpudev-opt --passes=make-items,resolve-queries,split-barriers,choose-widths,vectorize \
; RUN:   --options='--width 8' %s | FileCheck %s --check-prefix=VECTOR

; The loop and its first load become a call, which each lane runs in turn.
; CHECK-LABEL: define {{.*}} @scattered.item(
; CHECK-NOT: load volatile
; CHECK: call void @scattered.item.{{.*}}(ptr addrspace(1) %word)
; VECTOR-LABEL: define {{.*}} @scattered.item.wide(
; VECTOR: load volatile i32, ptr addrspace(1) %[[WORD:[^,]+]],
; VECTOR-NOT: x i32>
; VECTOR: cmpxchg ptr addrspace(1) %[[WORD]],
define void @scattered(ptr addrspace(1) %words, ptr addrspace(1) %log) #0 {
entry:
  %i = call i64 @cpudev.global.id(i32 0)
  %word = getelementptr i32, ptr addrspace(1) %words, i64 %i
  %first = load volatile i32, ptr addrspace(1) %word
  br label %loop
loop:
  %old = phi i32 [ %first, %entry ], [ %seen, %loop ]
  %new = mul i32 %old, 3
  %outcome = cmpxchg ptr addrspace(1) %word, i32 %old, i32 %new monotonic monotonic
  %seen = extractvalue { i32, i1 } %outcome, 0
  %stop = extractvalue { i32, i1 } %outcome, 1
  br i1 %stop, label %done, label %loop
done:
  ret void
}

; All lanes update a copy, and one exchange publishes it.
; VECTOR-LABEL: define {{.*}} @uniform.item.wide(
; VECTOR: %[[SEEN:.+]] = load atomic i32, ptr addrspace(1)
; VECTOR-NOT: load volatile
; VECTOR: cmpxchg ptr addrspace(1) %{{.+}}, i32 %[[SEEN]],
define void @uniform(ptr addrspace(1) %words, ptr addrspace(1) %log) #0 {
entry:
  %i = call i64 @cpudev.global.id(i32 0)
  %word = getelementptr i32, ptr addrspace(1) %words, i64 0
  %first = load volatile i32, ptr addrspace(1) %word
  br label %loop
loop:
  %old = phi i32 [ %first, %entry ], [ %seen, %loop ]
  %new = mul i32 %old, 3
  %outcome = cmpxchg ptr addrspace(1) %word, i32 %old, i32 %new monotonic monotonic
  %seen = extractvalue { i32, i1 } %outcome, 0
  %stop = extractvalue { i32, i1 } %outcome, 1
  br i1 %stop, label %done, label %loop
done:
  ret void
}

; A loop that writes elsewhere cannot start again.
; VECTOR-LABEL: define {{.*}} @logging.item.wide(
; VECTOR-NOT: load atomic
; VECTOR: load volatile
define void @logging(ptr addrspace(1) %words, ptr addrspace(1) %log) #0 {
entry:
  %i = call i64 @cpudev.global.id(i32 0)
  %word = getelementptr i32, ptr addrspace(1) %words, i64 0
  %first = load volatile i32, ptr addrspace(1) %word
  br label %loop
loop:
  %old = phi i32 [ %first, %entry ], [ %seen, %loop ]
  %new = mul i32 %old, 3
  store i32 %old, ptr addrspace(1) %log
  %outcome = cmpxchg ptr addrspace(1) %word, i32 %old, i32 %new monotonic monotonic
  %seen = extractvalue { i32, i1 } %outcome, 0
  %stop = extractvalue { i32, i1 } %outcome, 1
  br i1 %stop, label %done, label %loop
done:
  ret void
}

; No other thread can come between.
; VECTOR-LABEL: define {{.*}} @in_local_memory.item.wide(
; VECTOR-NOT: {{cmpxchg|volatile}}
; VECTOR: ret i1
define void @in_local_memory(ptr addrspace(3) %words, ptr addrspace(1) %log) #0 {
entry:
  %i = call i64 @cpudev.global.id(i32 0)
  %word = getelementptr i32, ptr addrspace(3) %words, i64 %i
  %first = load volatile i32, ptr addrspace(3) %word
  br label %loop
loop:
  %old = phi i32 [ %first, %entry ], [ %seen, %loop ]
  %new = mul i32 %old, 3
  %outcome = cmpxchg ptr addrspace(3) %word, i32 %old, i32 %new monotonic monotonic
  %seen = extractvalue { i32, i1 } %outcome, 0
  %stop = extractvalue { i32, i1 } %outcome, 1
  br i1 %stop, label %done, label %loop
done:
  ret void
}

; This loop waits for another work-item.
; CHECK-LABEL: define {{.*}} @lock.item(
; CHECK-NOT: call
; CHECK: cmpxchg
define void @lock(ptr addrspace(1) %words, ptr addrspace(1) %log) #0 {
entry:
  %i = call i64 @cpudev.global.id(i32 0)
  %word = getelementptr i32, ptr addrspace(1) %words, i64 %i
  %first = load volatile i32, ptr addrspace(1) %word
  br label %loop
loop:
  %old = phi i32 [ %first, %entry ], [ %seen, %loop ]
  %new = mul i32 %old, 3
  %outcome = cmpxchg ptr addrspace(1) %word, i32 0, i32 %new monotonic monotonic
  %seen = extractvalue { i32, i1 } %outcome, 0
  %stop = extractvalue { i32, i1 } %outcome, 1
  br i1 %stop, label %done, label %loop
done:
  ret void
}

declare i64 @cpudev.global.id(i32)
attributes #0 = { "cpudev.stage"="kernel" }
