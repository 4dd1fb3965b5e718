; RUN: cpudev-opt --passes=lower-permutations %s | FileCheck %s
; RUN: cpudev-opt --passes=lower-permutations --target=aarch64 %s | FileCheck %s --check-prefix=NEON
; SSE2 has no shuffle by a vector of indices.
; RUN: cpudev-opt --passes=lower-permutations --target=x86-64 %s | not grep call

declare <8 x float> @cpudev.permute.4.1.v8float(<8 x i32>, <8 x float>)
declare <8 x i32> @cpudev.permute.8.2.v8i32(<8 x i32>, <8 x i32>, <8 x i32>)
declare <4 x i16> @cpudev.permute.2.1.v4i16(<4 x i16>, <4 x i16>)

; One instruction serves the segments that fill a register.
; CHECK-LABEL: @segments(
; CHECK: freeze <8 x i32> %indices
; CHECK: and <8 x i32> %{{.+}}, <i32 3,
; CHECK: call <8 x float> @llvm.x86.avx.vpermilvar.ps.256
; CHECK-NOT: call
; NEON-LABEL: @segments(
; NEON-COUNT-2: call <16 x i8> @llvm.aarch64.neon.tbl1
define <8 x float> @segments(<8 x i32> %indices, <8 x float> %a) {
  %r = call <8 x float> @cpudev.permute.4.1.v8float(<8 x i32> %indices, <8 x float> %a)
  ret <8 x float> %r
}

; The next bit of an index selects between two sources.
; CHECK-LABEL: @two_sources(
; CHECK: [[LOW:%.+]] = call <8 x i32> @llvm.x86.avx2.permd
; CHECK: [[HIGH:%.+]] = call <8 x i32> @llvm.x86.avx2.permd
; CHECK: and <8 x i32> %{{.+}}, <i32 8,
; CHECK: select <8 x i1> %{{.+}}, <8 x i32> [[LOW]], <8 x i32> [[HIGH]]
define <8 x i32> @two_sources(<8 x i32> %indices, <8 x i32> %a, <8 x i32> %b) {
  %r = call <8 x i32> @cpudev.permute.8.2.v8i32(<8 x i32> %indices, <8 x i32> %a, <8 x i32> %b)
  ret <8 x i32> %r
}

; Elements move as bytes, and each byte's index gets the offset of its segment.
; CHECK-LABEL: @as_bytes(
; CHECK: or <16 x i8> %{{.+}}, <i8 0, i8 1, i8 0, i8 1, i8 4, i8 5, i8 4, i8 5,
; CHECK: call <16 x i8> @llvm.x86.ssse3.pshuf.b.128
define <4 x i16> @as_bytes(<4 x i16> %indices, <4 x i16> %a) {
  %r = call <4 x i16> @cpudev.permute.2.1.v4i16(<4 x i16> %indices, <4 x i16> %a)
  ret <4 x i16> %r
}
