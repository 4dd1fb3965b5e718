#pragma once

#include "os/descriptor.hpp"

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace cpudev::os {

/// A file that this process alone writes.
class OutputFile {
public:
  /// Makes or empties the file. If another process holds it, as a parent that passed on its
  /// environment does, this process writes `path.PID` instead.
  explicit OutputFile(const std::string &path);

  void write_at(std::uint64_t offset, std::string_view text) const;

private:
  [[noreturn]] void refuse() const;
  /// False if another process has the file.
  bool open();

  std::string path_;
  std::unique_ptr<Descriptor> descriptor_;
};

} // namespace cpudev::os
