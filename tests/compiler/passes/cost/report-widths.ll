; RUN: cpudev-opt --passes=report-widths %s 2> %t
; RUN: FileCheck %s --match-full-lines --implicit-check-not=kernel < %t

; A kernel is as wide as its widest region.
; CHECK: kernel 'wide': vectorized, 32 work-items wide
define void @wide.0() "cpudev.stage"="region" "cpudev.kernel"="wide"
    "cpudev.masked-lanes"="8" {
  ret void
}
define void @wide.1() "cpudev.stage"="region" "cpudev.kernel"="wide" "cpudev.region"="1"
    "cpudev.wide-lanes"="32" {
  ret void
}

; A kernel that has another symbol goes by its name in the source.
; CHECK: kernel 'memset': vectorized, 8 work-items wide
define void @memset.cl.0() "cpudev.stage"="region" "cpudev.kernel"="memset.cl"
    "cpudev.name-in-source"="memset" "cpudev.masked-lanes"="8" {
  ret void
}

; One scalar region is enough to give its reason.
; CHECK: kernel 'mixed': scalar, because it is too long
define void @mixed.0() "cpudev.stage"="region" "cpudev.kernel"="mixed"
    "cpudev.obstacle"="it is too long" {
  ret void
}
define void @mixed.1() "cpudev.stage"="region" "cpudev.kernel"="mixed" "cpudev.region"="1"
    "cpudev.wide-lanes"="32" {
  ret void
}

; A kernel with two vector axes gets one line, for the copy with swapped axes.
; CHECK: kernel 'swapped': vectorized, 16 work-items wide on axis 1
define void @swapped.0() "cpudev.stage"="region" "cpudev.kernel"="swapped"
    "cpudev.wide-lanes"="8" {
  ret void
}
define void @swapped.transposed.0() "cpudev.stage"="region" "cpudev.kernel"="swapped"
    "cpudev.wide-lanes"="16" "cpudev.vector-axis"="1" {
  ret void
}

; CHECK: kernel 'loop': vectorized, along each work-item's own loop
define void @loop.0() "cpudev.stage"="region" "cpudev.kernel"="loop"
    "cpudev.along-own-loop" {
  ret void
}

; CHECK: kernel 'single': scalar, because one work-item of each row does all the work
define void @single.0() "cpudev.stage"="region" "cpudev.kernel"="single" {
  ret void
}
