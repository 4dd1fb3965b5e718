#pragma once

#include "os/open_file.hpp"

#include <cstdint>
#include <optional>
#include <vector>

namespace cpudev::os {

/// One run of another program, whose files are all in memory, so that it needs no writable folder.
/// It inherits none of the host's descriptors or signal settings, and of the environment only the
/// search paths and TMPDIR.
class Subprocess {
public:
  /// Begins the path of every shared file.
  static constexpr std::string_view shared_prefix = "/proc/self/fd/";

  struct SharedFile {
    std::size_t index;
    /// The path by which the program opens the file.
    std::string path;
  };

  /// What the program may use before the system stops it, even if its parent has gone.
  struct Allowance {
    std::uint64_t cpu_seconds;
    std::uint64_t data_bytes;
  };

  std::optional<Allowance> allowance;

  SharedFile share(std::string_view contents = {});
  std::uint64_t size_of(const SharedFile &file) const;
  std::string read(const SharedFile &file) const;

  struct Result {
    /// Its standard output and error, up to the most that was asked for.
    std::string output;
    bool is_output_cut = false;
    /// Such as "exited with status 3". It is just "ended" if the host ignores or reaps SIGCHLD.
    std::string ending;
    bool timed_out = false;
  };

  /// Returns once the program, `arguments[0]`, has ended. Throws CPUDEV_ERROR_NOT_FOUND if it is
  /// missing or not executable.
  Result run(const std::vector<std::string> &arguments, std::string_view input,
             std::uint64_t timeout_ns, std::size_t most_output) const;

private:
  int spawn(const std::vector<std::string> &arguments, const OpenFile &input,
            const OpenFile &output) const;

  /// In ascending order of descriptor, so that renumbering one from 3 up overwrites no later one.
  std::vector<OpenFile> files_;
};

} // namespace cpudev::os
