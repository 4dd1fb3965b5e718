#pragma once

#include <unistd.h>

namespace cpudev::os {

/// Owns an open file descriptor.
struct Descriptor {
  explicit Descriptor(int descriptor) noexcept : number(descriptor) {}
  Descriptor(const Descriptor &) = delete;
  Descriptor &operator=(const Descriptor &) = delete;
  ~Descriptor() { close(number); }

  const int number;
};

} // namespace cpudev::os
