#pragma once

#include "core/context.hpp"

namespace cpudev::opencl {

struct Queue {
  using Handle = cl_command_queue;
  static constexpr cl_int invalid = CL_INVALID_COMMAND_QUEUE;

  Queue(Context &context, Device &target, cl_command_queue_properties options);

  Context &context() const noexcept { return *owner; }
  bool is_profiled() const noexcept { return (properties & CL_QUEUE_PROFILING_ENABLE) != 0; }
  bool is_in_order() const noexcept {
    return (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0;
  }

  /// Waits for every command, and for the callbacks that they made due.
  void finish() const;

  Ref<Context> owner;
  Ref<Device> device;
  cl_command_queue_properties properties;
  Owned<cpudev_queue, cpudev_queue_release> native;
  /// The list that clCreateCommandQueueWithProperties was given.
  std::vector<cl_queue_properties> property_list;
};

} // namespace cpudev::opencl
