// Runs a workload on the only OpenCL platform.
#pragma once

#include "opencl/client.h"
#include "suites/kernels/runtime.hpp"

#include <functional>
#include <optional>
#include <string>
#include <utility>

class OpenclRuntime : public Runtime {
public:
  // A `shape` replaces the local size of every launch.
  OpenclRuntime(std::string kernel_name, std::string source, Assumes assumes,
                std::optional<Sizes> shape)
      : kernel_name_(std::move(kernel_name)), source_(std::move(source)), assumes_(assumes),
        shape_(std::move(shape)), client_(bench_cl_open()) {}

  void *create_buffer(const void *contents, size_t bytes) override {
    return bench_cl_buffer(&client_, contents, bytes);
  }

  void read_buffer(void *buffer, void *contents, size_t bytes) override {
    BENCH_CL(clEnqueueReadBuffer(client_.queue, static_cast<cl_mem>(buffer), CL_TRUE, 0, bytes,
                                 contents, 0, nullptr, nullptr));
  }

  void add_copy(void *from, void *to, size_t bytes) override {
    commands_.emplace_back([from, to, bytes](cl_command_queue queue) {
      BENCH_CL(clEnqueueCopyBuffer(queue, static_cast<cl_mem>(from), static_cast<cl_mem>(to), 0, 0,
                                   bytes, 0, nullptr, nullptr));
    });
  }

  void add_launch(Range range, const std::vector<Argument> &arguments) override {
    Launch launch = {source_, std::move(range)};
    if (shape_) {
      launch = reshape(std::move(launch), assumes_, *shape_);
    }
    // All launches of a workload have one range, and so one source.
    if (program_ == nullptr) {
      program_ = bench_cl_build(&client_, launch.source.c_str());
    }
    cl_kernel kernel = bench_cl_kernel(program_, kernel_name_.c_str());
    for (cl_uint index = 0; const Argument &argument : arguments) {
      BENCH_CL(clSetKernelArg(kernel, index++, argument.size,
                              argument.is_local ? nullptr : &argument.bytes));
    }
    commands_.emplace_back(
        [kernel, whole = round_up(std::move(launch.range))](cl_command_queue queue) {
          const size_t *group = whole.group.empty() ? nullptr : whole.group.data();
          BENCH_CL(clEnqueueNDRangeKernel(queue, kernel, whole.global.size(), nullptr,
                                          whole.global.data(), group, 0, nullptr, nullptr));
        });
  }

  void run() override {
    for (const auto &command : commands_) {
      command(client_.queue);
    }
    BENCH_CL(clFinish(client_.queue));
  }

private:
  std::string kernel_name_;
  std::string source_;
  Assumes assumes_;
  std::optional<Sizes> shape_;
  bench_cl_client client_;
  cl_program program_ = nullptr;
  std::vector<std::function<void(cl_command_queue)>> commands_;
};
