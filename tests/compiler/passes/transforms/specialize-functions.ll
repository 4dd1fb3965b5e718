; RUN: cpudev-opt --passes=specialize-functions %s | FileCheck %s

@tile = internal addrspace(3) global [8 x i32] undef
declare i32 @cpudev.address.space(ptr addrspace(4))

; Each space gets a variant, whose result has that space too. Volatile accesses are no exception.
; CHECK-LABEL: define internal ptr addrspace(1) @next(ptr addrspace(1) %p)
; CHECK-NEXT: store volatile i32 1, ptr addrspace(1) %p
; CHECK-NEXT: %q = getelementptr i32, ptr addrspace(1) %p
; CHECK-NEXT: ret ptr addrspace(1) %q
; CHECK: define internal ptr addrspace(3) @[[LOCAL:next[.0-9]+]](ptr addrspace(3) %p)
; CHECK-NEXT: store volatile i32 3, ptr addrspace(3) %p
; CHECK: define internal ptr addrspace(4) @[[ANY:next[.0-9]+]](ptr addrspace(4) %p)
; CHECK-NEXT: call i32 @cpudev.address.space(ptr addrspace(4) %p)
define internal ptr addrspace(4) @next(ptr addrspace(4) %p) {
  %slot = alloca ptr addrspace(4)
  store ptr addrspace(4) %p, ptr %slot
  %same = load ptr addrspace(4), ptr %slot
  %space = call i32 @cpudev.address.space(ptr addrspace(4) %same)
  store volatile i32 %space, ptr addrspace(4) %same
  %q = getelementptr i32, ptr addrspace(4) %same, i64 1
  ret ptr addrspace(4) %q
}

; A space passes round a loop and through a call, and null agrees with it.
; CHECK-LABEL: @walk(
; CHECK-NOT: addrspace(4)
; CHECK: %last = phi ptr addrspace(1) [ null, %entry ]
; CHECK: call ptr addrspace(1) @next(ptr addrspace(1) %p)
; CHECK: icmp eq ptr addrspace(1) %last, null
; CHECK: call ptr addrspace(3) @[[LOCAL]](ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @tile, i64 4))
; CHECK: call void @llvm.memcpy.p1.p3.i64(
define void @walk(ptr addrspace(1) %a) "cpudev.stage"="kernel" {
entry:
  %start = addrspacecast ptr addrspace(1) %a to ptr addrspace(4)
  br label %loop
loop:
  %p = phi ptr addrspace(4) [ %start, %entry ], [ %q, %loop ]
  %last = phi ptr addrspace(4) [ null, %entry ], [ %p, %loop ]
  %q = call ptr addrspace(4) @next(ptr addrspace(4) %p)
  %is_first = icmp eq ptr addrspace(4) %last, null
  br i1 %is_first, label %loop, label %end
end:
  %r = call ptr addrspace(4) @next(ptr addrspace(4) getelementptr (i8, ptr addrspace(4) addrspacecast (ptr addrspace(3) @tile to ptr addrspace(4)), i64 4))
  call void @llvm.memcpy.p4.p4.i64(ptr addrspace(4) %q, ptr addrspace(4) %r, i64 8, i1 false)
  ret void
}

; A choice between two spaces stays generic, and so does a pointer from memory or in memory.
; CHECK-LABEL: @unknown(
; CHECK: call ptr addrspace(4) @[[ANY]](ptr addrspace(4) %either)
; CHECK: call ptr addrspace(4) @[[ANY]](ptr addrspace(4) %loaded)
; CHECK: store ptr addrspace(4) %one, ptr addrspace(1) %a
define void @unknown(ptr addrspace(1) %a, ptr addrspace(3) %b, i1 %c) "cpudev.stage"="kernel" {
  %one = addrspacecast ptr addrspace(1) %a to ptr addrspace(4)
  %other = addrspacecast ptr addrspace(3) %b to ptr addrspace(4)
  %either = select i1 %c, ptr addrspace(4) %one, ptr addrspace(4) %other
  call ptr addrspace(4) @next(ptr addrspace(4) %either)
  %loaded = load ptr addrspace(4), ptr addrspace(4) %one
  call ptr addrspace(4) @next(ptr addrspace(4) %loaded)
  store ptr addrspace(4) %one, ptr addrspace(4) %one
  ret void
}
