// What a host must know of a kernel, whatever its source language.
#pragma once

#include <llvm/IR/Function.h>

#include <array>
#include <string>
#include <vector>

namespace cpudev::compiler {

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
  /// That of its function, and in the end of its entry.
  std::string symbol;
  std::vector<Parameter> parameters;
  std::string attributes;
  std::uint32_t argument_size = 0;
  std::array<std::uint64_t, 3> required_group_size{};
};

/// A launch gives no argument more alignment than this, whatever its type asks for.
inline constexpr std::uint64_t largest_argument_alignment = 128;

struct ArgumentSlot {
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
};

/// Where each of a kernel's parameters lies in a launch's arguments: as the members of a struct.
llvm::SmallVector<ArgumentSlot> lay_out_arguments(const llvm::Function &kernel);

} // namespace cpudev::compiler
