// A loaded program's instance of its program-scope variables.
#pragma once

#include "os/pages.hpp"
#include "target/variables.hpp"

#include <cpudev/program.h>

#include <span>
#include <string_view>

namespace cpudev::program {

/// Copies a library's record.
target::Variables read_variables(const cpudev_variables *record);

class VariableBlock {
public:
  VariableBlock() = default;
  /// Checks the layout, and gives the variables their initial values.
  explicit VariableBlock(const target::Variables &layout);

  /// Null if the program has no variables.
  std::byte *data() const noexcept { return memory_.get(); }
  std::uint64_t size() const noexcept { return size_; }

  /// Throws if there is none of that name.
  std::span<std::byte> find(std::string_view name) const;

private:
  os::Block memory_;
  std::uint64_t size_ = 0;
  std::vector<target::NamedVariable> named_;
};

} // namespace cpudev::program
