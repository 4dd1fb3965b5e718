#include "scheduler/reduction.hpp"

#include "os/float_mode.hpp"
#include "scheduler/call.hpp"
#include "scheduler/tuning.hpp"
#include "support/user_code.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <memory>

namespace cpudev::scheduler {
namespace {

constexpr std::uint64_t rounded_up_quotient(std::uint64_t dividend, std::uint64_t divisor) {
  return dividend / divisor + (dividend % divisor != 0 ? 1 : 0);
}

/// A change here changes the last bits of users' floating-point results.
std::uint64_t block_length(const Reduction &reduction) {
  const std::uint64_t size = reduction.operations.size;
  if (reduction.grain != 0) {
    const std::uint64_t most_blocks = std::clamp<std::uint64_t>((64 << 20) / size, 1, 4096);
    const std::uint64_t grains = rounded_up_quotient(reduction.count, reduction.grain);
    std::uint64_t length = 0;
    return __builtin_mul_overflow(rounded_up_quotient(grains, most_blocks), reduction.grain,
                                  &length)
               ? reduction.count
               : length;
  }
  // Each block costs some nanoseconds, and their number bounds the threads.
  const int doublings =
      std::clamp(static_cast<int>(std::bit_width(reduction.count)) * 2 / 3 - 5, 3, 10);
  std::uint64_t length = ((reduction.count - 1) >> doublings) + 1;
  // Filling and combining large accumulators must not outweigh the items.
  if (const std::uint64_t bytes = std::clamp<std::uint64_t>(reduction.count, 256 << 10, 64 << 20);
      size << doublings > bytes) {
    length = rounded_up_quotient(reduction.count, std::max<std::uint64_t>(bytes / size, 2));
  }
  constexpr std::uint64_t vector_items = 16;
  return length > vector_items ? rounded_up_quotient(length, vector_items) * vector_items : length;
}

/// Accumulators side by side. A large one has cache lines to itself. Small ones share them, so
/// that few lines cross cores, and are worked on in a copy.
class Accumulators {
public:
  Accumulators(const cpudev_reduction &operations, std::uint64_t count)
      : operations_(operations), count_(count),
        stride_(is_small() ? sizeof(Small) : rounded_up_quotient(operations.size, 64) * 64) {
    if (count * stride_ > sizeof nearby_) {
      const auto lines = static_cast<std::size_t>(count * stride_ / sizeof(Line) + 1);
      allocated_ = std::make_unique_for_overwrite<Line[]>(lines);
      start_ = allocated_[0].bytes;
    }
    if (is_small() && operations.identity != nullptr) {
      std::memcpy(&small_identity_, operations.identity, operations.size);
    }
    for (std::uint64_t index = 0; operations.destroy != nullptr && index < count; ++index) {
      reset(index);
    }
  }
  Accumulators(const Accumulators &) = delete;
  Accumulators &operator=(const Accumulators &) = delete;

  ~Accumulators() {
    // In a forked child, the parent's threads may have left them half changed.
    for (std::uint64_t index = 0;
         operations_.destroy != nullptr && index < count_ && os::process_epoch() == epoch_;
         ++index) {
      notify_user(operations_.destroy, at(index));
    }
  }

  void *at(std::uint64_t index) const { return start_ + index * stride_; }

  void reset(std::uint64_t index) const {
    if (is_small()) {
      std::memcpy(at(index), &small_identity_, sizeof(Small));
    } else if (operations_.identity != nullptr) {
      std::memcpy(at(index), operations_.identity, operations_.size);
    } else {
      std::memset(at(index), 0, operations_.size);
    }
  }

  /// Calls `work` with the accumulator, or with the identity in its place.
  template <class Work> std::int32_t update(std::uint64_t index, bool restarts, Work work) const {
    if (!is_small()) {
      if (restarts) {
        reset(index);
      }
      return work(at(index));
    }
    struct Copy {
      Small value;
      void *home;
      std::uint32_t size;
      // A load that is wider than the user's store would wait for that to reach the cache.
      ~Copy() {
        size == 4   ? std::memcpy(home, &value, 4)
        : size == 8 ? std::memcpy(home, &value, 8)
                    : std::memcpy(home, &value, sizeof value);
      }
    } copy{small_identity_, at(index), operations_.size};
    if (!restarts) {
      std::memcpy(&copy.value, copy.home, sizeof(Small));
    }
    return work(&copy.value);
  }

  void move_out(std::uint64_t index, void *result) {
    std::memcpy(result, at(index), operations_.size);
    if (operations_.destroy != nullptr) {
      // The last takes its place, so that the result is not destroyed.
      std::memmove(at(index), at(--count_), operations_.size);
    }
  }

private:
  struct alignas(16) Small {
    std::byte bytes[16];
  };
  struct alignas(tuning::line_size) Line {
    std::byte bytes[tuning::line_size];
  };

  bool is_small() const { return operations_.size <= sizeof(Small); }

  const cpudev_reduction &operations_;
  std::uint64_t count_;
  std::uint64_t stride_;
  std::uint32_t epoch_ = os::process_epoch();
  Small small_identity_{};
  std::unique_ptr<Line[]> allocated_;
  std::byte *start_ = nearby_;
  alignas(Line) std::byte nearby_[4096];
};

/// A function of the user's for each block, on the accumulators from `first` on.
struct BlockLoop {
  const Reduction &reduction;
  const Accumulators &accumulators;
  std::uint64_t length;
  std::uint64_t first;
  cpudev_accumulate_fn fn;
  bool restarts;

  Outcome run(const Context &context) {
    return scheduler::run(
        context, {run_blocks, this, reduction.count, length, reinterpret_cast<std::uintptr_t>(fn)});
  }

  static std::int32_t run_blocks(void *self, std::uint64_t begin, std::uint64_t end) {
    const BlockLoop loop = *static_cast<const BlockLoop *>(self);
    void *const user = loop.reduction.user;
    for (std::uint64_t index = loop.first + begin / loop.length; begin < end; ++index) {
      const std::uint64_t next = begin + std::min(loop.length, end - begin);
      if (const std::int32_t result =
              loop.accumulators.update(index, loop.restarts, [&](void *value) {
                return loop.fn(user, begin, next, value);
              })) {
        return result;
      }
      begin = next;
    }
    return 0;
  }
};

/// Runs `step(index)` for each index from `begin` up to `end`, in order, as the user's code.
template <class Step> Outcome in_order(std::uint64_t begin, std::uint64_t end, Step step) {
  const auto steps = [](void *self, std::uint64_t index, std::uint64_t stop) {
    std::int32_t result = 0;
    for (; index < stop && result == 0; ++index) {
      result = (*static_cast<Step *>(self))(index);
    }
    return result;
  };
  const os::FloatModeScope float_mode;
  const UserCallScope user_call;
  Outcome outcome;
  call(steps, &step, nullptr, begin, end, outcome);
  return outcome;
}

Outcome give_identity(const cpudev_reduction &operations, void *result) {
  if (result != nullptr && operations.identity != nullptr) {
    std::memmove(result, operations.identity, operations.size);
  } else if (result != nullptr) {
    std::memset(result, 0, operations.size);
  }
  return {};
}

} // namespace

Outcome reduce(const Context &context, const Reduction &reduction, void *result) {
  const cpudev_reduction &operations = reduction.operations;
  if (reduction.count == 0) {
    return give_identity(operations, result);
  }
  const std::uint64_t length = block_length(reduction);
  const std::uint64_t blocks = rounded_up_quotient(reduction.count, length);
  Accumulators sums(operations, blocks);
  Outcome outcome = BlockLoop{reduction, sums, length, 0, operations.accumulate, true}.run(context);
  if (!outcome.failed()) {
    outcome = in_order(1, blocks, [&](std::uint64_t block) {
      return operations.combine(reduction.user, sums.at(0), sums.at(block));
    });
  }
  if (!outcome.failed()) {
    sums.move_out(0, result);
  }
  return outcome;
}

Outcome scan(const Context &context, const Reduction &reduction, cpudev_accumulate_fn emit,
             void *result) {
  const cpudev_reduction &operations = reduction.operations;
  if (reduction.count == 0) {
    return give_identity(operations, result);
  }
  const std::uint64_t length = block_length(reduction);
  const std::uint64_t blocks = rounded_up_quotient(reduction.count, length);
  // Each block's sum, then each block's prefix, and then the total.
  Accumulators all(operations, 2 * blocks + 1);
  Outcome outcome = BlockLoop{reduction, all, length, 0, operations.accumulate, true}.run(context);
  if (!outcome.failed()) {
    all.reset(blocks);
    outcome = in_order(0, blocks, [&](std::uint64_t block) {
      // Only `combine` can copy an accumulator that owns memory.
      const std::uint64_t next = blocks + block + 1;
      all.reset(next);
      const std::int32_t failure =
          operations.combine(reduction.user, all.at(next), all.at(next - 1));
      return failure != 0 ? failure
                          : operations.combine(reduction.user, all.at(next), all.at(block));
    });
  }
  if (!outcome.failed()) {
    outcome = BlockLoop{reduction, all, length, blocks, emit, false}.run(context);
  }
  if (!outcome.failed() && result != nullptr) {
    all.move_out(2 * blocks, result);
  }
  return outcome;
}

} // namespace cpudev::scheduler
