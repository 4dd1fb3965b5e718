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
