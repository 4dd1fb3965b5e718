// The front end leaves nothing of Clang's or of SPIR's, and the built-ins bring nothing back.
// DEFINE: %{dump} = cpudev-cc --target x86-64-v3 --emit-llvm -cl-std=CL3.0 %s -o %t.ll
// DEFINE: %{nothing-of-clang} = --implicit-check-not=kernel_arg_ --implicit-check-not=_Z \
// DEFINE:   --implicit-check-not=work_group_size --implicit-check-not=vec_type_hint \
// DEFINE:   --implicit-check-not=opencl. --implicit-check-not=element_sizes \
// DEFINE:   --implicit-check-not=spir_ --implicit-check-not=spir64
// RUN: %{dump} --print-after=retarget 2>&1 | FileCheck %s %{nothing-of-clang}
// RUN: %{dump} --print-after=link-builtins 2>&1 \
// RUN:   | FileCheck %s --check-prefix=LINKED %{nothing-of-clang}

// Clang's own module has all of those.
// RUN: %{dump} --print-before=close-program 2>&1 | FileCheck %s --check-prefix=CLANG
// CLANG: target triple = "spir64"
// CLANG: spir_kernel void @k({{.*}} !kernel_arg_name {{.*}} !vec_type_hint {{.*}} !work_group_size_hint {{.*}} !reqd_work_group_size {{.*}} !cpudev.element_sizes
// CLANG: call spir_func i64 @_Z13get_global_idj(
// CLANG: !opencl.ocl.version

__attribute__((overloadable)) float4 twice(float4 x) { return x + x; }

// CHECK: define {{.*}}void @k({{.*}}) #[[KERNEL:[0-9]+]] {
// CHECK: call i64 @cpudev.global.id(i32 0)
// CHECK: call <4 x float> @"cl.twice(float4)"(
// CHECK: call <4 x float> @"cpudev.builtin.sin(float4)"(
// CHECK: call void @cpudev.barrier(i32 2)
// CHECK: call i32 @"cpudev.builtin.atomic_max(global uint*, uint)"(
// CHECK: #[[KERNEL]] = {{.*}} "cpudev.group-size"="8,1,1" "cpudev.stage"="kernel"
// LINKED: define internal {{.*}}float> @"cpudev.builtin.sin(float4)"(
// LINKED: call <4 x float> @Sleef_sinf4_u10avx2128(
// LINKED: define internal {{.*}}float @"cpudev.builtin.tan(float)"(
__attribute__((reqd_work_group_size(8, 1, 1), work_group_size_hint(8, 1, 1), vec_type_hint(float4)))
kernel void k(global float4 *values, global uint *most) {
  const size_t i = get_global_id(0);
  values[i] = sin(twice(values[i]));
  values[i].x = tan(values[i].y);
  barrier(CLK_GLOBAL_MEM_FENCE);
  atomic_max(most, 1u);
}
