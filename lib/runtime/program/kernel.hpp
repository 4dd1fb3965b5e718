#pragma once

#include "program/form.hpp"
#include "support/rounding.hpp"
#include "support/user_code.hpp"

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
  /// The rest is as in cpudev_parameter, with defaults filled in.
  std::uint32_t kind = CPUDEV_PARAMETER_VALUE;
  std::uint32_t scalar = CPUDEV_SCALAR_OTHER;
  std::uint32_t lanes = 1;
  std::uint32_t address_space = CPUDEV_SPACE_PRIVATE;
  std::uint32_t qualifiers = 0;
  std::string type_name;
  std::uint64_t element_size = 0;
};

class KernelForms;

/// A kernel, checked and immutable, with its generic form. One that is compiled on demand has no
/// entry, and only estimates of its needs. The alignment keeps the fields that workers read off the
/// cache line of the reference count, which every submission writes.
struct alignas(64) Kernel : Form {
  static constexpr Kind kind = Kind::kernel;

  UserData user;
  /// Owned by the program. Null if the kernel has no other form.
  KernelForms *forms = nullptr;
  std::uint32_t argument_size = 0;
  /// All zero if any size will do; otherwise none is zero.
  std::array<std::uint64_t, 3> required_group_size{};
  /// As in cpudev_kernel_desc.
  std::uint32_t sub_group_size = 0;
  std::uint32_t required_sub_group_size = 0;
  std::uint64_t required_sub_group_count = 0;
  /// The offsets of the parameters that are amounts of local memory.
  std::vector<std::uint32_t> local_slots;
  /// The offsets of the 32 bits that hold each image's format, and then each sampler's value.
  std::vector<std::uint32_t> image_mode_slots;
  std::vector<Parameter> parameters;
  std::string name;
  std::string attributes;
  /// Keeps the entry mapped. Empty for a function-pointer kernel.
  Ref<Program> program;

  /// The most items that a launch may put in a group.
  std::uint64_t largest_group() const noexcept;
};

/// Checks a description, and copies it.
Kernel read_kernel(const cpudev_kernel_desc *desc);

/// For a description that read_kernel() accepts.
Form read_form(const cpudev_kernel_desc &desc) noexcept;

Ref<Kernel> find_kernel(const Ref<Program> &program, std::string_view name);

} // namespace cpudev::program
