// The buffers and commands of one workload, with their types.
#pragma once

#include "harness/measure.h"
#include "suites/kernels/runtime.hpp"

#include <cstring>
#include <optional>
#include <utility>
#include <vector>

template <class T> struct Buffer {
  void *handle;
  size_t count;
};

// A kernel's __local argument.
struct LocalBytes {
  size_t bytes;
};

class Job {
public:
  // `shape` is the local size that the runtime gives every launch, if it replaces theirs.
  explicit Job(Runtime &runtime, std::optional<Sizes> shape = std::nullopt)
      : runtime_(runtime), shape_(std::move(shape)) {}

  // The work-items in a group, for a workload whose buffers or result depend on that.
  size_t group_items(size_t standard) const {
    if (shape_ && shape_->empty()) {
      bench_fail("this kernel needs a local size");
    }
    return shape_ ? count_items(*shape_) : standard;
  }

  // Makes the job so many times smaller, for a slow runtime. Only some workloads obey.
  void shrink(int divisor) { divisor_ = divisor; }
  int scaled(int count) const { return count / divisor_; }

  template <class T> Buffer<T> input(const std::vector<T> &values) {
    return {runtime_.create_buffer(values.data(), values.size() * sizeof(T)), values.size()};
  }

  // Every bit starts set, so that an element left unwritten shows.
  template <class T> Buffer<T> output(size_t count) {
    std::vector<T> values(count);
    std::memset(values.data(), 0xFF, count * sizeof(T));
    return input(values);
  }

  template <class T> void add_copy(Buffer<T> from, Buffer<T> to) {
    runtime_.add_copy(from.handle, to.handle, from.count * sizeof(T));
  }

  template <class... Arguments> void add_launch(Range range, Arguments... arguments) {
    runtime_.add_launch(std::move(range), {to_argument(arguments)...});
  }

  // Prints samples of the time that one run of the commands takes.
  void time() {
    const auto repeat_runs = [](void *runtime, uint64_t repeats) {
      for (uint64_t repeat = 0; repeat < repeats; ++repeat) {
        static_cast<Runtime *>(runtime)->run();
      }
    };
    bench_time("time", repeat_runs, &runtime_);
  }

  // What the buffer holds after one run.
  template <class T> std::vector<T> result(Buffer<T> buffer) {
    if (!std::exchange(has_run_, true)) {
      runtime_.run();
    }
    std::vector<T> values(buffer.count);
    runtime_.read_buffer(buffer.handle, values.data(), buffer.count * sizeof(T));
    return values;
  }

private:
  template <class T> static Argument to_argument(T value) {
    static_assert(sizeof(T) <= sizeof(Argument::bytes));
    Argument argument = {sizeof(T)};
    std::memcpy(&argument.bytes, static_cast<const void *>(&value), sizeof(T));
    return argument;
  }
  template <class T> static Argument to_argument(Buffer<T> buffer) {
    return to_argument(buffer.handle);
  }
  static Argument to_argument(LocalBytes local) { return {.size = local.bytes, .is_local = true}; }

  Runtime &runtime_;
  std::optional<Sizes> shape_;
  int divisor_ = 1;
  bool has_run_ = false;
};
