#pragma once

#include <utility>

#include <unistd.h>

namespace cpudev::os {

/// Owns a file descriptor, unless it is negative.
struct Descriptor {
  explicit Descriptor(int descriptor) noexcept : number(descriptor) {}
  Descriptor(Descriptor &&other) noexcept : number(std::exchange(other.number, -1)) {}
  ~Descriptor() {
    if (number >= 0) {
      close(number);
    }
  }

  int number;
};

} // namespace cpudev::os
