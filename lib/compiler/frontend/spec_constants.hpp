// The values that the command line gives to SPIR-V's specialization constants.
#pragma once

#include "common/files.hpp"

#include <cstdint>

namespace cpudev::compiler {

struct SpecConstantText {
  std::uint32_t id;
  /// A number, `true` or `false`, as the constant's type demands.
  std::string value;
};

/// Writes it into each of `inputs` that has that constant. It is an invalid option if none has, or
/// if the value does not fit.
void apply_spec_constant(const SpecConstantText &setting, std::span<Input> inputs);

} // namespace cpudev::compiler
