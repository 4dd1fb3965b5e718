// What a kernel library's file says of itself. None of its code runs.
#pragma once

#include <cpudev/program.h>

#include <string>
#include <vector>

namespace cli {

struct ParameterRecord {
  /// Its pointers mean nothing.
  cpudev_parameter fields;
  std::string name;
  std::string type_name;
};

struct KernelRecord {
  /// Its pointers mean nothing.
  cpudev_kernel_desc fields;
  std::string name;
  std::string attributes;
  std::vector<ParameterRecord> parameters;

  /// As OpenCL C would declare it.
  std::string signature() const;
};

struct LibraryFile {
  /// Throws if the file is no kernel library, or builds its table when it is loaded.
  explicit LibraryFile(const std::string &file);

  std::string path;
  std::string target;
  /// Why this CPU cannot run it; empty if it can.
  std::string obstacle;
  std::uint32_t format_version = 0;
  /// The shared libraries that it needs.
  std::vector<std::string> libraries;
  std::vector<KernelRecord> kernels;
};

} // namespace cli
