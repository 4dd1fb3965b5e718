#pragma once

#include "program/kernel.hpp"
#include "scheduler/placement.hpp"

namespace cpudev::queue {

class Queue;

/// Drops many references to one object with one write. Otherwise the thread that submits a stream
/// and the one that runs it would contend for the count's cache line at every command.
template <class T> class BatchedDrops {
public:
  BatchedDrops() = default;
  BatchedDrops(const BatchedDrops &) = delete;
  BatchedDrops &operator=(const BatchedDrops &) = delete;
  ~BatchedDrops() { flush(); }

  void add(Ref<T> reference) noexcept {
    if (reference.get() != object_ || count_ == most) {
      flush();
    }
    object_ = reference.leak();
    ++count_;
  }

  void flush() noexcept {
    if (object_ != nullptr) {
      Ref<T>::drop(*object_, count_);
    }
    object_ = nullptr;
    count_ = 0;
  }

private:
  static constexpr std::uint32_t most = 256;

  T *object_ = nullptr;
  std::uint32_t count_ = 0;
};

/// What a thread carries from one command to the next.
struct ThreadState {
  explicit ThreadState(scheduler::Placement &thread_placement) noexcept;
  ThreadState(const ThreadState &) = delete;
  ThreadState &operator=(const ThreadState &) = delete;
  ~ThreadState();

  scheduler::Placement &placement;
  BatchedDrops<Queue> queues;
  BatchedDrops<program::Kernel> kernels;
};

} // namespace cpudev::queue
