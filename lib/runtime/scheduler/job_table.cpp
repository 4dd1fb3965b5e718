#include "scheduler/job_table.hpp"

#include <new>

namespace cpudev::scheduler {

struct JobEntry::Slot {
  explicit Slot(std::uint32_t threads)
      : deques(std::make_unique<Deque[]>(threads)), tree(deques.get(), threads),
        job(deques.get(), &tree) {}

  // Helpers poll the first cache line. The second stays in the leader's cache.
  alignas(tuning::line_size) std::atomic<std::uint32_t> announcements{0};
  std::atomic<const CompletionSignal *> completion{nullptr};
  alignas(tuning::line_size) std::atomic<bool> taken{true};
  std::atomic<std::uint32_t> helpers_wanted{0};
  /// The job was running at a fork, so its deques will never close, and the slot stays taken.
  bool is_abandoned = false;
  std::unique_ptr<Deque[]> deques;
  DequeTree tree;
  Job job;
};

namespace {

using Slot = JobEntry::Slot;

/// Filled from the front as more launches overlap, and never emptied.
alignas(tuning::line_size) constinit std::atomic<Slot *> slots[job_table_size + 1]{};

/// Reusing the thread's last slot finds its lines in this core's cache.
constinit thread_local Slot *last_slot = nullptr;

bool try_take(Slot &slot) noexcept {
  return !slot.taken.load(std::memory_order_relaxed) &&
         !slot.taken.exchange(true, std::memory_order_acquire);
}

Slot *take_any(std::uint32_t threads) noexcept try {
  for (std::uint32_t i = 0; i < job_table_size; ++i) {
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

JobEntry::JobEntry(std::uint32_t threads) noexcept {
  Slot *&last = last_slot;
  slot_ = last != nullptr && try_take(*last) ? last : take_any(threads);
  last = slot_;
}

JobEntry::~JobEntry() {
  if (slot_ != nullptr && !slot_->is_abandoned) {
    slot_->helpers_wanted.store(0, std::memory_order_relaxed);
    slot_->taken.store(false, std::memory_order_release);
  }
}

Job &JobEntry::job() const noexcept { return slot_->job; }

void JobEntry::announce(std::uint32_t helpers_wanted,
                        const CompletionSignal *completion) const noexcept {
  slot_->helpers_wanted.store(helpers_wanted, std::memory_order_relaxed);
  slot_->completion.store(completion, std::memory_order_relaxed);
  // Sequentially consistent: either a helper about to sleep sees this announcement, or the leader
  // sees that it sleeps.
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

Job *JobPoller::next_job() noexcept {
  // Starting after the last job found keeps one busy leader from getting all the helpers.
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

bool JobPoller::has_new_job() const noexcept {
  for (std::uint32_t i = 0; const Slot *slot = slots[i].load(); ++i) {
    if (slot->announcements.load() != seen_[i]) {
      return true;
    }
  }
  return false;
}

bool JobPoller::has_replaced_last_job() const noexcept {
  return slots[turn_ - 1].load()->announcements.load() != seen_[turn_ - 1];
}

std::uint32_t announcements() noexcept {
  std::uint32_t sum = 0;
  for (std::uint32_t i = 0; const Slot *slot = slots[i].load(); ++i) {
    sum += slot->announcements.load();
  }
  return sum;
}

Job *find_job(const CompletionSignal &completion) noexcept {
  for (std::uint32_t i = 0; Slot *slot = slots[i].load(); ++i) {
    if (slot->announcements.load() != 0 &&
        slot->completion.load(std::memory_order_relaxed) == &completion &&
        slot->helpers_wanted.load(std::memory_order_relaxed) != 0) {
      return &slot->job;
    }
  }
  return nullptr;
}

} // namespace cpudev::scheduler
