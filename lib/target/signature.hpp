// What a host must know of a kernel, whatever its source language.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace cpudev::target {

/// The fields are those of cpudev_parameter.
struct Parameter {
  std::uint32_t kind = 0;
  std::uint32_t offset = 0;
  std::uint32_t size = 0;
  std::uint32_t scalar = 0;
  std::uint32_t lanes = 1;
  std::uint32_t address_space = 0;
  std::uint32_t qualifiers = 0;
  std::string name;
  std::string type_name;
  std::uint64_t element_size = 0;
};

struct Signature {
  std::string name;
  /// That of its function, and in the end of its entry. A manifest leaves it out.
  std::string symbol;
  std::vector<Parameter> parameters;
  std::string attributes;
  std::uint32_t argument_size = 0;
  std::array<std::uint64_t, 3> required_group_size{};
  /// As in cpudev_kernel_desc.
  std::uint32_t sub_group_size = 0;
  std::uint32_t required_sub_group_size = 0;
  std::uint64_t required_sub_group_count = 0;
  /// The flags of checks.hpp.
  std::uint32_t checks = 0;
};

} // namespace cpudev::target
