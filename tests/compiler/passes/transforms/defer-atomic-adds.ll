; RUN: cpudev-opt --passes=make-items,resolve-queries,defer-atomic-adds %s | FileCheck %s
; RUN: cpudev-opt --passes=make-items,resolve-queries,defer-atomic-adds --options=-cl-opt-disable \
; RUN:   %s | FileCheck %s --check-prefix=OFF
; analysis/aliasing.ll has the cases of other address spaces.

; OFF-NOT: cpudev.defer.add

declare i64 @cpudev.global.id(i32)
declare void @cpudev.barrier(i32)

; An add is deferred. What comes before it does not matter.
; CHECK-LABEL: @histogram.item(
; CHECK: call void @cpudev.defer.add.i32(ptr %deferred_adds, ptr addrspace(1) %bin, i32 1)
; CHECK-NEXT: ret void
define void @histogram(ptr addrspace(1) %bins, ptr addrspace(1) %other) "cpudev.stage"="kernel" {
  %id = call i64 @cpudev.global.id(i32 0)
  %bin = getelementptr i32, ptr addrspace(1) %bins, i64 %id
  store i32 0, ptr addrspace(1) %other
  call void @cpudev.barrier(i32 2)
  atomicrmw add ptr addrspace(1) %bin, i32 1 monotonic
  ret void
}

; Its result must be unused.
; CHECK-LABEL: @used.item(
; CHECK: atomicrmw add ptr addrspace(1) %bin,
define void @used(ptr addrspace(1) %bins) "cpudev.stage"="kernel" {
  %id = call i64 @cpudev.global.id(i32 0)
  %bin = getelementptr i32, ptr addrspace(1) %bins, i64 %id
  %before = atomicrmw add ptr addrspace(1) %bin, i32 1 monotonic
  %after = add i32 %before, 1
  ret void
}

; So is one of 64 bits, and a subtraction.
; CHECK-LABEL: @wide.item(
; CHECK: call void @cpudev.defer.add.i64(ptr %deferred_adds, ptr addrspace(1) %bin, i64 -3)
define void @wide(ptr addrspace(1) %bins) "cpudev.stage"="kernel" {
  %id = call i64 @cpudev.global.id(i32 0)
  %bin = getelementptr i64, ptr addrspace(1) %bins, i64 %id
  atomicrmw sub ptr addrspace(1) %bin, i64 3 monotonic
  ret void
}

; Floats share the table with integers.
; CHECK-LABEL: @reals.item(
; CHECK: call void @cpudev.defer.add.f64.i32({{.+}} double -2.0
; CHECK: call void @cpudev.defer.add.i32.f64(
define void @reals(ptr addrspace(1) %sums, ptr addrspace(1) %counts) "cpudev.stage"="kernel" {
  %i = call i64 @cpudev.global.id(i32 0)
  %sum = getelementptr double, ptr addrspace(1) %sums, i64 %i
  %count = getelementptr i32, ptr addrspace(1) %counts, i64 %i
  atomicrmw fsub ptr addrspace(1) %sum, double 2.0 monotonic
  atomicrmw add ptr addrspace(1) %count, i32 1 monotonic
  ret void
}

; CHECK-LABEL: @halves.item(
; CHECK: atomicrmw fadd
define void @halves(ptr addrspace(1) %bins) "cpudev.stage"="kernel" {
  %i = call i64 @cpudev.global.id(i32 0)
  %bin = getelementptr half, ptr addrspace(1) %bins, i64 %i
  atomicrmw fadd ptr addrspace(1) %bin, half 1.0 monotonic
  ret void
}

; Adds of two widths do not commute.
; CHECK-LABEL: @two_widths.item(
; CHECK-NOT: cpudev.defer.add
; CHECK: ret void
define void @two_widths(ptr addrspace(1) %bins) "cpudev.stage"="kernel" {
  %id = call i64 @cpudev.global.id(i32 0)
  %bin = getelementptr i64, ptr addrspace(1) %bins, i64 %id
  atomicrmw add ptr addrspace(1) %bin, i32 1 monotonic
  atomicrmw add ptr addrspace(1) %bin, i64 1 monotonic
  ret void
}

; Another parameter may name the counter.
; CHECK-LABEL: @may_alias.item(
; CHECK: atomicrmw add ptr addrspace(1) %bin,
define void @may_alias(ptr addrspace(1) %bins, ptr addrspace(1) %other) "cpudev.stage"="kernel" {
  %id = call i64 @cpudev.global.id(i32 0)
  %bin = getelementptr i32, ptr addrspace(1) %bins, i64 %id
  atomicrmw add ptr addrspace(1) %bin, i32 1 monotonic
  store i32 0, ptr addrspace(1) %other
  ret void
}

; With restrict it cannot.
; CHECK-LABEL: @restrict.item(
; CHECK: call void @cpudev.defer.add
define void @restrict(ptr addrspace(1) noalias %bins, ptr addrspace(1) %other)
    "cpudev.stage"="kernel" {
  %id = call i64 @cpudev.global.id(i32 0)
  %bin = getelementptr i32, ptr addrspace(1) %bins, i64 %id
  atomicrmw add ptr addrspace(1) %bin, i32 1 monotonic
  store i32 0, ptr addrspace(1) %other
  ret void
}

; An access earlier in a loop also follows the add.
; CHECK-LABEL: @next_iteration.item(
; CHECK: atomicrmw add ptr addrspace(1) %bin,
define void @next_iteration(ptr addrspace(1) %bins, ptr addrspace(1) %other, i1 %again)
    "cpudev.stage"="kernel" {
  %id = call i64 @cpudev.global.id(i32 0)
  %bin = getelementptr i32, ptr addrspace(1) %bins, i64 %id
  br label %loop
loop:
  store i32 0, ptr addrspace(1) %other
  atomicrmw add ptr addrspace(1) %bin, i32 1 monotonic
  br i1 %again, label %loop, label %done
done:
  ret void
}

; After a barrier for global memory, other work-items may rely on the sum.
; CHECK-LABEL: @global_barrier.item(
; CHECK: atomicrmw add ptr addrspace(1) %bin,
define void @global_barrier(ptr addrspace(1) %bins) "cpudev.stage"="kernel" {
  %id = call i64 @cpudev.global.id(i32 0)
  %bin = getelementptr i32, ptr addrspace(1) %bins, i64 %id
  atomicrmw add ptr addrspace(1) %bin, i32 1 monotonic
  call void @cpudev.barrier(i32 2)
  ret void
}

; After one for local memory they may not.
; CHECK-LABEL: @local_barrier.item(
; CHECK: call void @cpudev.defer.add
define void @local_barrier(ptr addrspace(1) %bins) "cpudev.stage"="kernel" {
  %id = call i64 @cpudev.global.id(i32 0)
  %bin = getelementptr i32, ptr addrspace(1) %bins, i64 %id
  atomicrmw add ptr addrspace(1) %bin, i32 1 monotonic
  call void @cpudev.barrier(i32 1)
  ret void
}

; A volatile access could wait for the sum or publish it, restrict or not.
; CHECK-LABEL: @volatile.item(
; CHECK: atomicrmw add ptr addrspace(1) %bin,
define void @volatile(ptr addrspace(1) noalias %bins, ptr addrspace(1) %other)
    "cpudev.stage"="kernel" {
  %id = call i64 @cpudev.global.id(i32 0)
  %bin = getelementptr i32, ptr addrspace(1) %bins, i64 %id
  atomicrmw add ptr addrspace(1) %bin, i32 1 monotonic
  store volatile i32 0, ptr addrspace(1) %other
  ret void
}

; So could assembly. This one also ends a block in a way that has no shape.
; CHECK-LABEL: @assembly.item(
; CHECK: atomicrmw add ptr addrspace(1) %bin,
define void @assembly(ptr addrspace(1) %bins) "cpudev.stage"="kernel" {
  %id = call i64 @cpudev.global.id(i32 0)
  %bin = getelementptr i32, ptr addrspace(1) %bins, i64 %id
  callbr void asm sideeffect "", "!i"() to label %next [label %join]
next:
  br label %join
join:
  atomicrmw add ptr addrspace(1) %bin, i32 1 monotonic
  ret void
}

; A fence orders the add, even from before it.
; CHECK-LABEL: @fence.item(
; CHECK: atomicrmw add ptr addrspace(1) %bin,
define void @fence(ptr addrspace(1) %bins) "cpudev.stage"="kernel" {
  %id = call i64 @cpudev.global.id(i32 0)
  %bin = getelementptr i32, ptr addrspace(1) %bins, i64 %id
  fence acq_rel
  atomicrmw add ptr addrspace(1) %bin, i32 1 monotonic
  ret void
}

; A work-item's only add may have any order.
; CHECK-LABEL: @ordered.item(
; CHECK: call void @cpudev.defer.add
define void @ordered(ptr addrspace(1) %bins) "cpudev.stage"="kernel" {
  %id = call i64 @cpudev.global.id(i32 0)
  %bin = getelementptr i32, ptr addrspace(1) %bins, i64 %id
  atomicrmw add ptr addrspace(1) %bin, i32 1 seq_cst
  ret void
}

; No access to global memory may then overtake it, restrict or not.
; CHECK-LABEL: @ordered_then_store.item(
; CHECK: atomicrmw add ptr addrspace(1) %bin,
define void @ordered_then_store(ptr addrspace(1) noalias %bins, ptr addrspace(1) %other)
    "cpudev.stage"="kernel" {
  %id = call i64 @cpudev.global.id(i32 0)
  %bin = getelementptr i32, ptr addrspace(1) %bins, i64 %id
  atomicrmw add ptr addrspace(1) %bin, i32 1 seq_cst
  store i32 0, ptr addrspace(1) %other
  ret void
}

; Relaxed adds may repeat.
; CHECK-LABEL: @relaxed_loop.item(
; CHECK: call void @cpudev.defer.add
define void @relaxed_loop(ptr addrspace(1) %bins, i1 %again) "cpudev.stage"="kernel" {
  %id = call i64 @cpudev.global.id(i32 0)
  %bin = getelementptr i32, ptr addrspace(1) %bins, i64 %id
  br label %loop
loop:
  atomicrmw add ptr addrspace(1) %bin, i32 1 monotonic
  br i1 %again, label %loop, label %done
done:
  ret void
}

; Ordered adds may not.
; CHECK-LABEL: @ordered_loop.item(
; CHECK: atomicrmw add ptr addrspace(1) %bin,
define void @ordered_loop(ptr addrspace(1) %bins, i1 %again) "cpudev.stage"="kernel" {
  %id = call i64 @cpudev.global.id(i32 0)
  %bin = getelementptr i32, ptr addrspace(1) %bins, i64 %id
  br label %loop
loop:
  atomicrmw add ptr addrspace(1) %bin, i32 1 release
  br i1 %again, label %loop, label %done
done:
  ret void
}

; A uniform counter is left to the vectorizer.
; CHECK-LABEL: @uniform_first.item(
; CHECK: atomicrmw add ptr addrspace(1) %bins,
; CHECK: call void @cpudev.defer.add
define void @uniform_first(ptr addrspace(1) %bins) "cpudev.stage"="kernel" {
  %id = call i64 @cpudev.global.id(i32 0)
  %bin = getelementptr i32, ptr addrspace(1) %bins, i64 %id
  atomicrmw add ptr addrspace(1) %bins, i32 1 monotonic
  atomicrmw add ptr addrspace(1) %bin, i32 1 monotonic
  ret void
}

; After a deferred add it is deferred too, since the two counters may be one.
; CHECK-LABEL: @uniform_last.item(
; CHECK-COUNT-2: call void @cpudev.defer.add
define void @uniform_last(ptr addrspace(1) %bins) "cpudev.stage"="kernel" {
  %id = call i64 @cpudev.global.id(i32 0)
  %bin = getelementptr i32, ptr addrspace(1) %bins, i64 %id
  atomicrmw add ptr addrspace(1) %bin, i32 1 monotonic
  atomicrmw add ptr addrspace(1) %bins, i32 1 monotonic
  ret void
}

; The store cannot alias the first counter, but keeps the second add from being deferred. That add
; may be to the first counter, and must not overtake the first add.
; CHECK-LABEL: @overtaken.item(
; CHECK: atomicrmw add ptr addrspace(1) %bin,
; CHECK: atomicrmw add ptr addrspace(1) %either,
define void @overtaken(ptr addrspace(1) noalias %bins, ptr addrspace(1) %other)
    "cpudev.stage"="kernel" {
  %id = call i64 @cpudev.global.id(i32 0)
  %bin = getelementptr i32, ptr addrspace(1) %bins, i64 %id
  atomicrmw add ptr addrspace(1) %bin, i32 1 monotonic
  %odd = trunc i64 %id to i1
  %either = select i1 %odd, ptr addrspace(1) %bin, ptr addrspace(1) %other
  atomicrmw add ptr addrspace(1) %either, i32 1 monotonic
  store i32 0, ptr addrspace(1) %other
  ret void
}

; Only a kernel that defers an add gets a table.
; CHECK: "cpudev.defers-adds" "cpudev.kernel"="histogram"
; CHECK: "0" "cpudev.kernel"="used"
