#pragma once

#include "support/handle.hpp"
#include "support/user_code.hpp"

#include <cpudev/kernel.h>

#include <array>
#include <string>
#include <vector>

namespace cpudev::program {

struct Parameter {
  std::string name;
  /// Within the kernel's arguments, and checked to lie inside them.
  std::uint32_t offset = 0;
  std::uint32_t size = 0;
  /// The argument is an amount of local memory, and its slot a uint64_t.
  bool is_local = false;
};

/// A kernel, checked and immutable. The alignment keeps the fields that workers read off the cache
/// line of the reference count, which every submission writes.
struct alignas(64) Kernel {
  static constexpr Kind kind = Kind::kernel;

  cpudev_kernel_fn entry = nullptr;
  UserData user;
  std::uint32_t argument_size = 0;
  /// All zero if any size will do; otherwise none is zero.
  std::array<std::uint64_t, 3> required_group_size{};
  std::uint64_t local_memory_size = 0;
  /// Bytes of stack that one call of the entry needs. Zero if it needs no more than usual.
  std::uint64_t stack_size = 0;
  std::vector<Parameter> parameters;
  std::string name;
};

} // namespace cpudev::program
