/// @file
/// Running a lambda as a range function. Each lambda gets a function of its own, because the
/// scheduler remembers how long a loop takes by that function's address.
#ifndef CPUDEV_CPP_LOOP_HPP
#define CPUDEV_CPP_LOOP_HPP

#include <cpudev/cpp/range.hpp>

#include <algorithm>
#include <atomic>
#include <exception>
#include <utility>

CPUDEV_BEGIN_NAMESPACE

namespace detail {

template <class Body> void run_items(const Body &body, std::uint64_t begin, std::uint64_t end) {
  if constexpr (std::is_invocable_v<const Body &, std::uint64_t, std::uint64_t>) {
    static_assert(std::is_void_v<decltype(body(begin, end))>,
                  "a loop's body returns nothing: to fail, throw");
    body(begin, end);
  } else {
    static_assert(std::is_invocable_v<const Body &, std::uint64_t>,
                  "a loop's body takes (index) or (begin, end), and is not mutable");
    static_assert(std::is_void_v<decltype(body(begin))>,
                  "a loop's body returns nothing: to fail, throw");
    for (std::uint64_t index = begin; index < end; ++index) {
      body(std::uint64_t{index});
    }
  }
}

/// The library catches what this throws.
template <class Body>
std::int32_t range_function(void *user, std::uint64_t begin, std::uint64_t end) {
  run_items(*static_cast<const Body *>(user), begin, end);
  return 0;
}

/// Carries an exception from the thread that threw it to the caller that waits.
class first_exception {
public:
  template <class Code> std::int32_t guard(Code code) noexcept {
    try {
      code();
      return 0;
    } catch (...) {
      if (!failed_.exchange(true, std::memory_order_relaxed)) {
        thrown_ = std::current_exception();
      }
      return cpudev_fail("an exception was thrown");
    }
  }

  void check(cpudev_status result) const {
    if (thrown_) {
      std::rethrow_exception(thrown_);
    }
    cpudev::check(result);
  }

private:
  std::exception_ptr thrown_;
  std::atomic<bool> failed_{false};
};

template <class Body> class blocking_loop {
public:
  explicit blocking_loop(const Body &body) noexcept : body_(body) {}

  void run(cpudev_device where, std::uint64_t count, std::uint64_t grain) {
    failure_.check(cpudev_parallel_for(where, count, grain, call, this));
  }

private:
  static std::int32_t call(void *user, std::uint64_t begin, std::uint64_t end) {
    auto &loop = *static_cast<blocking_loop *>(user);
    return loop.failure_.guard([&] { run_items(loop.body_, begin, end); });
  }

  const Body &body_;
  first_exception failure_;
};

/// Turns a body that takes an id into one that takes a run of items. It divides once for each row.
template <int Rank, class Body> auto flatten(const range<Rank> &items, Body body) {
  return [items, each = std::move(body)](std::uint64_t begin, std::uint64_t end) {
    constexpr int last = Rank - 1;
    static_assert(std::is_void_v<decltype(each(id<Rank>{}))>,
                  "a loop's body returns nothing: to fail, throw");
    while (begin < end) {
      id<Rank> item;
      std::uint64_t rest = begin;
      for (int axis = last; axis >= 0; --axis) {
        item[axis] = rest % items[axis];
        rest /= items[axis];
      }
      const std::uint64_t length = std::min(end - begin, items[last] - item[last]);
      for (const std::uint64_t stop = item[last] + length; item[last] < stop; ++item[last]) {
        each(id<Rank>(item));
      }
      begin += length;
    }
  };
}

} // namespace detail

/// Inside a loop's body, an index for per-thread scratch; elsewhere 0. It is below the device's
/// compute units, and no other running call of the same loop has it.
inline std::uint32_t worker_index() noexcept { return cpudev_worker_index(); }

CPUDEV_END_NAMESPACE

#endif
