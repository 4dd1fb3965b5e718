; RUN: cpudev-opt --passes=lower-dot-products %s | FileCheck %s --check-prefixes=CHECK,AVX2
; RUN: cpudev-opt --passes=lower-dot-products --target=x86-64-v4+avx512_vnni %s \
; RUN:   | FileCheck %s --check-prefixes=CHECK,VNNI
; RUN: cpudev-opt --passes=lower-dot-products --target=aarch64+asimddp %s \
; RUN:   | FileCheck %s --check-prefixes=CHECK,ARM

declare <16 x i32> @cpudev.dot.ss.16(<16 x i32>, <16 x i32>)
declare i32 @cpudev.dot.su(i32, i32)

; A vector is split into registers. VNNI reads its first operand as unsigned.
; CHECK-LABEL: @signed(
; AVX2-COUNT-4: @llvm.x86.avx2.pmadd.wd(
; VNNI: @llvm.x86.avx512.vpdpbusd.512(
; VNNI: xor <16 x i32>
; VNNI: @llvm.x86.avx512.vpdpbusd.512(
; VNNI: sub <16 x i32>
; ARM-COUNT-4: @llvm.aarch64.neon.sdot
; CHECK-NOT: call
define <16 x i32> @signed(<16 x i32> %a, <16 x i32> %b) {
  %product = call <16 x i32> @cpudev.dot.ss.16(<16 x i32> %a, <16 x i32> %b)
  ret <16 x i32> %product
}

; CHECK-LABEL: @mixed(
; AVX2-COUNT-2: @llvm.x86.sse2.pmadd.wd(
; VNNI: @llvm.x86.avx512.vpdpbusd.128(
; ARM-COUNT-2: @llvm.aarch64.neon.sdot
; CHECK-NOT: call
; CHECK: extractelement
define i32 @mixed(i32 %a, i32 %b) {
  %product = call i32 @cpudev.dot.su(i32 %a, i32 %b)
  ret i32 %product
}
