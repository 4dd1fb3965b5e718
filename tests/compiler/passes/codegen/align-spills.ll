; RUN: cpudev-opt --passes=align-spills %s | FileCheck %s

; AVX2 has 16 registers.
; CHECK: define void @fits(ptr %p) {
define void @fits(ptr %p) {
  %x = load <64 x float>, ptr %p
  %y = fadd <64 x float> %x, %x
  store <64 x float> %y, ptr %p
  ret void
}

; CHECK: define void @may_spill(ptr %p) #[[FRAME:[0-9]+]] {
; CHECK: attributes #[[FRAME]] = { "frame-pointer"="all" }
define void @may_spill(ptr %p) {
  %x = load <128 x float>, ptr %p
  %y = fadd <128 x float> %x, %x
  store <128 x float> %y, ptr %p
  ret void
}
