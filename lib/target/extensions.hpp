// The OpenCL extensions and OpenCL C features on offer. The front end, the device's queries and the
// OpenCL driver all read this table. It needs no source file, so the driver may include it.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <string>
#include <string_view>

namespace cpudev::target {

struct Extension {
  enum class Kind : std::uint8_t {
    /// An extension of the kernel language. The library's device and the driver's both list it.
    language,
    /// An optional feature of OpenCL C 3.0. Earlier versions of the language lack its macro.
    feature,
    /// An extension of OpenCL's host API, which the driver's device lists.
    device_api,
    /// The same, but the driver's platform lists it too.
    platform_api,
    /// An extension that the driver's device lists if it can build SPIR-V.
    spirv
  };

  /// How a kernel comes to see the macro of that name.
  enum class Macro : std::uint8_t {
    /// Clang knows the name (see its OpenCLExtensions.def), and `-cl-ext` turns it on.
    clang_option,
    /// Clang does not know the name, so the front end's prelude defines it.
    prelude,
    /// The same in every version of the language, even for a feature.
    prelude_always,
    /// The same from OpenCL C 2.0 on, for an extension that needs its atomic types.
    prelude_from_2_0,
    /// Clang always defines it.
    predefined,
    none
  };

  struct Version {
    unsigned major, minor, patch;
  };

  std::string_view name;
  Kind kind;
  Macro macro;
  Version version = kind == Kind::feature ? Version{3, 0, 0} : Version{1, 0, 0};
  /// Whether this machine's device lists it. The front end compiles for other machines too.
  bool listed = true;
};

inline constexpr bool has_atomic_64 = std::atomic<std::uint64_t>::is_always_lock_free;

/// Queries list the rows in this order.
inline constexpr auto extensions = [] {
  using enum Extension::Kind;
  using enum Extension::Macro;
  return std::to_array<Extension>({
      {"cl_khr_byte_addressable_store", language, clang_option},
      {"cl_khr_3d_image_writes", language, clang_option},
      {"cl_khr_depth_images", language, clang_option},
      {"cl_khr_fp16", language, clang_option},
      {"cl_khr_fp64", language, clang_option},
      {"cl_khr_global_int32_base_atomics", language, clang_option},
      {"cl_khr_global_int32_extended_atomics", language, clang_option},
      {"cl_khr_local_int32_base_atomics", language, clang_option},
      {"cl_khr_local_int32_extended_atomics", language, clang_option},
      {"cl_khr_int64_base_atomics", language, clang_option, {1, 0, 0}, has_atomic_64},
      {"cl_khr_int64_extended_atomics", language, clang_option, {1, 0, 0}, has_atomic_64},
      {"cl_ext_float_atomics", language, prelude_from_2_0},
      {"cl_khr_extended_bit_ops", language, prelude},
      {"cl_khr_integer_dot_product", language, prelude, {2, 0, 0}},
      {"cl_khr_subgroups", language, clang_option},
      {"cl_khr_subgroup_extended_types", language, prelude},
      {"cl_khr_subgroup_non_uniform_vote", language, prelude},
      {"cl_khr_subgroup_ballot", language, prelude},
      {"cl_khr_subgroup_non_uniform_arithmetic", language, prelude},
      {"cl_khr_subgroup_shuffle", language, prelude},
      {"cl_khr_subgroup_shuffle_relative", language, prelude},
      {"cl_khr_subgroup_clustered_reduce", language, prelude},
      {"cl_khr_subgroup_rotate", language, prelude},
      {"cl_khr_work_group_uniform_arithmetic", language, prelude},
      {"cl_intel_subgroups", language, clang_option},
      {"cl_intel_subgroups_char", language, prelude},
      {"cl_intel_subgroups_short", language, clang_option},
      {"cl_intel_subgroups_long", language, prelude},
      {"cl_intel_required_subgroup_size", language, prelude},

      {"cl_khr_icd", platform_api, none},

      {"cl_khr_il_program", spirv, none},
      {"cl_khr_spirv_queries", spirv, none},
      {"cl_khr_spirv_extended_debug_info", spirv, none},
      {"cl_khr_spirv_linkonce_odr", spirv, none},
      {"cl_khr_spirv_no_integer_wrap_decoration", spirv, none},
      {"cl_khr_expect_assume", spirv, none},
      {"cl_intel_devicelib_assert", spirv, none},
      {"cl_khr_command_buffer", device_api, none, {0, 9, 8}},
      {"cl_khr_command_buffer_mutable_dispatch", device_api, none, {0, 9, 5}},
      {"cl_khr_create_command_queue", device_api, none},
      {"cl_khr_image2d_from_buffer", device_api, prelude},
      {"cl_intel_unified_shared_memory", device_api, none, {1, 2, 0}},

      {"__opencl_c_int64", feature, predefined},
      {"__opencl_c_fp64", feature, clang_option},
      {"__opencl_c_images", feature, clang_option},
      {"__opencl_c_read_write_images", feature, clang_option},
      {"__opencl_c_3d_image_writes", feature, clang_option},
      {"__opencl_c_atomic_order_acq_rel", feature, clang_option},
      {"__opencl_c_atomic_order_seq_cst", feature, clang_option},
      {"__opencl_c_atomic_scope_device", feature, prelude},
      {"__opencl_c_atomic_scope_all_devices", feature, prelude},
      {"__opencl_c_generic_address_space", feature, clang_option},
      {"__opencl_c_program_scope_global_variables", feature, clang_option},
      {"__opencl_c_ext_fp16_global_atomic_load_store", feature, prelude},
      {"__opencl_c_ext_fp16_local_atomic_load_store", feature, prelude},
      {"__opencl_c_ext_fp16_global_atomic_add", feature, prelude},
      {"__opencl_c_ext_fp16_global_atomic_min_max", feature, prelude},
      {"__opencl_c_ext_fp16_local_atomic_add", feature, prelude},
      {"__opencl_c_ext_fp16_local_atomic_min_max", feature, prelude},
      {"__opencl_c_ext_fp32_global_atomic_add", feature, prelude},
      {"__opencl_c_ext_fp32_global_atomic_min_max", feature, prelude},
      {"__opencl_c_ext_fp32_local_atomic_add", feature, prelude},
      {"__opencl_c_ext_fp32_local_atomic_min_max", feature, prelude},
      {"__opencl_c_ext_fp64_global_atomic_add", feature, prelude},
      {"__opencl_c_ext_fp64_global_atomic_min_max", feature, prelude},
      {"__opencl_c_ext_fp64_local_atomic_add", feature, prelude},
      {"__opencl_c_ext_fp64_local_atomic_min_max", feature, prelude},
      {"__opencl_c_integer_dot_product_input_4x8bit", feature, prelude_always},
      {"__opencl_c_integer_dot_product_input_4x8bit_packed", feature, prelude_always},
      {"__opencl_c_subgroups", feature, clang_option},
      {"__opencl_c_work_group_collective_functions", feature, prelude},
  });
}();

/// The names of the listed language extensions, separated by spaces and ended by a NUL.
inline constexpr auto language_extension_names = [] {
  // OpenCL's cl_name_version has room for 64 bytes.
  std::array<char, 64 * extensions.size()> text{};
  std::size_t length = 0;
  for (const Extension &row : extensions) {
    if (row.kind == Extension::Kind::language && row.listed) {
      if (length != 0) {
        text[length++] = ' ';
      }
      for (const char letter : row.name) {
        text[length++] = letter;
      }
    }
  }
  return text;
}();

/// The `-cl-ext` argument that turns on these extensions in Clang, and turns off all others.
inline std::string clang_extension_argument() {
  std::string argument = "-cl-ext=-all";
  for (const Extension &row : extensions) {
    if (row.macro == Extension::Macro::clang_option) {
      argument.append(",+").append(row.name);
    }
  }
  return argument;
}

/// Preprocessor lines that define the macros that Clang does not. They precede opencl-c-base.h.
inline std::string extension_macro_definitions() {
  std::string always;
  std::string features;
  for (const Extension &row : extensions) {
    using enum Extension::Macro;
    if (row.macro == prelude_from_2_0 ||
        (row.macro == prelude && row.kind == Extension::Kind::feature)) {
      features.append("#define ").append(row.name).append(" 1\n");
    } else if (row.macro == prelude || row.macro == prelude_always) {
      always.append("#define ").append(row.name).append(" 1\n");
      // Clang then takes the program's own pragma for it without a warning.
      always.append("#pragma OPENCL EXTENSION ").append(row.name).append(" : begin\n");
    }
  }
  return always + "#if __OPENCL_C_VERSION__ >= 200 || defined(__OPENCL_CPP_VERSION__)\n" +
         features + "#endif\n";
}

} // namespace cpudev::target
