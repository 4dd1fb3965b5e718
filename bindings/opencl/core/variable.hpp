#pragma once

#include "core/program.hpp"

namespace cpudev::opencl {

/// A program-scope variable. Its memory lasts as long as this object, even past the next build.
struct Variable {
  /// Looks in the executable for `device`, or else for the nearest device that it was split from.
  Variable(Program &program, const Device &device, const char *name);

  std::shared_ptr<const Binary> binary;
  std::byte *data = nullptr;
  size_t size = 0;
};

} // namespace cpudev::opencl
