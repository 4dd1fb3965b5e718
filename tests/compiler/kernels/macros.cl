// Compiles only if the predefined macros are right. VERSION is the language's, and FUSES is defined
// if the target has FMA.
#if __OPENCL_VERSION__ != 300 || __OPENCL_C_VERSION__ != VERSION || !__ENDIAN_LITTLE__ || !__CPUDEV__
#error a version is wrong
#endif

#if !cl_khr_fp64 || !cl_khr_byte_addressable_store || !cl_khr_global_int32_base_atomics ||        \
    !cl_khr_global_int32_extended_atomics || !cl_khr_local_int32_base_atomics ||                   \
    !cl_khr_local_int32_extended_atomics || !cl_khr_int64_base_atomics ||                          \
    !cl_khr_int64_extended_atomics
#error an extension is missing
#endif

#if VERSION == 300 && !(__opencl_c_fp64 && __opencl_c_int64 && __opencl_c_atomic_order_acq_rel &&  \
                        __opencl_c_atomic_order_seq_cst && __opencl_c_atomic_scope_device &&       \
                        __opencl_c_atomic_scope_all_devices && __opencl_c_generic_address_space && \
                        __opencl_c_program_scope_global_variables)
#error a feature is missing
#endif

#if !cl_khr_subgroup_ballot || !cl_khr_subgroup_rotate || !cl_khr_work_group_uniform_arithmetic || \
    !cl_intel_subgroups_char || (VERSION >= 120 && !cl_intel_subgroups) ||                         \
    !cl_khr_subgroups ||                                                                           \
    (VERSION == 300 && !(__opencl_c_subgroups && __opencl_c_work_group_collective_functions))
#error sub-groups or work-group functions are missing
#endif
#pragma OPENCL EXTENSION cl_intel_required_subgroup_size : enable
#pragma OPENCL EXTENSION cl_khr_subgroups : enable

#if !cl_khr_fp16 || !cl_khr_extended_bit_ops || !cl_khr_integer_dot_product ||                     \
    !__opencl_c_integer_dot_product_input_4x8bit || cl_ext_float_atomics != (VERSION >= 200) ||    \
    __opencl_c_ext_fp16_local_atomic_min_max != (VERSION >= 200)
#error an extension of arithmetic is misreported
#endif

#if !__IMAGE_SUPPORT__ || !cl_khr_3d_image_writes || (VERSION >= 120 && !cl_khr_depth_images) ||   \
    (VERSION == 300 &&                                                                             \
     !(__opencl_c_images && __opencl_c_read_write_images && __opencl_c_3d_image_writes))
#error images are missing
#endif

#if __SPIR__ || __FAST_RELAXED_MATH__ || cl_khr_mipmap_image || cl_khr_srgb_image_writes ||        \
    cl_amd_media_ops || __opencl_c_pipes || __opencl_c_device_enqueue
#error too much is claimed
#endif

#if defined(FP_FAST_FMAF) != defined(FUSES) || defined(FP_FAST_FMA) != defined(FUSES)
#error FMA is misreported
#endif

kernel void nothing(void) {}
