; RUN: cpudev-opt --passes=retype-images %s | FileCheck %s

%holder = type { i32, [2 x target("spirv.Sampler")] }

; Parameters, variables and members become pointers.
; CHECK-LABEL: define spir_func ptr addrspace(2) @helper(ptr addrspace(1) %picture, ptr addrspace(2) %how)
; CHECK: alloca { i32, [2 x ptr addrspace(2)] }
; CHECK: store ptr addrspace(2) %how
; CHECK: load ptr addrspace(2)
define spir_func target("spirv.Sampler") @helper(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %picture,
                                                 target("spirv.Sampler") %how) {
  %holder = alloca %holder
  %place = getelementptr %holder, ptr %holder, i32 0, i32 1, i32 1
  store target("spirv.Sampler") %how, ptr %place
  %again = load target("spirv.Sampler"), ptr %place
  ret target("spirv.Sampler") %again
}

; A constant sampler becomes its bits. An event stays.
; CHECK-LABEL: define spir_kernel void @k()
; CHECK: alloca target("spirv.Event")
; CHECK: @helper(ptr addrspace(1) poison, ptr addrspace(2) inttoptr (i64 20 to ptr addrspace(2)))
; CHECK-NOT: __translate_sampler_initializer
define spir_kernel void @k() {
  %event = alloca target("spirv.Event")
  %how = call target("spirv.Sampler") @__translate_sampler_initializer(i32 20)
  call spir_func target("spirv.Sampler") @helper(
      target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) poison, target("spirv.Sampler") %how)
  ret void
}

declare target("spirv.Sampler") @__translate_sampler_initializer(i32)
