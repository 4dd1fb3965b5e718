; RUN: cpudev-opt --passes=retarget %s | FileCheck %s --implicit-check-not=spir_ \
; RUN:   --implicit-check-not=kernel_arg --implicit-check-not=opencl.

; CHECK: target triple = "x86_64-
target triple = "spir64"

; The conventions and Clang's metadata go. Address spaces, facts and the line tables stay.
; CHECK: define void @k(ptr addrspace(1) %out) #[[FACTS:[0-9]+]] !dbg
; CHECK-NEXT: call void @helper(), !dbg
; CHECK: declare void @helper()
; CHECK: #[[FACTS]] = { "cpudev.stage"="kernel" }
define spir_kernel void @k(ptr addrspace(1) %out) "cpudev.stage"="kernel"
    "uniform-work-group-size"="true" !kernel_arg_name !{!"out"} !dbg !2 {
  call spir_func void @helper(), !dbg !DILocation(line: 2, scope: !2)
  ret void
}

declare spir_func void @helper()

!opencl.ocl.version = !{!4}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!3}
!0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "k.cl", directory: "")
!2 = distinct !DISubprogram(name: "k", file: !1, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !0)
!3 = !{i32 2, !"Debug Info Version", i32 3}
!4 = !{i32 1, i32 2}
