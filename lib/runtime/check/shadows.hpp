// The shadows that a launch sees: its own for local and private memory, and the process's for
// global memory.
#pragma once

#include "check/extents.hpp"
#include "check/grid.hpp"

#include <cstring>
#include <limits>
#include <map>

namespace cpudev::check {

/// The functions are those of CheckServices.
class Shadows {
public:
  void start_group(const CallMemory &memory);

  /// True only if load() would give zero. It is quick, and knows the usual cases.
  [[gnu::always_inline]] bool is_plainly_defined(std::uint64_t address,
                                                 std::uint64_t size) const noexcept {
    const std::uint8_t *defined = nullptr;
    if (memory_.is_local(address)) {
      if (size > memory_.local + memory_.local_size - address) {
        return false;
      }
      defined = local_.data() + (address - memory_.local);
    } else {
      const Recent &recent = recent_[slot_of(address)];
      const std::uint64_t offset = address - recent.start;
      if (offset >= recent.size || size > recent.size - offset || memory_.is_private(address)) {
        return false;
      }
      if (recent.defined == nullptr) {
        return true;
      }
      defined = recent.defined + offset;
    }
    return size == 4   ? is_all_ones<std::uint32_t>(defined)
           : size == 8 ? is_all_ones<std::uint64_t>(defined)
           : size == 2 ? is_all_ones<std::uint16_t>(defined)
                       : size == 1 && is_all_ones<std::uint8_t>(defined);
  }

  /// Does what store() does for a word of local memory. If it returns false, call store().
  bool try_store_local(std::uint64_t address, std::uint64_t size, std::uint64_t shadow) noexcept {
    const std::uint64_t offset = address - memory_.local;
    if (!memory_.is_local(address) || size > memory_.local_size - offset ||
        (size != 4 && size != 8)) {
      return false;
    }
    store_word(local_.data() + offset, size, ~shadow);
    return true;
  }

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

  static std::size_t slot_of(std::uint64_t address) noexcept {
    return static_cast<std::size_t>((address >> 12) * 0x9e3779b97f4a7c15 >> 56);
  }

  template <class Word> static bool is_all_ones(const std::uint8_t *bytes) noexcept {
    Word word = 0;
    std::memcpy(&word, bytes, sizeof word);
    return word == std::numeric_limits<Word>::max();
  }

  /// Of 4 or 8 bytes.
  static void store_word(std::uint8_t *bytes, std::uint64_t size, std::uint64_t word) noexcept {
    size == 4 ? std::memcpy(bytes, &word, 4) : std::memcpy(bytes, &word, 8);
  }

  Part locate(std::uint64_t address);
  Recent find_global(std::uint64_t address);
  void read(std::uint64_t address, std::uint64_t size, std::uint8_t *defined);
  void write(std::uint64_t address, std::uint64_t size, const std::uint8_t *defined);

  CallMemory memory_;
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
