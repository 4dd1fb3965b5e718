// The buffers and commands of one workload: recorded once, then run any number of times.
#pragma once

#include "harness/measure.h"
#include "opencl/client.h"
#include "suites/kernels/shape.hpp"

#include <algorithm>
#include <cstring>
#include <functional>
#include <optional>
#include <string>
#include <vector>

template <class T> struct Buffer {
  cl_mem memory;
  size_t count;
};

// A kernel's __local argument.
struct LocalBytes {
  size_t bytes;
};

class Job {
public:
  // A `shape` replaces the local size of every launch.
  Job(std::string kernel_name, std::string source, Assumes assumes, std::optional<Sizes> shape)
      : kernel_name_(std::move(kernel_name)), source_(std::move(source)), assumes_(assumes),
        shape_(std::move(shape)), client_(bench_cl_open()) {}

  // The work-items in a group, for a workload whose buffers or result depend on that.
  size_t group_items(size_t standard) const {
    if (shape_ && shape_->empty()) {
      bench_fail("%s needs a local size", kernel_name_.c_str());
    }
    return shape_ ? count_items(*shape_) : standard;
  }

  template <class T> Buffer<T> input(const std::vector<T> &values) {
    return {bench_cl_buffer(&client_, values.data(), values.size() * sizeof(T)), values.size()};
  }

  // Every bit starts set, so that an element left unwritten shows.
  template <class T> Buffer<T> output(size_t count) {
    std::vector<T> values(count);
    std::memset(values.data(), 0xFF, count * sizeof(T));
    return input(values);
  }

  template <class T> void add_copy(Buffer<T> from, Buffer<T> to) {
    commands_.emplace_back([from, to](cl_command_queue queue) {
      BENCH_CL(clEnqueueCopyBuffer(queue, from.memory, to.memory, 0, 0, from.count * sizeof(T), 0,
                                   nullptr, nullptr));
    });
  }

  template <class... Arguments> void add_launch(Range range, Arguments... arguments) {
    Launch launch = {source_, std::move(range)};
    if (shape_) {
      launch = reshape(std::move(launch), assumes_, *shape_);
    }
    // All launches of a job have one range, and so one source.
    if (program_ == nullptr) {
      program_ = bench_cl_build(&client_, launch.source.c_str());
    }
    cl_kernel kernel = bench_cl_kernel(program_, kernel_name_.c_str());
    cl_uint index = 0;
    (set_argument(kernel, index++, arguments), ...);
    add_kernel(kernel, round_up(std::move(launch.range)));
  }

  void run() const {
    for (const auto &command : commands_) {
      command(client_.queue);
    }
    BENCH_CL(clFinish(client_.queue));
  }

  // Prints samples of the time that run() takes.
  void time() {
    const auto repeat_runs = [](void *job, uint64_t repeats) {
      for (uint64_t repeat = 0; repeat < repeats; ++repeat) {
        static_cast<const Job *>(job)->run();
      }
    };
    bench_time("time", repeat_runs, this);
  }

  // What the buffer holds after one run.
  template <class T> std::vector<T> result(Buffer<T> buffer) {
    if (!has_run_) {
      run();
      has_run_ = true;
    }
    std::vector<T> values(buffer.count);
    BENCH_CL(clEnqueueReadBuffer(client_.queue, buffer.memory, CL_TRUE, 0, buffer.count * sizeof(T),
                                 values.data(), 0, nullptr, nullptr));
    return values;
  }

private:
  void add_kernel(cl_kernel kernel, Range range) {
    commands_.emplace_back([kernel, range = std::move(range)](cl_command_queue queue) {
      const size_t *group = range.group.empty() ? nullptr : range.group.data();
      BENCH_CL(clEnqueueNDRangeKernel(queue, kernel, range.global.size(), nullptr,
                                      range.global.data(), group, 0, nullptr, nullptr));
    });
  }

  template <class T> static void set_argument(cl_kernel kernel, cl_uint index, T value) {
    BENCH_CL(clSetKernelArg(kernel, index, sizeof(T), &value));
  }
  template <class T> static void set_argument(cl_kernel kernel, cl_uint index, Buffer<T> buffer) {
    BENCH_CL(clSetKernelArg(kernel, index, sizeof(cl_mem), &buffer.memory));
  }
  static void set_argument(cl_kernel kernel, cl_uint index, LocalBytes local) {
    BENCH_CL(clSetKernelArg(kernel, index, local.bytes, nullptr));
  }

  std::string kernel_name_;
  std::string source_;
  Assumes assumes_;
  std::optional<Sizes> shape_;
  bench_cl_client client_;
  cl_program program_ = nullptr;
  std::vector<std::function<void(cl_command_queue)>> commands_;
  bool has_run_ = false;
};
