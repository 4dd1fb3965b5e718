; RUN: split-file %s %t
; RUN: cpudev-opt --passes=read-signatures %t/kernels.ll | FileCheck %s
; RUN: cpudev-opt --passes=read-signatures %t/image.ll | FileCheck %s --check-prefix=IMAGE
; RUN: not cpudev-opt --passes=read-signatures %t/event.ll 2>&1 | FileCheck %s --check-prefix=EVENT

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
; Only the metadata tells an image or a sampler from a pointer.
; IMAGE: "cpudev.image-parameters"="1" "cpudev.sampler-parameters"="2"
define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %picture, ptr addrspace(2) %how)
    !kernel_arg_name !{!"out", !"picture", !"how"} !kernel_arg_type !0 !kernel_arg_base_type !0
    !kernel_arg_type_qual !{!"", !"", !""} !kernel_arg_access_qual !{!"none", !"read_only", !"none"} {
  ret void
}
!0 = !{!"int*", !"image2d_t", !"sampler_t"}

;--- event.ll
; EVENT: the kernel 'k' takes the event_t 'done', which no launch can give
define spir_kernel void @k(target("spirv.Event") %done) !kernel_arg_name !{!"done"}
    !kernel_arg_type !{!"event_t"} !kernel_arg_base_type !{!"event_t"}
    !kernel_arg_type_qual !{!""} {
  ret void
}
