// The one parser of OpenCL's build options, which the runtime and cpudev-cc share.
#pragma once

#include "target/checks.hpp"
#include "target/launch_shape.hpp"
#include "target/layout.hpp"
#include "target/sub_groups.hpp"

#include <cpudev/build.h>

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace cpudev::target {

/// The words of a command line that have not been read.
using Words = std::span<const std::string>;

/// What a list of options means. None names an input, an output or a target. Every function here
/// throws CPUDEV_ERROR_INVALID_BUILD_OPTIONS.
struct BuildOptions {
  static BuildOptions parse(std::string_view text);

  /// Splits a caller's option string into words, and takes them all.
  void take_text(std::string_view text);

  /// Takes one option from the front of `words`. Returns false if it is no build option.
  bool take(Words &words);

  /// As cpudev_build_parse_options() gives them.
  cpudev_build_flags flags() const noexcept;

  /// The options as words for cpudev-cc, but for those that choose the kind of output.
  std::vector<std::string> arguments;
  /// Those for Clang's front end, as it spells them.
  std::vector<std::string> clang_arguments;
  std::vector<std::string> include_directories;
  /// The last -cl-std, in capitals.
  std::string language = "CL1.2";
  bool has_debug_info = false;
  bool optimize = true;
  bool vectorize = true;
  bool remarks = false;
  Checks checks = 0;
  /// Zero leaves the choice to the compiler.
  unsigned width = 0;
  /// For kernels that require none.
  unsigned sub_group_size = default_sub_group_size;
  /// The one that specialized forms are to take, where it is correct.
  std::optional<Layout> layout;
  /// The only launches that the code need serve. No text of options sets it, as other launches
  /// would go wrong.
  std::optional<LaunchShape> launch_shape;

private:
  cpudev_build_flags named_flags_ = 0;
};

} // namespace cpudev::target
