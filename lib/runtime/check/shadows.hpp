// The shadows that a launch sees: its own for local and private memory, and the process's for
// global memory.
#pragma once

#include "check/extents.hpp"
#include "check/grid.hpp"

#include <map>

namespace cpudev::check {

/// The functions are those of CheckServices.
class Shadows {
public:
  explicit Shadows(const CallMemory &memory) noexcept : memory_(memory) {}

  void start_group();

  std::uint64_t load(std::uint64_t address, std::uint64_t size);
  bool store(std::uint64_t address, std::uint64_t size, std::uint64_t shadow);
  void copy(std::uint64_t to, std::uint64_t from, std::uint64_t size);
  void fill(std::uint64_t address, std::uint64_t size, std::uint8_t byte);

private:
  /// The shadow from an address on. It is valid until the next call of locate().
  struct Part {
    /// As in ShadowSpan.
    std::uint8_t *defined;
    std::uint64_t size;
    bool is_global;
  };

  struct Recent {
    std::uint64_t start = 0;
    std::uint64_t size = 0;
    std::uint8_t *defined = nullptr;
  };

  Part locate(std::uint64_t address);
  Recent find_global(std::uint64_t address);
  void read(std::uint64_t address, std::uint64_t size, std::uint8_t *defined);
  void write(std::uint64_t address, std::uint64_t size, const std::uint8_t *defined);

  const CallMemory &memory_;
  std::vector<std::uint8_t> local_;
  std::vector<std::uint8_t> items_;
  /// It ends at the top of the stack, and grows downwards as that does.
  std::vector<std::uint8_t> stack_;
  /// By their ends. Holding them keeps a shadow alive if its extent is removed meanwhile.
  std::map<std::uint64_t, ShadowSpan> spans_;
  /// A direct-mapped cache of those, by page.
  std::array<Recent, 256> recent_{};
};

} // namespace cpudev::check
