; RUN: cpudev-opt --passes=make-items,resolve-queries,split-barriers,interleave-arrays %s | FileCheck %s

; Offsets are multiplied by the eight lanes, and the copies start one element apart.
; CHECK-LABEL: @indexed.
; CHECK: %array = alloca {{.*}} !cpudev.stride ![[STRIDE:[0-9]+]]
; CHECK: %[[OFFSET:.+]] = mul {{.*}}i64 %n, 4
; CHECK: %[[SCALED:.+]] = mul i64 %[[OFFSET]], 8
; CHECK: getelementptr inbounds i8, ptr %array, i64 %[[SCALED]]
define void @indexed(i64 %n) #0 {
  %array = alloca [4 x i32]
  %p = getelementptr inbounds i32, ptr %array, i64 %n
  store i32 1, ptr %p
  ret void
}

; A fill becomes a loop over the elements.
; CHECK-LABEL: @filled.
; CHECK: !cpudev.stride
; CHECK-NOT: memset
; CHECK: store i32 0
define void @filled(i64 %n) #0 {
  %array = alloca [4 x i32]
  %p = getelementptr inbounds i32, ptr %array, i64 %n
  store i32 1, ptr %p
  call void @llvm.memset.p0.i64(ptr %array, i8 0, i64 16, i1 false)
  ret void
}

; Each of these may touch part of an element, or parts of two. It is interleaved in smaller
; units, if any will do.
; CHECK-LABEL: @partly_filled.
; CHECK: %array = alloca {{.*}} !cpudev.stride ![[HALF:[0-9]+]]
define void @partly_filled(i64 %n) #0 {
  %array = alloca [4 x i32]
  %p = getelementptr inbounds i32, ptr %array, i64 %n
  store i32 1, ptr %p
  call void @llvm.memset.p0.i64(ptr %array, i8 0, i64 6, i1 false)
  ret void
}

; CHECK-LABEL: @unknown_length.
; CHECK: %array = alloca [4 x i32], align 4{{$}}
; CHECK-NEXT: %p = getelementptr inbounds i32
define void @unknown_length(i64 %n) #0 {
  %array = alloca [4 x i32]
  %p = getelementptr inbounds i32, ptr %array, i64 %n
  store i32 1, ptr %p
  call void @llvm.memset.p0.i64(ptr %array, i8 0, i64 %n, i1 false)
  ret void
}

; CHECK-LABEL: @two_sizes.
; CHECK: %array = alloca {{.*}} !cpudev.stride ![[STRIDE]]{{$}}
define void @two_sizes(i64 %n) #0 {
  %array = alloca [4 x i32]
  %p = getelementptr inbounds i32, ptr %array, i64 %n
  store i32 1, ptr %p
  %x = load i64, ptr %array
  ret void
}

; CHECK-LABEL: @odd_offset.
; CHECK: %array = alloca {{.*}} !cpudev.stride ![[HALF]]{{$}}
define void @odd_offset(i64 %n) #0 {
  %array = alloca [4 x i32]
  %p = getelementptr inbounds i32, ptr %array, i64 %n
  store i32 1, ptr %p
  %q = getelementptr i8, ptr %array, i64 2
  %x = load i32, ptr %q
  ret void
}

; Here the address goes where its offsets cannot be followed.
; CHECK-LABEL: @stored.
; CHECK: %array = alloca [4 x i32], align 4{{$}}
; CHECK-NEXT: %p = getelementptr inbounds i32
define void @stored(i64 %n, ptr addrspace(3) %table) #0 {
  %array = alloca [4 x i32]
  %p = getelementptr inbounds i32, ptr %array, i64 %n
  store i32 1, ptr %p
  store ptr %array, ptr addrspace(3) %table
  ret void
}

; A whole vector would become four accesses.
; CHECK-LABEL: @wide_access.
; CHECK: %array = alloca [4 x i32], align 4{{$}}
; CHECK-NEXT: %p = getelementptr inbounds i32
define void @wide_access(i64 %n) #0 {
  %array = alloca [4 x i32]
  %p = getelementptr inbounds i32, ptr %array, i64 %n
  store i32 1, ptr %p
  %x = load <4 x i32>, ptr %array
  ret void
}

; CHECK-LABEL: @generic.
; CHECK: %array = alloca {{.*}} !cpudev.stride ![[STRIDE]]{{$}}
define void @generic(i64 %n) #0 {
  %array = alloca [4 x i32]
  %p = getelementptr inbounds i32, ptr %array, i64 %n
  store i32 1, ptr %p
  %any = addrspacecast ptr %array to ptr addrspace(4)
  %x = load i32, ptr addrspace(4) %any
  ret void
}

; CHECK: ![[STRIDE]] = !{i64 4}
; CHECK: ![[HALF]] = !{i64 2}

attributes #0 = { "cpudev.stage"="kernel" }
