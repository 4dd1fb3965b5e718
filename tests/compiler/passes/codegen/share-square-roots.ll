; RUN: cpudev-opt --passes=share-square-roots --target=x86-64-v4 %s | FileCheck %s
; The estimate needs AVX-512.
; RUN: cpudev-opt --passes=share-square-roots --target=x86-64-v3 %s | not grep rsqrt14

; Of four registers, three go to the FMA units. Zero and infinity are taken from the scaled
; argument, in which a launch that flushes subnormals has made them zero.
; CHECK-LABEL: @four_registers(
; CHECK: [[TINY:%.+]] = fcmp olt <16 x float> [[X:%[0-9]+]],
; CHECK: [[SQUARE:%.+]] = select <16 x i1> [[TINY]], <16 x float> %{{.+}}, <16 x float> [[X]]
; CHECK: call <16 x float> @cpudev.x86.rsqrt14.ps.16(<16 x float> [[SQUARE]])
; CHECK: [[OWN_ROOT:%.+]] = or <16 x i1>
; CHECK: select <16 x i1> [[OWN_ROOT]], <16 x float> [[SQUARE]],
; CHECK-COUNT-2: @cpudev.x86.rsqrt14.ps.16
; CHECK: call <16 x float> @llvm.sqrt
define <64 x float> @four_registers(<64 x float> %x) {
  %root = call <64 x float> @llvm.sqrt(<64 x float> %x)
  ret <64 x float> %root
}

; A single register would wait for the longer chain of steps.
; CHECK-LABEL: @one_register(
; CHECK-NEXT: %root = call <16 x float> @llvm.sqrt
define <16 x float> @one_register(<16 x float> %x) {
  %root = call <16 x float> @llvm.sqrt(<16 x float> %x)
  ret <16 x float> %root
}

; The steps are too few for doubles.
; CHECK-LABEL: @doubles(
; CHECK-NEXT: %root = call <64 x double> @llvm.sqrt
define <64 x double> @doubles(<64 x double> %x) {
  %root = call <64 x double> @llvm.sqrt(<64 x double> %x)
  ret <64 x double> %root
}

; AMD's divider keeps up.
; CHECK-LABEL: @zen(
; CHECK-NEXT: %root = call <64 x float> @llvm.sqrt
define <64 x float> @zen(<64 x float> %x) "tune-cpu"="znver4" {
  %root = call <64 x float> @llvm.sqrt(<64 x float> %x)
  ret <64 x float> %root
}
