#pragma once

#include "error.hpp"

#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>

namespace cpudev::opencl {

/// Every object starts with its address, by which the ICD loader finds the driver.
extern cl_icd_dispatch dispatch_table;

/// Slots for the objects of one type. A handle is the address of a slot, and slots are never freed:
/// the loader reads through a stale handle before the driver can refuse it. Nothing here locks.
template <class T> class Pool {
public:
  struct alignas(64) Slot {
    const cl_icd_dispatch *dispatch = &dispatch_table;
    /// The application's references in the high half, and the driver's in the low. Zero when free.
    std::atomic<std::uint64_t> references{0};
    /// How many objects have died here.
    std::atomic<std::uint32_t> generation{0};
    /// An index plus one, or zero at the end of the list.
    std::atomic<std::uint32_t> next_free{0};
    std::uint32_t index = 0;
    alignas(T) std::byte storage[sizeof(T)];

    T &object() noexcept { return *reinterpret_cast<T *>(storage); }
  };

  static Slot &slot_of(const T &object) noexcept {
    auto *storage = const_cast<std::byte *>(reinterpret_cast<const std::byte *>(&object));
    return *reinterpret_cast<Slot *>(storage - offsetof(Slot, storage));
  }

  /// The slot at `address`, or null. It reads nothing there, so any address will do.
  static Slot *find(const void *address) noexcept {
    for (std::uint32_t number = 0; number < chunk_count; ++number) {
      Slot *chunk = chunks_[number].load(std::memory_order_acquire);
      if (chunk == nullptr) {
        break;
      }
      const std::uintptr_t offset =
          reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(chunk);
      if (offset < size_of_chunk(number) * sizeof(Slot)) {
        return offset % sizeof(Slot) == 0 ? chunk + offset / sizeof(Slot) : nullptr;
      }
    }
    return nullptr;
  }

  static Slot &take() {
    std::uint64_t top = free_.load(std::memory_order_acquire);
    while (const auto link = static_cast<std::uint32_t>(top)) {
      Slot &slot = at(link - 1);
      const std::uint32_t next = slot.next_free.load(std::memory_order_relaxed);
      if (free_.compare_exchange_weak(top, next_top(top, next), std::memory_order_acquire)) {
        return slot;
      }
    }
    return take_unused();
  }

  static void give_back(Slot &slot) noexcept {
    std::uint64_t top = free_.load(std::memory_order_relaxed);
    do {
      slot.next_free.store(static_cast<std::uint32_t>(top), std::memory_order_relaxed);
    } while (!free_.compare_exchange_weak(top, next_top(top, slot.index + 1),
                                          std::memory_order_release, std::memory_order_relaxed));
  }

private:
  /// Each chunk is twice the one before, so that find() has few to look at.
  static constexpr std::uint32_t first_chunk_size = 32;
  static constexpr std::uint32_t chunk_count = 22;

  static constexpr std::uint32_t size_of_chunk(std::uint32_t number) noexcept {
    return first_chunk_size << number;
  }

  static std::uint32_t chunk_of(std::uint64_t index) noexcept {
    return static_cast<std::uint32_t>(std::bit_width(index / first_chunk_size + 1)) - 1;
  }

  static Slot &at(std::uint32_t index) noexcept {
    const std::uint32_t number = chunk_of(index);
    const std::uint32_t first_index = size_of_chunk(number) - first_chunk_size;
    return chunks_[number].load(std::memory_order_acquire)[index - first_index];
  }

  /// The list's top holds a link, under a count of changes that defeats ABA.
  static std::uint64_t next_top(std::uint64_t top, std::uint32_t link) noexcept {
    return ((top >> 32) + 1) << 32 | link;
  }

  [[gnu::noinline]] static Slot &take_unused() {
    const std::uint64_t index = used_.fetch_add(1);
    require(chunk_of(index) < chunk_count, CL_OUT_OF_RESOURCES, "too many objects are alive");
    for (std::uint32_t number = 0; number <= chunk_of(index); ++number) {
      if (Slot *known = chunks_[number].load(); known == nullptr) {
        auto *chunk = new Slot[size_of_chunk(number)];
        if (!chunks_[number].compare_exchange_strong(known, chunk)) {
          delete[] chunk;
        }
      }
    }
    Slot &slot = at(static_cast<std::uint32_t>(index));
    slot.index = static_cast<std::uint32_t>(index);
    return slot;
  }

  static constinit inline std::atomic<Slot *> chunks_[chunk_count]{};
  static constinit inline std::atomic<std::uint64_t> used_{0};
  alignas(64) static constinit inline std::atomic<std::uint64_t> free_{0};
};

} // namespace cpudev::opencl
