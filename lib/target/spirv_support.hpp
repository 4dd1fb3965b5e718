// The SPIR-V that the device reports. It needs no source file, so the driver may include it. The
// compiler refuses a module only for what its kernels use, not for what it declares.
#pragma once

#include <array>
#include <cstdint>

namespace cpudev::target {

/// The versions run from 1.0.
inline constexpr std::uint32_t newest_spirv_minor = 5;
inline constexpr const char *spirv_versions =
    "SPIR-V_1.0 SPIR-V_1.1 SPIR-V_1.2 SPIR-V_1.3 SPIR-V_1.4 SPIR-V_1.5";

inline constexpr std::array spirv_instruction_sets{"OpenCL.std", "OpenCL.DebugInfo.100"};

inline constexpr std::array spirv_extensions{
    "SPV_EXT_shader_atomic_float_add",
    "SPV_EXT_shader_atomic_float16_add",
    "SPV_EXT_shader_atomic_float_min_max",
    "SPV_INTEL_fp_fast_math_mode",
    "SPV_INTEL_global_variable_decorations",
    "SPV_INTEL_global_variable_host_access",
    "SPV_INTEL_memory_access_aliasing",
    "SPV_INTEL_subgroups",
    "SPV_KHR_bit_instructions",
    "SPV_KHR_expect_assume",
    "SPV_KHR_integer_dot_product",
    "SPV_KHR_linkonce_odr",
    "SPV_KHR_no_integer_wrap_decoration",
    "SPV_KHR_subgroup_rotate",
    "SPV_KHR_uniform_group_instructions",
};

inline constexpr auto spirv_capabilities = std::to_array<std::uint32_t>({
    4,    // Addresses
    5,    // Linkage
    6,    // Kernel
    7,    // Vector16
    8,    // Float16Buffer
    9,    // Float16
    10,   // Float64
    11,   // Int64
    12,   // Int64Atomics
    13,   // ImageBasic
    14,   // ImageReadWrite
    18,   // Groups
    20,   // LiteralSampler
    22,   // Int16
    38,   // GenericPointer
    39,   // Int8
    43,   // Sampled1D
    44,   // Image1D
    46,   // SampledBuffer
    47,   // ImageBuffer
    58,   // SubgroupDispatch
    61,   // GroupNonUniform
    62,   // GroupNonUniformVote
    63,   // GroupNonUniformArithmetic
    64,   // GroupNonUniformBallot
    65,   // GroupNonUniformShuffle
    66,   // GroupNonUniformShuffleRelative
    67,   // GroupNonUniformClustered
    5568, // SubgroupShuffleINTEL
    5569, // SubgroupBufferBlockIOINTEL
    5570, // SubgroupImageBlockIOINTEL
    5612, // AtomicFloat32MinMaxEXT
    5613, // AtomicFloat64MinMaxEXT
    5616, // AtomicFloat16MinMaxEXT
    5629, // ExpectAssumeKHR
    5837, // FPFastMathModeINTEL
    5910, // MemoryAccessAliasingINTEL
    6017, // DotProductInput4x8Bit
    6018, // DotProductInput4x8BitPacked
    6019, // DotProduct
    6025, // BitInstructions
    6026, // GroupNonUniformRotateKHR
    6033, // AtomicFloat32AddEXT
    6034, // AtomicFloat64AddEXT
    6095, // AtomicFloat16AddEXT
    6146, // GlobalVariableDecorationsINTEL
    6187, // GlobalVariableHostAccessINTEL
    6400, // GroupUniformArithmeticKHR
});

} // namespace cpudev::target
