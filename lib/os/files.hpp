#pragma once

#include <string>
#include <vector>

namespace cpudev::os {

/// The text files in which the kernel describes the machine. Tests substitute captured ones.
class SystemFiles {
public:
  /// Empty if the file is missing or cannot be read.
  virtual std::string read(const std::string &path) const = 0;

  /// The paths that match a shell pattern.
  virtual std::vector<std::string> find(const char *pattern) const = 0;

protected:
  ~SystemFiles() = default;
};

/// The real files of this machine.
const SystemFiles &system_files() noexcept;

} // namespace cpudev::os
