; The shapes of parameters, loads, variables and phis.
; RUN: cpudev-opt --passes=make-items,resolve-queries,split-barriers,print-shapes %s 2> %t
; RUN: FileCheck %s < %t

; Only axis 0 runs along the lanes.
; CHECK-LABEL: @ids.
; CHECK: %x = {{.*}}; stride 1{{$}}
; CHECK: %y = {{.*}}; uniform{{$}}
define void @ids(i64 %n) #0 {
  %i = call i64 @cpudev.global.id(i32 0)
  %j = call i64 @cpudev.global.id(i32 1)
  %x = add i64 %i, %n
  %y = add i64 %j, %n
  ret void
}

; A load is uniform only if it is plain, and its address uniform.
; CHECK-LABEL: @loads.
; CHECK: %plain = {{.*}}; uniform; uniform access
; CHECK: %own = {{.*}}; varying; consecutive access
; CHECK: %volatile = {{.*}}; varying; uniform access
; CHECK: %atomic = {{.*}}; varying; uniform access
define void @loads(ptr addrspace(1) %a) #0 {
  %i = call i64 @cpudev.global.id(i32 0)
  %plain = load i32, ptr addrspace(1) %a
  %p = getelementptr i32, ptr addrspace(1) %a, i64 %i
  %own = load i32, ptr addrspace(1) %p
  %volatile = load volatile i32, ptr addrspace(1) %a
  %atomic = load atomic i32, ptr addrspace(1) %a monotonic, align 4
  ret void
}

; Each lane has its own copy of a variable, also behind a generic pointer.
; CHECK-LABEL: @variable.
; CHECK: %any = {{.*}}; stride 4{{$}}
; CHECK: %x = {{.*}}; varying
define void @variable() #0 {
  %array = alloca [3 x i32]
  %any = addrspacecast ptr %array to ptr addrspace(4)
  %x = load i32, ptr addrspace(4) %any
  ret void
}

; After a uniform branch, a phi has the shape that its inputs share.
; CHECK-LABEL: @uniform_join.
; CHECK: %constants = {{.*}}; uniform{{$}}
; CHECK: %alike = {{.*}}; stride 1{{$}}
; CHECK: %unlike = {{.*}}; varying
define void @uniform_join(i64 %n) #0 {
entry:
  %i = call i64 @cpudev.global.id(i32 0)
  %c = trunc i64 %n to i1
  br i1 %c, label %then, label %join
then:
  %next = add i64 %i, 1
  br label %join
join:
  %constants = phi i64 [ 1, %entry ], [ 2, %then ]
  %alike = phi i64 [ %i, %entry ], [ %next, %then ]
  %unlike = phi i64 [ %i, %entry ], [ %n, %then ]
  ret void
}

; After a divergent branch, it varies.
; CHECK-LABEL: @divergent_join.
; CHECK: %constants = {{.*}}; varying
define void @divergent_join() #0 {
entry:
  %i = call i64 @cpudev.global.id(i32 0)
  %c = trunc i64 %i to i1
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %constants = phi i64 [ 1, %entry ], [ 2, %then ]
  ret void
}

; The counter of a divergent loop is uniform within it, and varies after it.
; CHECK-LABEL: @counter.
; CHECK: %k = {{.*}}; uniform{{$}}
; CHECK: %after = {{.*}}; varying
define void @counter() #0 {
entry:
  %i = call i64 @cpudev.global.id(i32 0)
  br label %loop
loop:
  %k = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add i64 %k, 1
  %more = icmp ult i64 %k, %i
  br i1 %more, label %loop, label %exit
exit:
  %after = add i64 %k, 7
  ret void
}

; A value that varies on the back edge varies in the first iteration too.
; CHECK-LABEL: @carried.
; CHECK: %k = {{.*}}; varying
define void @carried(i1 %more) #0 {
entry:
  %i = call i64 @cpudev.global.id(i32 0)
  br label %loop
loop:
  %k = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add i64 %k, %i
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

declare i64 @cpudev.global.id(i32)
attributes #0 = { "cpudev.stage"="kernel" }
