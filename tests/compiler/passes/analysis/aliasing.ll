; RUN: split-file %s %t
; RUN: cpudev-opt --passes='function(gvn)' %t/llvm.ll | FileCheck %t/llvm.ll
; RUN: cpudev-opt --passes=make-items,resolve-queries,defer-atomic-adds %t/adds.ll \
; RUN:   | FileCheck %t/adds.ll
; RUN: cpudev-opt --passes=make-items,mark-ordering %t/ordering.ll | FileCheck %t/ordering.ll
; The address spaces are 0 for private, 1 for global, 2 for constant, 3 for local and 4 for generic.

;--- llvm.ll
; GVN forwards a stored value to a load only if no store between them may alias it.

declare void @unknown()
declare void @use(...)

; Named address spaces do not alias.
; CHECK-LABEL: @named(
; CHECK: @use(i32 0, i32 1, i32 3)
define void @named(ptr %private, ptr addrspace(1) %global, ptr addrspace(3) %local) {
  store i32 0, ptr %private
  store i32 1, ptr addrspace(1) %global
  store i32 3, ptr addrspace(3) %local
  %p = load i32, ptr %private
  %g = load i32, ptr addrspace(1) %global
  %l = load i32, ptr addrspace(3) %local
  call void (...) @use(i32 %p, i32 %g, i32 %l)
  ret void
}

; A generic parameter may alias each of them.
; CHECK-LABEL: @parameter(
; CHECK: @use(i32 %p, i32 %g, i32 %l)
define void @parameter(
    ptr %private, ptr addrspace(1) %global, ptr addrspace(3) %local, ptr addrspace(4) %generic) {
  store i32 0, ptr %private
  store i32 1, ptr addrspace(1) %global
  store i32 3, ptr addrspace(3) %local
  store i32 4, ptr addrspace(4) %generic
  %p = load i32, ptr %private
  %g = load i32, ptr addrspace(1) %global
  %l = load i32, ptr addrspace(3) %local
  call void (...) @use(i32 %p, i32 %g, i32 %l)
  ret void
}

; So may a generic pointer that is loaded.
; CHECK-LABEL: @loaded(
; CHECK: @use(i32 %p, i32 %g, i32 %l)
define void @loaded(
    ptr %private, ptr addrspace(1) %global, ptr addrspace(3) %local, ptr addrspace(2) %from) {
  %generic = load ptr addrspace(4), ptr addrspace(2) %from
  store i32 0, ptr %private
  store i32 1, ptr addrspace(1) %global
  store i32 3, ptr addrspace(3) %local
  store i32 4, ptr addrspace(4) %generic
  %p = load i32, ptr %private
  %g = load i32, ptr addrspace(1) %global
  %l = load i32, ptr addrspace(3) %local
  call void (...) @use(i32 %p, i32 %g, i32 %l)
  ret void
}

; A phi of two spaces may alias both.
; CHECK-LABEL: @phi(
; CHECK: @use(i32 %g, i32 %l)
define void @phi(ptr addrspace(1) %global, ptr addrspace(3) %local, i64 %i, i1 %which) {
entry:
  %one = addrspacecast ptr addrspace(1) %global to ptr addrspace(4)
  br i1 %which, label %second, label %join
second:
  %two = addrspacecast ptr addrspace(3) %local to ptr addrspace(4)
  br label %join
join:
  %generic = phi ptr addrspace(4) [ %one, %entry ], [ %two, %second ]
  %element = getelementptr i32, ptr addrspace(4) %generic, i64 %i
  store i32 1, ptr addrspace(1) %global
  store i32 3, ptr addrspace(3) %local
  store i32 4, ptr addrspace(4) %element
  %g = load i32, ptr addrspace(1) %global
  %l = load i32, ptr addrspace(3) %local
  call void (...) @use(i32 %g, i32 %l)
  ret void
}

; A cast of a local pointer may alias only local memory.
; CHECK-LABEL: @cast(
; CHECK: @use(i32 0, i32 1, i32 %l)
define void @cast(
    ptr %private, ptr addrspace(1) %global, ptr addrspace(3) %local, ptr addrspace(3) %other) {
  %cast = addrspacecast ptr addrspace(3) %other to ptr addrspace(4)
  %generic = getelementptr i32, ptr addrspace(4) %cast, i64 1
  store i32 0, ptr %private
  store i32 1, ptr addrspace(1) %global
  store i32 3, ptr addrspace(3) %local
  store i32 4, ptr addrspace(4) %generic
  %p = load i32, ptr %private
  %g = load i32, ptr addrspace(1) %global
  %l = load i32, ptr addrspace(3) %local
  call void (...) @use(i32 %p, i32 %g, i32 %l)
  ret void
}

; Constant memory does not change, though global memory may.
; CHECK-LABEL: @constant(
; CHECK: @use(i32 %c, i32 %c, i32 %g, i32 %g.again)
define void @constant(
    ptr addrspace(2) %constant, ptr addrspace(1) %global, ptr addrspace(4) %generic) {
  %c = load i32, ptr addrspace(2) %constant
  %g = load i32, ptr addrspace(1) %global
  store i32 4, ptr addrspace(4) %generic
  call void @unknown()
  %c.again = load i32, ptr addrspace(2) %constant
  %g.again = load i32, ptr addrspace(1) %global
  call void (...) @use(i32 %c, i32 %c.again, i32 %g, i32 %g.again)
  ret void
}

;--- adds.ll
; An atomic add is deferred only if no later access may alias its counter.

declare i64 @cpudev.global.id(i32)

; Private, local and constant memory hold no counter.
; CHECK-LABEL: @named.item(
; CHECK: call void @cpudev.defer.add
define void @named(
    ptr addrspace(1) %bins, ptr %private, ptr addrspace(2) %constant, ptr addrspace(3) %local)
    "cpudev.stage"="kernel" {
  %id = call i64 @cpudev.global.id(i32 0)
  %bin = getelementptr i32, ptr addrspace(1) %bins, i64 %id
  atomicrmw add ptr addrspace(1) %bin, i32 1 monotonic
  %value = load i32, ptr addrspace(2) %constant
  store i32 %value, ptr addrspace(3) %local
  store i32 %value, ptr %private
  ret void
}

; A generic parameter may point to it.
; CHECK-LABEL: @parameter.item(
; CHECK: atomicrmw add ptr addrspace(1) %bin,
define void @parameter(ptr addrspace(1) %bins, ptr addrspace(4) %generic) "cpudev.stage"="kernel" {
  %id = call i64 @cpudev.global.id(i32 0)
  %bin = getelementptr i32, ptr addrspace(1) %bins, i64 %id
  atomicrmw add ptr addrspace(1) %bin, i32 1 monotonic
  store i32 4, ptr addrspace(4) %generic
  ret void
}

; It cannot if the counters are restrict.
; CHECK-LABEL: @restrict.item(
; CHECK: call void @cpudev.defer.add
define void @restrict(ptr addrspace(1) noalias %bins, ptr addrspace(4) %generic)
    "cpudev.stage"="kernel" {
  %id = call i64 @cpudev.global.id(i32 0)
  %bin = getelementptr i32, ptr addrspace(1) %bins, i64 %id
  atomicrmw add ptr addrspace(1) %bin, i32 1 monotonic
  store i32 4, ptr addrspace(4) %generic
  ret void
}

; A loaded pointer may even then, since it may have been derived from them.
; CHECK-LABEL: @loaded.item(
; CHECK: atomicrmw add ptr addrspace(1) %bin,
define void @loaded(ptr addrspace(1) noalias %bins, ptr %from) "cpudev.stage"="kernel" {
  %generic = load ptr addrspace(4), ptr %from
  %id = call i64 @cpudev.global.id(i32 0)
  %bin = getelementptr i32, ptr addrspace(1) %bins, i64 %id
  atomicrmw add ptr addrspace(1) %bin, i32 1 monotonic
  store i32 4, ptr addrspace(4) %generic
  ret void
}

; So may a phi.
; CHECK-LABEL: @phi.item(
; CHECK: atomicrmw add ptr addrspace(1) %bin,
define void @phi(ptr addrspace(1) noalias %bins, ptr addrspace(3) %local, i1 %which)
    "cpudev.stage"="kernel" {
entry:
  %one = addrspacecast ptr addrspace(1) %bins to ptr addrspace(4)
  br i1 %which, label %second, label %join
second:
  %two = addrspacecast ptr addrspace(3) %local to ptr addrspace(4)
  br label %join
join:
  %generic = phi ptr addrspace(4) [ %one, %entry ], [ %two, %second ]
  %id = call i64 @cpudev.global.id(i32 0)
  %bin = getelementptr i32, ptr addrspace(1) %bins, i64 %id
  atomicrmw add ptr addrspace(1) %bin, i32 1 monotonic
  store i32 4, ptr addrspace(4) %generic
  ret void
}

; A cast of a global pointer may.
; CHECK-LABEL: @global_cast.item(
; CHECK: atomicrmw add ptr addrspace(1) %bin,
define void @global_cast(ptr addrspace(1) %bins, ptr addrspace(1) %other) "cpudev.stage"="kernel" {
  %generic = addrspacecast ptr addrspace(1) %other to ptr addrspace(4)
  %id = call i64 @cpudev.global.id(i32 0)
  %bin = getelementptr i32, ptr addrspace(1) %bins, i64 %id
  atomicrmw add ptr addrspace(1) %bin, i32 1 monotonic
  store i32 4, ptr addrspace(4) %generic
  ret void
}

; A cast of a local pointer cannot.
; CHECK-LABEL: @local_cast.item(
; CHECK: call void @cpudev.defer.add
define void @local_cast(ptr addrspace(1) %bins, ptr addrspace(3) %other) "cpudev.stage"="kernel" {
  %generic = addrspacecast ptr addrspace(3) %other to ptr addrspace(4)
  %id = call i64 @cpudev.global.id(i32 0)
  %bin = getelementptr i32, ptr addrspace(1) %bins, i64 %id
  atomicrmw add ptr addrspace(1) %bin, i32 1 monotonic
  store i32 4, ptr addrspace(4) %generic
  ret void
}

;--- ordering.ll
; Each kernel polls after a barrier. It may wait if the flag may be global or local, and needs a
; fence at the barrier if the flag may be global.

declare void @cpudev.barrier(i32)

; No other thread sees local memory.
; CHECK: {{"[0-9,]+"}} "cpudev.kernel"="local" "cpudev.may-wait"
define void @local(ptr addrspace(3) %flag) "cpudev.stage"="kernel" {
  call void @cpudev.barrier(i32 2)
  br label %poll
poll:
  %set = load volatile i1, ptr addrspace(3) %flag
  br i1 %set, label %done, label %poll
done:
  ret void
}

; Nobody writes constant memory.
; CHECK: {{"[0-9,]+"}} "cpudev.kernel"="constant" "cpudev.stage"
define void @constant(ptr addrspace(2) %flag) "cpudev.stage"="kernel" {
  call void @cpudev.barrier(i32 2)
  br label %poll
poll:
  %set = load volatile i1, ptr addrspace(2) %flag
  br i1 %set, label %done, label %poll
done:
  ret void
}

; A generic parameter may be global.
; CHECK: "cpudev.fences-at-barriers" "cpudev.kernel"="parameter" "cpudev.may-wait"
define void @parameter(ptr addrspace(4) %generic) "cpudev.stage"="kernel" {
  call void @cpudev.barrier(i32 2)
  br label %poll
poll:
  %set = load volatile i1, ptr addrspace(4) %generic
  br i1 %set, label %done, label %poll
done:
  ret void
}

; So may a loaded pointer, even one from private memory.
; CHECK: "cpudev.fences-at-barriers" "cpudev.kernel"="loaded" "cpudev.may-wait"
define void @loaded(ptr %from) "cpudev.stage"="kernel" {
  %generic = load ptr addrspace(4), ptr %from
  call void @cpudev.barrier(i32 2)
  br label %poll
poll:
  %set = load volatile i1, ptr addrspace(4) %generic
  br i1 %set, label %done, label %poll
done:
  ret void
}

; So may a phi.
; CHECK: "cpudev.fences-at-barriers" "cpudev.kernel"="phi" "cpudev.may-wait"
define void @phi(ptr addrspace(1) %global, ptr addrspace(3) %local, i1 %which)
    "cpudev.stage"="kernel" {
entry:
  %one = addrspacecast ptr addrspace(1) %global to ptr addrspace(4)
  br i1 %which, label %second, label %join
second:
  %two = addrspacecast ptr addrspace(3) %local to ptr addrspace(4)
  br label %join
join:
  %generic = phi ptr addrspace(4) [ %one, %entry ], [ %two, %second ]
  call void @cpudev.barrier(i32 2)
  br label %poll
poll:
  %set = load volatile i1, ptr addrspace(4) %generic
  br i1 %set, label %done, label %poll
done:
  ret void
}

; A cast of a local pointer is local.
; CHECK: {{"[0-9,]+"}} "cpudev.kernel"="local_cast" "cpudev.may-wait"
define void @local_cast(ptr addrspace(3) %other) "cpudev.stage"="kernel" {
  %generic = addrspacecast ptr addrspace(3) %other to ptr addrspace(4)
  call void @cpudev.barrier(i32 2)
  br label %poll
poll:
  %set = load volatile i1, ptr addrspace(4) %generic
  br i1 %set, label %done, label %poll
done:
  ret void
}

; A cast of a private variable is private.
; CHECK: nounwind "cpudev.kernel"="private_cast" "cpudev.stage"
define void @private_cast() "cpudev.stage"="kernel" {
  %other = alloca i1
  %generic = addrspacecast ptr %other to ptr addrspace(4)
  call void @cpudev.barrier(i32 2)
  br label %poll
poll:
  %set = load volatile i1, ptr addrspace(4) %generic
  br i1 %set, label %done, label %poll
done:
  ret void
}
