/// @file
/// What a kernel declares about its parameters.
#ifndef CPUDEV_CPP_PARAMETER_HPP
#define CPUDEV_CPP_PARAMETER_HPP

#include <cpudev/cpp/base.hpp>

CPUDEV_BEGIN_NAMESPACE

/// How an argument is passed.
enum class parameter_kind : std::uint32_t {
  value = CPUDEV_PARAMETER_VALUE,     ///< Its bytes are copied.
  pointer = CPUDEV_PARAMETER_POINTER, ///< It is a host address.
  local = CPUDEV_PARAMETER_LOCAL,     ///< It is an amount of local memory.
  image = CPUDEV_PARAMETER_IMAGE,     ///< It is an OpenCL image's descriptor. Since 1.1.
  sampler = CPUDEV_PARAMETER_SAMPLER, ///< It is an OpenCL sampler. Since 1.1.
};

/// The type of a value, or of what a pointer points to.
enum class scalar_type : std::uint32_t {
  other = CPUDEV_SCALAR_OTHER,     ///< A struct, `void`, or anything else not listed.
  int8 = CPUDEV_SCALAR_INT8,       ///< Also plain `char`, on every machine.
  uint8 = CPUDEV_SCALAR_UINT8,     ///< `uint8_t`.
  int16 = CPUDEV_SCALAR_INT16,     ///< `int16_t`.
  uint16 = CPUDEV_SCALAR_UINT16,   ///< `uint16_t`.
  int32 = CPUDEV_SCALAR_INT32,     ///< `int32_t`.
  uint32 = CPUDEV_SCALAR_UINT32,   ///< `uint32_t`.
  int64 = CPUDEV_SCALAR_INT64,     ///< `int64_t`.
  uint64 = CPUDEV_SCALAR_UINT64,   ///< `uint64_t`.
  float16 = CPUDEV_SCALAR_FLOAT16, ///< IEEE half precision.
  float32 = CPUDEV_SCALAR_FLOAT32, ///< `float`.
  float64 = CPUDEV_SCALAR_FLOAT64, ///< `double`.
  boolean = CPUDEV_SCALAR_BOOL,    ///< One byte, 0 or 1.
};

/// A parameter's address space, as OpenCL names them.
enum class address_space : std::uint32_t {
  /// A value.
  private_space = CPUDEV_SPACE_PRIVATE,
  /// A pointer.
  global_space = CPUDEV_SPACE_GLOBAL,
  /// A pointer to data that does not change during the launch.
  constant_space = CPUDEV_SPACE_CONSTANT,
  /// Local memory.
  local_space = CPUDEV_SPACE_LOCAL,
};

/// A qualifier of a pointer or an image.
enum class qualifier : std::uint32_t {
  is_const = CPUDEV_QUALIFIER_CONST,       ///< The kernel does not write through it.
  is_volatile = CPUDEV_QUALIFIER_VOLATILE, ///< It points to volatile data.
  is_restrict = CPUDEV_QUALIFIER_RESTRICT, ///< It is declared `restrict`.
  /// The kernel does not read the image. Since 1.1.
  is_write_only = CPUDEV_QUALIFIER_WRITE_ONLY,
};

CPUDEV_END_NAMESPACE

#endif
