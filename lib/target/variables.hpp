// A program's variables in global memory, of which each loaded program has its own instance.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace cpudev::target {

struct NamedVariable {
  std::string name;
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
};

/// The fields are those of cpudev_variables.
struct Variables {
  std::uint64_t size = 0;
  std::uint64_t alignment = 1;
  std::string initial_bytes;
  std::vector<std::uint64_t> pointers;
  std::vector<NamedVariable> named;
};

} // namespace cpudev::target
