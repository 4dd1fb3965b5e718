#pragma once

#include "os/shared_object.hpp"
#include "program/stateless_library.hpp"
#include "support/handle.hpp"
#include "target/target.hpp"

#include <cpudev/program.h>

#include <unordered_map>
#include <variant>

namespace cpudev::program {

/// A loaded kernel library, checked and immutable. Its kernels keep it, and so its code, alive.
struct Program {
  static constexpr Kind kind = Kind::program;

  /// Empty for a linked-in table. It comes first, because what follows points into it.
  std::variant<os::SharedObject, StatelessLibrary> code;
  std::unordered_map<std::string_view, const cpudev_kernel_desc *> kernels;
  /// Joined by ';'.
  std::string kernel_names;
  target::Target target;
  std::string path;
  std::string build_log;
  /// The index of the loaded binary among the candidates.
  std::uint32_t selected = 0;
};

} // namespace cpudev::program
