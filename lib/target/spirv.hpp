// What the runtime and the compiler read of a SPIR-V module by themselves. The translator reads the
// rest, but gives no useful reason for refusing a module. Every function that takes a module throws
// CPUDEV_ERROR_INVALID_BINARY if it is damaged, and CPUDEV_ERROR_UNSUPPORTED_FORMAT if it is sound
// but of a kind that the device does not run.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace cpudev::target {

/// Whether it starts as SPIR-V does, in either byte order.
bool is_spirv(std::string_view bytes) noexcept;

/// Checks the header, the extent of each instruction, and that no function is missing.
void check_spirv(std::string_view module);

struct SpecConstant {
  enum class Kind : std::uint8_t { boolean, integer, real };

  /// Its decoration SpecId, which several constants may share.
  std::uint32_t id;
  Kind kind;
  /// In bytes: 1 for a boolean.
  std::uint32_t size;
  /// Of its instruction, in bytes.
  std::size_t offset;
};

std::vector<SpecConstant> find_spec_constants(std::string_view module);

/// Replaces the value of each constant that has `id`. Throws CPUDEV_ERROR_NOT_FOUND if none has,
/// and CPUDEV_ERROR_INVALID_SIZE if `value` is of another size. A failure changes nothing.
void set_spec_constant(std::span<char> module, std::uint32_t id, std::string_view value);

/// A variable that the host asks for by another name than the module's own code does.
struct HostAccess {
  std::string_view variable;
  std::string_view name;
};

/// The results point into `module`.
std::vector<HostAccess> find_host_accesses(std::string_view module);

} // namespace cpudev::target
