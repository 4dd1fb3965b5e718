/// @file
/// The commands that a queue takes.
#ifndef CPUDEV_CPP_COMMANDS_HPP
#define CPUDEV_CPP_COMMANDS_HPP

#include <cpudev/cpp/event.hpp>
#include <cpudev/cpp/graph.hpp>
#include <cpudev/cpp/kernel.hpp>
#include <cpudev/cpp/loop.hpp>
#include <cpudev/cpp/options.hpp>

CPUDEV_BEGIN_NAMESPACE

/// The commands of a queue, and of what queue::after() and queue::without_event() return.
///
/// Each call returns without waiting; `Result` is the command's event, or `void`. A lambda is moved
/// into the command, and destroyed once that has run. If it throws, the command fails with
/// status::kernel_failed and the exception's `what()`. Memory that a command reaches through a
/// pointer or reference must last until it has run.
template <class Derived, class Result> class commands {
public:
  /// Submits a launch, checked as device::launch() checks one. It keeps its buffers alive.
  template <class... Arguments>
  Result launch(const kernel &code, const nd_range &items, Arguments &&...arguments) const {
    const auto run = [&](cpudev_launch &raw) {
      detail::keep_buffers(raw, arguments...);
      return launch(raw);
    };
    return detail::launcher::call(run, code, items, detail::lower(arguments)...);
  }

  /// Submits a launch that is described as in C.
  Result launch(const cpudev_launch &raw) const { return submit(cpudev_queue_launch, &raw); }

  /// Submits a loop, as device::parallel_for() runs one.
  template <class Body>
  Result parallel_for(std::uint64_t count, Body body, std::uint64_t grain = 0) const {
    return submit(cpudev_queue_parallel_for, count, grain, detail::range_function<Body>,
                  new Body(std::move(body)), detail::destroy<Body>);
  }

  /// Submits a loop that calls `body(id<Rank>)` for each item of a range.
  template <int Rank, class Body> Result parallel_for(const range<Rank> &items, Body body) const {
    return parallel_for(items.size(), detail::flatten(items, std::move(body)));
  }

  /// Submits one call of `function()`, on any thread.
  template <class Function> Result call(Function function) const {
    static_assert(std::is_void_v<decltype(function())>,
                  "a host function returns nothing: to fail, throw");
    const cpudev_host_fn run = [](void *user) -> std::int32_t {
      (*static_cast<Function *>(user))();
      return 0;
    };
    return submit(cpudev_queue_call, run, new Function(std::move(function)),
                  detail::destroy<Function>);
  }

  /// Submits a copy of `count` elements, which must not overlap.
  template <class T>
  Result copy(T *destination, const detail::copyable<T> *source, std::size_t count) const {
    return submit(cpudev_queue_copy, destination, source, detail::bytes_in<T>(count));
  }

  /// Submits setting `count` elements to `value`, which is copied at once.
  template <class T>
  Result fill(T *destination, const detail::copyable<T> &value, std::size_t count) const {
    return submit(cpudev_queue_fill, destination, std::addressof(value), sizeof(T),
                  detail::bytes_in<T>(count));
  }

  /// Submits a copy of a rectangle or a box.
  Result copy_rect(void *destination, const void *source, const rect &shape) const {
    const cpudev_rect raw = detail::to_c(shape);
    return submit(cpudev_queue_copy_rect, destination, source, &raw);
  }

  /// Submits a hint that draws memory into the caches of the queue's cores.
  Result prefetch(const void *address, std::size_t bytes) const {
    return submit(cpudev_queue_prefetch, address, bytes);
  }

  /// Submits a command that does nothing. With no wait list, it follows every earlier one.
  Result marker() const { return submit(cpudev_queue_marker); }

  /// Submits a marker that every later command of the queue follows.
  Result barrier() const { return submit(cpudev_queue_barrier); }

  /// Submits a whole finalized graph as one command.
  Result replay(const graph &recorded) const { return submit(cpudev_queue_replay, recorded.get()); }

private:
  friend Derived;
  commands() = default;

  // Nothing may throw before the C call, which takes over the user data among the arguments.
  template <class Function, class... Arguments>
  Result submit(Function *function, Arguments... arguments) const {
    const auto &self = static_cast<const Derived &>(*this);
    const auto &wait_list = self.wait_list();
    const auto count = static_cast<std::uint32_t>(wait_list.size());
    const cpudev_event *first = count != 0 ? wait_list.data() : nullptr;
    if constexpr (std::is_void_v<Result>) {
      check(function(self.get(), arguments..., count, first, nullptr));
    } else {
      cpudev_event made{};
      check(function(self.get(), arguments..., count, first, &made));
      return {adopt, made};
    }
  }
};

/// A queue together with a wait list. It only borrows the queue and the events, so use it while
/// they live: most simply, in the expression that made it.
template <class WaitList, class Result>
class submitter : public commands<submitter<WaitList, Result>, Result> {
public:
  /// As queue::after() makes one.
  submitter(cpudev_queue target, WaitList events) : queue_(target), wait_list_(std::move(events)) {
    detail::count_of(wait_list_.size());
  }

  /// The same, but its commands return nothing.
  [[nodiscard]] submitter<WaitList, void> without_event() const { return {queue_, wait_list_}; }

private:
  friend commands<submitter, Result>;

  cpudev_queue get() const noexcept { return queue_; }
  const WaitList &wait_list() const noexcept { return wait_list_; }

  cpudev_queue queue_;
  WaitList wait_list_;
};

CPUDEV_END_NAMESPACE

#endif
