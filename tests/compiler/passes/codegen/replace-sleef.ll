; RUN: cpudev-opt --passes=replace-sleef --table-symbol=kernels %s | FileCheck %s
; RUN: cpudev-opt --passes=replace-sleef %s | FileCheck %s --check-prefix=LIBRARY

; CHECK-LABEL: define internal float @Sleef_tanf1_u10purecfma(
; CHECK-NEXT:  call float @tanf(
; LIBRARY: declare float @Sleef_tanf1_u10purecfma(
declare float @Sleef_tanf1_u10purecfma(float)

; CHECK-LABEL:   define internal <2 x double> @Sleef_lgammad2_u10sse2(
; CHECK-COUNT-2: call double @lgamma_r(double %{{.+}}, ptr
; CHECK-NOT:     call
; CHECK:         ret <2 x double>
declare <2 x double> @Sleef_lgammad2_u10sse2(<2 x double>)
