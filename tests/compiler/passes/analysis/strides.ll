; The rule for each operation, in vectors of eight lanes.
; RUN: cpudev-opt --passes=make-items,resolve-queries,split-barriers,print-shapes %s 2> %t
; RUN: FileCheck %s < %t

; These carry a stride exactly, by wrapping arithmetic.
; CHECK-LABEL: @exact.
; CHECK: %sum = {{.*}}; stride 1{{$}}
; CHECK: %back = {{.*}}; stride -1{{$}}
; CHECK: %triple = {{.*}}; stride 3{{$}}
; CHECK: %even = {{.*}}; stride 2{{$}}
; CHECK: %odd = {{.*}}; stride 2{{$}}
; CHECK: %cancelled = {{.*}}; uniform{{$}}
; CHECK: %low = {{.*}}; stride 3{{$}}
; CHECK: %p = {{.*}}; stride 12{{$}}
define void @exact(ptr addrspace(1) %a, i64 %n) #0 {
  %i = call i64 @cpudev.global.id(i32 0)
  %sum = add i64 %i, %n
  %back = sub i64 %n, %i
  %triple = mul i64 %i, 3
  %even = shl i64 %i, 1
  %odd = or disjoint i64 %even, 1
  %cancelled = add i64 %sum, %back
  %low = trunc i64 %triple to i32
  %p = getelementptr float, ptr addrspace(1) %a, i64 %triple
  ret void
}

; These have no stride that is known, or their lanes could pass each other in so few bits.
; CHECK-LABEL: @varying.
; CHECK: %scaled = {{.*}}; varying
; CHECK: %half = {{.*}}; varying
; CHECK: %short_period = {{.*}}; varying
; CHECK: %divisor = {{.*}}; varying
; CHECK: %byte = {{.*}}; varying
define void @varying(i64 %n) #0 {
  %i = call i64 @cpudev.global.id(i32 0)
  %scaled = mul i64 %i, %n
  %half = lshr i64 %i, 1
  %short_period = urem i64 %i, 7
  %divisor = udiv i64 %n, %i
  %far = mul i64 %i, 40
  %byte = trunc i64 %far to i8
  ret void
}

; These hold for most vectors. What follows from one is conditional too.
; CHECK-LABEL: @checked.
; CHECK: %row = {{.*}}; uniform, if same-result
; CHECK: %column = {{.*}}; stride 1, if same-distance
; CHECK: %clamped = {{.*}}; stride 1, if unclamped
; CHECK: %inside = {{.*}}; uniform, if same-result
; CHECK: %equal = {{.*}}; uniform, if misses
; CHECK: %wrapped = {{.*}}; stride 1, if bits-set
; CHECK: %tile = {{.*}}; uniform, if bits-clear
; CHECK: %mirrored = {{.*}}; stride 1, if selected
; CHECK: %next = {{.*}}; stride 1, if operands hold
define void @checked(i64 %n) #0 {
  %i = call i64 @cpudev.global.id(i32 0)
  %row = udiv i64 %i, %n
  %column = urem i64 %i, %n
  %clamped = call i64 @llvm.umin.i64(i64 %i, i64 %n)
  %inside = icmp ult i64 %i, %n
  %equal = icmp eq i64 %i, %n
  %wrapped = and i64 %i, 255
  %tile = and i64 %i, -16
  %back = sub i64 %n, %i
  %mirrored = select i1 %inside, i64 %i, i64 %back
  %next = add i64 %column, 1
  ret void
}

; The lanes of an id do not wrap. Those of a sum may, whatever its flags say. The shift has no flag,
; which keeps widen-indices from rewriting the sum.
; CHECK-LABEL: @extended.
; CHECK: %of_id = {{.*}}; stride 1{{$}}
; CHECK: %of_sum = {{.*}}; stride 2, if in-range
define void @extended(ptr addrspace(1) %a, i32 %n) #0 {
  %id = call i64 @cpudev.global.id(i32 0)
  %i = trunc i64 %id to i32
  %of_id = sext i32 %i to i64
  %twice = shl i32 %i, 1
  %sum = add nsw i32 %twice, %n
  %of_sum = sext i32 %sum to i64
  %p = getelementptr float, ptr addrspace(1) %a, i64 %of_sum
  %q = getelementptr float, ptr addrspace(1) %a, i64 %of_id
  ret void
}

; An index within a local array cannot wrap. One into a buffer can, and so can one that is not
; `inbounds`, or whose pointer is generic.
; CHECK-LABEL: @small_array.
; CHECK: %in_local = {{.*}}; stride 1{{$}}
; CHECK: %in_buffer = {{.*}}; stride 1, if in-range
; CHECK: %unbounded = {{.*}}; stride 1, if in-range
; CHECK: %in_any = {{.*}}; stride 1, if in-range
define void @small_array(ptr addrspace(3) %local, ptr addrspace(1) %buffer, ptr addrspace(4) %any, i32 %n) #0 {
  %id = call i64 @cpudev.global.id(i32 0)
  %i = trunc i64 %id to i32
  %sum = add i32 %i, %n
  %in_local = sext i32 %sum to i64
  %p = getelementptr inbounds float, ptr addrspace(3) %local, i64 %in_local
  %in_buffer = sext i32 %sum to i64
  %q = getelementptr inbounds float, ptr addrspace(1) %buffer, i64 %in_buffer
  %unbounded = sext i32 %sum to i64
  %r = getelementptr float, ptr addrspace(3) %local, i64 %unbounded
  %in_any = sext i32 %sum to i64
  %s = getelementptr inbounds float, ptr addrspace(4) %any, i64 %in_any
  ret void
}

declare i64 @cpudev.global.id(i32)
attributes #0 = { "cpudev.stage"="kernel" }
