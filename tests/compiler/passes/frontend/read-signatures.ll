; RUN: split-file %s %t
; RUN: cpudev-opt --passes=read-signatures %t/kernels.ll | FileCheck %s
; RUN: not cpudev-opt --passes=read-signatures %t/image.ll 2>&1 | FileCheck %s --check-prefix=IMAGE

;--- kernels.ll
; A kernel gets its stage, and the group size that it requires. A helper gets neither.
; CHECK: define spir_kernel void @sized() #[[SIZED:[0-9]+]]
; CHECK: define spir_kernel void @hinted() #[[HINTED:[0-9]+]]
; CHECK: define spir_func void @helper() {
; CHECK: #[[SIZED]] = { "cpudev.group-size"="8,2,1" "cpudev.stage"="kernel" }
; CHECK: #[[HINTED]] = { "cpudev.stage"="kernel" }
define spir_kernel void @sized() !reqd_work_group_size !{i32 8, i32 2, i32 1} {
  ret void
}
define spir_kernel void @hinted() !work_group_size_hint !{i32 8, i32 2, i32 1} {
  ret void
}
define spir_func void @helper() {
  ret void
}

;--- image.ll
; IMAGE: the kernel 'k' takes the image2d_t 'picture', but images are not supported
define spir_kernel void @k(target("spirv.Image") %picture) !kernel_arg_name !{!"picture"}
    !kernel_arg_type !{!"image2d_t"} !kernel_arg_base_type !{!"image2d_t"}
    !kernel_arg_type_qual !{!""} {
  ret void
}
