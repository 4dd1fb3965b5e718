#pragma once

#include "support/free_list.hpp"
#include "support/limits.hpp"
#include "support/thread_exit.hpp"

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

namespace cpudev {

/// Numbered slots for objects of one type. A slot's memory is never freed, so a stale number is
/// always safe to look up. Nothing here takes a lock, which also keeps it sound across fork.
///
/// Each thread keeps free slots of its own and trades them with other threads a batch at a time.
template <class T> class Pool {
public:
  struct alignas(64) Slot {
    /// The generation in the high half and the count of references in the low; see ref.hpp.
    std::atomic<std::uint64_t> life{0};
    /// References that the user holds through the handle; see handle.hpp.
    std::atomic<std::uint32_t> handles{0};
    std::uint32_t index = 0;
    Slot *next_free = nullptr;
    /// The first slot of a shared batch links to the next batch, and holds this batch's size.
    std::atomic<std::uint32_t> link{0};
    std::uint32_t batch_size = 0;
    alignas(T) std::byte storage[sizeof(T)];
  };

  static Slot &slot_of(const T *object) noexcept {
    auto *storage = const_cast<std::byte *>(reinterpret_cast<const std::byte *>(object));
    return *reinterpret_cast<Slot *>(storage - offsetof(Slot, storage));
  }

  /// Returns null if the slot was never made. `index` is below the limit on live objects.
  static Slot *find(std::uint32_t index) noexcept {
    Slot *chunk = chunks_[index / chunk_size].load(std::memory_order_acquire);
    return chunk != nullptr ? &chunk[index % chunk_size] : nullptr;
  }

  static Slot &take() {
    Cache &cache = cache_;
    if (cache.current.first == nullptr) [[unlikely]] {
      refill(cache);
    }
    Slot &slot = *cache.current.first;
    cache.current = {slot.next_free, cache.current.size - 1};
    return slot;
  }

  /// Returns the slot that this thread is likely to take next, or null.
  static const Slot *peek() noexcept { return cache_.current.first; }

  static void give_back(Slot &slot) noexcept {
    Cache &cache = cache_;
    if (cache.current.size == batch_limit || !cache.flushes_at_exit) [[unlikely]] {
      make_room(cache);
    }
    slot.next_free = cache.current.first;
    cache.current = {&slot, cache.current.size + 1};
  }

private:
  static constexpr std::uint32_t chunk_size = 128;
  static constexpr std::uint32_t batch_limit = chunk_size;

  struct Batch {
    Slot *first = nullptr;
    std::uint32_t size = 0;
  };

  /// The spare batch keeps a thread that hovers at a batch's edge away from the shared stack.
  struct Cache {
    Batch current;
    Batch spare;
    bool flushes_at_exit = false;
  };

  static void flush_at_exit(Cache &cache) noexcept {
    if (!std::exchange(cache.flushes_at_exit, true)) {
      at_thread_exit<flush>();
    }
  }

  static void flush() noexcept {
    const Cache cache = std::exchange(cache_, {});
    share(cache.current);
    share(cache.spare);
  }

  [[gnu::noinline]] static void make_room(Cache &cache) noexcept {
    flush_at_exit(cache);
    if (cache.current.size == batch_limit) {
      share(std::exchange(cache.spare, std::exchange(cache.current, {})));
    }
  }

  [[gnu::noinline]] static void refill(Cache &cache) {
    flush_at_exit(cache);
    cache.current = cache.spare.first != nullptr ? std::exchange(cache.spare, {}) : take_shared();
    if (cache.current.first == nullptr) {
      cache.current = grow();
    }
  }

  static void share(Batch batch) noexcept {
    if (batch.first != nullptr) {
      batch.first->batch_size = batch.size;
      shared_.push(*batch.first);
    }
  }

  static Slot *existing_slot(std::uint32_t index) noexcept {
    return &chunks_[index / chunk_size].load(std::memory_order_acquire)[index % chunk_size];
  }

  static Batch take_shared() noexcept {
    Slot *first = shared_.template pop<existing_slot>();
    return first != nullptr ? Batch{first, first->batch_size} : Batch{};
  }

  static Batch grow() {
    auto chunk = std::make_unique_for_overwrite<Slot[]>(chunk_size);
    std::uint32_t number = chunk_count_.load();
    do {
      limits::live_objects.check(std::uint64_t{number} * chunk_size + 1);
    } while (!chunk_count_.compare_exchange_weak(number, number + 1));
    for (std::uint32_t i = 0; i < chunk_size; ++i) {
      chunk[i].index = number * chunk_size + i;
      chunk[i].next_free = i + 1 < chunk_size ? &chunk[i + 1] : nullptr;
    }
    chunks_[number].store(chunk.get(), std::memory_order_release);
    return {chunk.release(), chunk_size};
  }

  static constinit inline thread_local Cache cache_{};
  static constinit inline FreeList shared_;
  static constinit inline std::atomic<std::uint32_t> chunk_count_{0};
  static constinit inline std::atomic<Slot *> chunks_[limits::live_objects.most / chunk_size]{};
};

} // namespace cpudev
