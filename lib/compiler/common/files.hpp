// The files that a run reads and writes. The path "-" is standard input or output.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace cpudev::compiler {

inline constexpr std::size_t largest_input = std::size_t{64} << 20;

struct Input {
  std::string path;
  std::string bytes;

  bool is_standard_input() const { return path == "-"; }
  /// For messages.
  std::string name() const { return is_standard_input() ? "<source>" : path; }
};

/// Fails the build if the file cannot be read, or is larger than `most_bytes`.
Input read_input(const std::string &path, std::size_t most_bytes = largest_input);

/// A reader of `path` sees either its old contents or all of `bytes`.
void write_output(const std::string &path, std::string_view bytes);

/// A rule in Make's syntax.
std::string dependency_rule(std::span<const std::string> outputs,
                            std::span<const std::string> inputs);

} // namespace cpudev::compiler
