// Running cpudev-cc.
#pragma once

#include "target/build_options.hpp"

#include <cpudev/status.h>

#include <optional>

namespace cpudev::program {

/// What a caller asks to be built. It points to the caller's data.
struct BuildRequest {
  struct Header {
    std::string_view name;
    std::string_view text;
  };

  bool makes_object = false;
  std::optional<std::string_view> source;
  std::string_view options;
  /// No two headers have the same name.
  std::vector<Header> headers;
  /// Each is an object or a SPIR-V module.
  std::vector<std::string_view> objects;
  /// Empty for the device's.
  std::string_view target;
  /// Further words for cpudev-cc, which no caller's options may hold.
  std::vector<std::string> arguments;
};

struct Compilation {
  /// As CPUDEV_BUILD_INFO_STATUS.
  cpudev_status status = CPUDEV_SUCCESS;
  bool timed_out = false;
  std::string output;
  std::string log;
  /// The files that the compiler read from disk.
  std::vector<std::string> included;
};

struct Compiler {
  Compilation run(const BuildRequest &request, const target::BuildOptions &options) const;

  std::string path;
  /// Empty unless an input is SPIR-V.
  std::string spirv_translator;
  std::string target;
  std::uint32_t most_seconds;
  std::uint32_t threads;
};

} // namespace cpudev::program
