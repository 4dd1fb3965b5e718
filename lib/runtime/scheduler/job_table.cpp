#include "scheduler/job_table.hpp"

#include <new>

namespace cpudev::scheduler {

struct Posting::Slot {
  explicit Slot(std::uint32_t threads)
      : lanes(std::make_unique<Lane[]>(threads)), job(lanes.get()) {}

  // Helpers poll the first line. The second stays with the leader.
  alignas(tuning::line_size) std::atomic<std::uint32_t> announcements{0};
  std::atomic<const Beacon *> beacon{nullptr};
  alignas(tuning::line_size) std::atomic<bool> taken{true};
  std::atomic<std::uint32_t> helpers_wanted{0};
  /// Its job was under way at a fork, and its lanes will never close. It stays taken.
  bool is_abandoned = false;
  std::unique_ptr<Lane[]> lanes;
  Job job;
};

namespace {

using Slot = Posting::Slot;

/// Filled from the front as more launches overlap, and never emptied.
alignas(tuning::line_size) constinit std::atomic<Slot *> slots[board_size + 1]{};

/// Going back to the same slot finds its lines in this core's cache.
constinit thread_local Slot *last_slot = nullptr;

bool try_take(Slot &slot) noexcept {
  return !slot.taken.load(std::memory_order_relaxed) &&
         !slot.taken.exchange(true, std::memory_order_acquire);
}

Slot *take_any(std::uint32_t threads) noexcept try {
  for (std::uint32_t i = 0; i < board_size; ++i) {
    Slot *slot = slots[i].load();
    if (slot == nullptr) {
      auto added = std::make_unique<Slot>(threads);
      if (slots[i].compare_exchange_strong(slot, added.get())) {
        return added.release();
      }
    }
    if (try_take(*slot)) {
      return slot;
    }
  }
  return nullptr;
} catch (const std::bad_alloc &) {
  return nullptr;
}

} // namespace

Posting::Posting(std::uint32_t threads) noexcept {
  Slot *&last = last_slot;
  slot_ = last != nullptr && try_take(*last) ? last : take_any(threads);
  last = slot_;
}

Posting::~Posting() {
  if (slot_ != nullptr && !slot_->is_abandoned) {
    slot_->helpers_wanted.store(0, std::memory_order_relaxed);
    slot_->taken.store(false, std::memory_order_release);
  }
}

Job &Posting::job() const noexcept { return slot_->job; }

void Posting::announce(std::uint32_t helpers_wanted, const Beacon *beacon) const noexcept {
  slot_->helpers_wanted.store(helpers_wanted, std::memory_order_relaxed);
  slot_->beacon.store(beacon, std::memory_order_relaxed);
  // Sequentially consistent: either a thread about to sleep sees this, or the leader sees it go.
  slot_->announcements.fetch_add(1);
}

std::uint32_t helpers_wanted_by_jobs() noexcept {
  std::uint32_t wanted = 0;
  for (std::uint32_t i = 0; const Slot *slot = slots[i].load(); ++i) {
    wanted += slot->helpers_wanted.load(std::memory_order_relaxed);
  }
  return wanted;
}

void abandon_jobs() noexcept {
  for (std::uint32_t i = 0; Slot *slot = slots[i].load(); ++i) {
    if (slot->taken.load(std::memory_order_relaxed)) {
      slot->is_abandoned = true;
      slot->helpers_wanted.store(0, std::memory_order_relaxed);
      slot->job.abandon();
    }
  }
}

Job *BoardWatch::next_job() noexcept {
  // Starting after the last find keeps one busy leader from having all the help.
  for (const std::uint32_t start : {turn_, 0U}) {
    for (std::uint32_t i = start; Slot *slot = slots[i].load(); ++i) {
      if (const std::uint32_t count = slot->announcements.load(); count != seen_[i]) {
        seen_[i] = count;
        turn_ = i + 1;
        return &slot->job;
      }
    }
  }
  return nullptr;
}

bool BoardWatch::has_news() const noexcept {
  for (std::uint32_t i = 0; const Slot *slot = slots[i].load(); ++i) {
    if (slot->announcements.load() != seen_[i]) {
      return true;
    }
  }
  return false;
}

std::uint32_t announcements() noexcept {
  std::uint32_t sum = 0;
  for (std::uint32_t i = 0; const Slot *slot = slots[i].load(); ++i) {
    sum += slot->announcements.load();
  }
  return sum;
}

Job *find_job(const Beacon &beacon) noexcept {
  for (std::uint32_t i = 0; Slot *slot = slots[i].load(); ++i) {
    if (slot->announcements.load() != 0 &&
        slot->beacon.load(std::memory_order_relaxed) == &beacon &&
        slot->helpers_wanted.load(std::memory_order_relaxed) != 0) {
      return &slot->job;
    }
  }
  return nullptr;
}

} // namespace cpudev::scheduler
