#include "core/queue.hpp"

namespace cpudev::opencl {

static_assert(CPUDEV_QUEUE_OUT_OF_ORDER == CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE &&
              CPUDEV_QUEUE_PROFILING == CL_QUEUE_PROFILING_ENABLE);

Queue::Queue(Context &context, Device &target, cl_command_queue_properties options)
    : owner(share(context)), device(share(target)), properties(options) {
  cpudev_queue_options request{};
  request.struct_size = sizeof request;
  // A native kernel may make blocking calls.
  request.flags = static_cast<cpudev_queue_flags>(options) | CPUDEV_QUEUE_CALLS_MAY_WAIT;
  check(cpudev_queue_create(target.native, &request, native.out()));
}

void Queue::finish() const {
  const Context &own_context = context();
  const cpudev_status status = cpudev_queue_finish(native);
  await_callbacks(own_context.callbacks);
  // The application cancelled such a command itself, through a user event. Its event reports that.
  if (status != CPUDEV_ERROR_DEPENDENCY_FAILED) {
    check(status);
  }
}

} // namespace cpudev::opencl
