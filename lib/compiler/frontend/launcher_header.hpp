// The header of `cpudev-cc --emit-header`: a typed function for each kernel, in C and C++.
#pragma once

#include "frontend/host_types.hpp"

#include <span>

namespace cpudev::compiler {

class LauncherHeader {
public:
  /// `wanted` names the kernels to add, or is empty for all.
  explicit LauncherHeader(std::span<const std::string> wanted) : wanted_(wanted) {}

  void add(const clang::FunctionDecl &kernel);

  /// It declares the variants of `table_symbol` too, unless that is empty.
  std::string text(const std::string &table_symbol) const;

private:
  std::span<const std::string> wanted_;
  HostTypes types_;
  std::string functions_;
};

} // namespace cpudev::compiler
