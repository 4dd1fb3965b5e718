; RUN: cpudev-opt --passes=make-items,resolve-queries,scalarize-vectors %s | FileCheck %s
; RUN: cpudev-opt --passes=make-items,resolve-queries,scalarize-vectors --options='--width 1' %s \
; RUN:   | FileCheck %s --check-prefix=SCALAR

declare i64 @cpudev.global.id(i32)

; Elements that move in and out of a vector are cheaper as scalars, unless the code stays scalar.
; CHECK-LABEL: @elements.item(
; CHECK-NOT: <2 x float>
; CHECK: fmul float
; SCALAR: fmul <2 x float>
; SCALAR-LABEL: @uniform.item(
define void @elements(ptr addrspace(1) %out) "cpudev.stage"="kernel" {
  %id = call i64 @cpudev.global.id(i32 0)
  %x = uitofp i64 %id to float
  %pair = insertelement <2 x float> zeroinitializer, float %x, i32 0
  %squares = fmul <2 x float> %pair, %pair
  %square = extractelement <2 x float> %squares, i32 0
  store float %square, ptr addrspace(1) %out
  ret void
}

; A uniform vector needs no shuffles across lanes.
; CHECK-LABEL: @uniform.item(
; CHECK: fmul <2 x float>
define void @uniform(ptr addrspace(1) %out, i64 %n) "cpudev.stage"="kernel" {
  %x = uitofp i64 %n to float
  %pair = insertelement <2 x float> zeroinitializer, float %x, i32 0
  %squares = fmul <2 x float> %pair, %pair
  %square = extractelement <2 x float> %squares, i32 0
  store float %square, ptr addrspace(1) %out
  ret void
}

; A vector that is loaded and stored whole is cheaper whole.
; CHECK-LABEL: @whole.item(
; CHECK: fmul <2 x float>
define void @whole(ptr addrspace(1) %pairs) "cpudev.stage"="kernel" {
  %id = call i64 @cpudev.global.id(i32 0)
  %own = getelementptr <2 x float>, ptr addrspace(1) %pairs, i64 %id
  %loaded = load <2 x float>, ptr addrspace(1) %own
  %pair = insertelement <2 x float> %loaded, float 1.0, i32 0
  %squares = fmul <2 x float> %pair, %pair
  store <2 x float> %squares, ptr addrspace(1) %own
  ret void
}

; Where vectors are split, so are the accesses to a private array of them.
; CHECK-LABEL: @array.item(
; CHECK-COUNT-2: store float
; CHECK-COUNT-2: load float
define void @array(ptr addrspace(1) %out, i64 %n) "cpudev.stage"="kernel" {
  %array = alloca [64 x <2 x float>]
  %id = call i64 @cpudev.global.id(i32 0)
  %x = uitofp i64 %id to float
  %pair = insertelement <2 x float> zeroinitializer, float %x, i32 1
  store <2 x float> %pair, ptr %array
  %place = getelementptr <2 x float>, ptr %array, i64 %n
  %loaded = load <2 x float>, ptr %place
  %first = extractelement <2 x float> %loaded, i32 0
  %second = extractelement <2 x float> %loaded, i32 1
  %other = insertelement <2 x float> zeroinitializer, float %first, i32 0
  %squares = fmul <2 x float> %other, %other
  %square = extractelement <2 x float> %squares, i32 0
  %sum = fadd float %square, %second
  store float %sum, ptr addrspace(1) %out
  ret void
}

; Not at an index that varies, where each element would be a gather.
; CHECK-LABEL: @varying_index.item(
; CHECK: load <2 x float>
; CHECK: fmul float
define void @varying_index(ptr addrspace(1) %out, i64 %n) "cpudev.stage"="kernel" {
  %array = alloca [64 x <2 x float>]
  %id = call i64 @cpudev.global.id(i32 0)
  %x = uitofp i64 %id to float
  %pair = insertelement <2 x float> zeroinitializer, float %x, i32 1
  store <2 x float> %pair, ptr %array
  %place = getelementptr <2 x float>, ptr %array, i64 %id
  %loaded = load <2 x float>, ptr %place
  %first = extractelement <2 x float> %loaded, i32 0
  %second = extractelement <2 x float> %loaded, i32 1
  %other = insertelement <2 x float> zeroinitializer, float %first, i32 0
  %squares = fmul <2 x float> %other, %other
  %square = extractelement <2 x float> %squares, i32 0
  %sum = fadd float %square, %second
  store float %sum, ptr addrspace(1) %out
  ret void
}

; Nor if the array's address is stored.
; CHECK-LABEL: @escapes.item(
; CHECK: load <2 x float>
; CHECK: fmul float
define void @escapes(ptr addrspace(1) %out, i64 %n) "cpudev.stage"="kernel" {
  %array = alloca [64 x <2 x float>]
  %id = call i64 @cpudev.global.id(i32 0)
  %x = uitofp i64 %id to float
  %pair = insertelement <2 x float> zeroinitializer, float %x, i32 1
  store <2 x float> %pair, ptr %array
  store ptr %array, ptr addrspace(1) %out
  %place = getelementptr <2 x float>, ptr %array, i64 %n
  %loaded = load <2 x float>, ptr %place
  %first = extractelement <2 x float> %loaded, i32 0
  %second = extractelement <2 x float> %loaded, i32 1
  %other = insertelement <2 x float> zeroinitializer, float %first, i32 0
  %squares = fmul <2 x float> %other, %other
  %square = extractelement <2 x float> %squares, i32 0
  %sum = fadd float %square, %second
  store float %sum, ptr addrspace(1) %out
  ret void
}

; Nor if it has elements of another size.
; CHECK-LABEL: @two_sizes.item(
; CHECK: load <2 x float>
; CHECK: fmul float
define void @two_sizes(ptr addrspace(1) %out, i64 %n) "cpudev.stage"="kernel" {
  %array = alloca [64 x <2 x float>]
  %id = call i64 @cpudev.global.id(i32 0)
  %x = uitofp i64 %id to float
  %pair = insertelement <2 x float> zeroinitializer, float %x, i32 1
  store <2 x float> %pair, ptr %array
  store i8 0, ptr %array
  %place = getelementptr <2 x float>, ptr %array, i64 %n
  %loaded = load <2 x float>, ptr %place
  %first = extractelement <2 x float> %loaded, i32 0
  %second = extractelement <2 x float> %loaded, i32 1
  %other = insertelement <2 x float> zeroinitializer, float %first, i32 0
  %squares = fmul <2 x float> %other, %other
  %square = extractelement <2 x float> %squares, i32 0
  %sum = fadd float %square, %second
  store float %sum, ptr addrspace(1) %out
  ret void
}

; Nor if an access is volatile.
; CHECK-LABEL: @volatile.item(
; CHECK: load <2 x float>
; CHECK: fmul float
define void @volatile(ptr addrspace(1) %out, i64 %n) "cpudev.stage"="kernel" {
  %array = alloca [64 x <2 x float>]
  %id = call i64 @cpudev.global.id(i32 0)
  %x = uitofp i64 %id to float
  %pair = insertelement <2 x float> zeroinitializer, float %x, i32 1
  store <2 x float> %pair, ptr %array
  store volatile float 0.0, ptr %array
  %place = getelementptr <2 x float>, ptr %array, i64 %n
  %loaded = load <2 x float>, ptr %place
  %first = extractelement <2 x float> %loaded, i32 0
  %second = extractelement <2 x float> %loaded, i32 1
  %other = insertelement <2 x float> zeroinitializer, float %first, i32 0
  %squares = fmul <2 x float> %other, %other
  %square = extractelement <2 x float> %squares, i32 0
  %sum = fadd float %square, %second
  store float %sum, ptr addrspace(1) %out
  ret void
}
