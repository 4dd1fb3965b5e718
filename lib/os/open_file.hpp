#pragma once

#include "os/descriptor.hpp"

#include <string>
#include <string_view>

#include <sys/stat.h>

namespace cpudev::os {

/// Throws the error that errno stands for, as "cannot ACTION: REASON".
[[noreturn]] void fail_with_errno(std::string_view action);

/// An open file, whose every failure throws. It never keeps descriptor 0, 1 or 2: if the host has
/// closed a standard stream, the file would receive what the host prints.
class OpenFile {
public:
  static constexpr int first_free_number = 3;

  /// Takes ownership of `descriptor`, and renumbers it if it is below `lowest`. If it is negative,
  /// throws errno's error for `action`.
  OpenFile(int descriptor, const char *action, int lowest = first_free_number);

  /// A new file in memory, positioned at its start.
  static OpenFile in_memory(const char *name, std::string_view contents,
                            int lowest = first_free_number);

  int descriptor() const noexcept { return descriptor_.number; }
  struct stat64 status() const;

  /// Its first `size` bytes, or all if it has fewer.
  std::string read(std::size_t size) const;
  /// Writes from the start. Neither this nor read() moves the position.
  void write(std::string_view contents) const;

private:
  Descriptor descriptor_;
};

} // namespace cpudev::os
