#pragma once

#include "core/error.hpp"
#include "support/address.hpp"
#include "support/free_list.hpp"

#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>

namespace cpudev::opencl {

/// Every slot starts with this table's address, by which the ICD loader finds the driver. The table
/// is filled when the driver is loaded.
constinit inline cl_icd_dispatch dispatch_table{};

/// Slots for the objects of one type. A handle is the address of a slot, and slots are never freed,
/// because the loader reads through a stale handle before the driver can refuse it. Nothing here
/// takes a lock.
///
/// The library's Pool cannot serve, though the two share Ref and FreeList. Its handles are numbers,
/// so it has up to 131,072 equal chunks, which are too many to search for an address. Its slots
/// have no dispatch pointer, and its per-thread caches would cost a dlopened driver a call of
/// __tls_get_addr on each launch.
template <class T> class IcdPool {
public:
  struct alignas(64) Slot {
    const cl_icd_dispatch *dispatch = &dispatch_table;
    /// The generation and the count of references; see support/ref.hpp.
    std::atomic<std::uint64_t> life{0};
    /// The application's references; see core/handle.hpp.
    std::atomic<std::uint32_t> handles{0};
    std::atomic<std::uint32_t> link{0};
    std::uint32_t index = 0;
    alignas(T) std::byte storage[sizeof(T)];
  };

  static Slot &slot_of(const T *object) noexcept {
    auto *storage = const_cast<std::byte *>(reinterpret_cast<const std::byte *>(object));
    return *reinterpret_cast<Slot *>(storage - offsetof(Slot, storage));
  }

  /// Returns the slot at `address`, or null. It reads nothing there, so any address is safe.
  static Slot *find(const void *address) noexcept {
    for (std::uint32_t number = 0; number < chunk_count; ++number) {
      Slot *chunk = chunks_[number].load(std::memory_order_acquire);
      if (chunk == nullptr) {
        break;
      }
      const std::uintptr_t offset = address_of(address) - address_of(chunk);
      if (offset < size_of_chunk(number) * sizeof(Slot)) {
        return offset % sizeof(Slot) == 0 ? chunk + offset / sizeof(Slot) : nullptr;
      }
    }
    return nullptr;
  }

  static Slot &take() {
    Slot *slot = free_.template pop<at>();
    return slot != nullptr ? *slot : take_unused();
  }

  static void give_back(Slot &slot) noexcept { free_.push(slot); }

private:
  /// Each chunk is twice the size of the one before, so that find() has few to search.
  static constexpr std::uint32_t first_chunk_size = 32;
  static constexpr std::uint32_t chunk_count = 22;

  static constexpr std::uint32_t size_of_chunk(std::uint32_t number) noexcept {
    return first_chunk_size << number;
  }

  static std::uint32_t chunk_of(std::uint64_t index) noexcept {
    return static_cast<std::uint32_t>(std::bit_width(index / first_chunk_size + 1)) - 1;
  }

  static Slot *at(std::uint32_t index) noexcept {
    const std::uint32_t number = chunk_of(index);
    const std::uint32_t first_index = size_of_chunk(number) - first_chunk_size;
    return &chunks_[number].load(std::memory_order_acquire)[index - first_index];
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
    Slot &slot = *at(static_cast<std::uint32_t>(index));
    slot.index = static_cast<std::uint32_t>(index);
    return slot;
  }

  static constinit inline std::atomic<Slot *> chunks_[chunk_count]{};
  static constinit inline std::atomic<std::uint64_t> used_{0};
  alignas(64) static constinit inline FreeList free_;
};

template <class T> struct ReturnToPool {
  void operator()(T *object) const noexcept {
    auto &slot = IcdPool<T>::slot_of(object);
    object->~T();
    IcdPool<T>::give_back(slot);
  }
};

/// The sole owner of an object that has no handle. Unlike a Ref, it changes no atomic count.
template <class T> using Pooled = std::unique_ptr<T, ReturnToPool<T>>;

template <class T> Pooled<T> make_pooled() {
  static_assert(std::is_nothrow_default_constructible_v<T>);
  return Pooled<T>(new (IcdPool<T>::take().storage) T);
}

} // namespace cpudev::opencl
