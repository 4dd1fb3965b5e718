// Intel's calls that reach a program-scope variable by its name. SYCL's device_global needs them.
#include "api/enqueue.hpp"
#include "api/entry.hpp"
#include "api/icd.hpp"
#include "core/variable.hpp"

namespace cpudev::opencl {
namespace {

// Khronos' headers lack these.
constexpr cl_command_type read_variable_command = 0x418E;
constexpr cl_command_type write_variable_command = 0x418F;

Variable checked_variable(Program &program, const Device &device, const char *name) {
  require(name != nullptr, CL_INVALID_VALUE, "the variable's name is NULL");
  return {program, device, name};
}

void get_variable_pointer(Device &device, Program &program, const char *name, size_t *size,
                          void **pointer) {
  require(pointer != nullptr, CL_INVALID_VALUE, "there is no place for the pointer");
  const Variable variable = checked_variable(program, device, name);
  *pointer = variable.data;
  if (size != nullptr) {
    *size = variable.size;
  }
}

/// Returns the variable with its data narrowed to the region that a command copies.
Variable checked_part(Queue &queue, Program &program, const char *name, size_t size, size_t offset,
                      const void *host) {
  require_same_context(queue, program);
  require(host != nullptr, CL_INVALID_VALUE, "ptr is NULL");
  Variable variable = checked_variable(program, *queue.device, name);
  require(offset <= variable.size && size <= variable.size - offset, CL_INVALID_VALUE,
          "the region passes the end of the variable");
  variable.data += offset;
  variable.size = size;
  return variable;
}

void enqueue_read_variable(Queue &queue, Program &program, const char *name, cl_bool blocking,
                           size_t size, size_t offset, void *destination, cl_uint wait_count,
                           const cl_event *wait_list, cl_event *event) {
  Enqueue command(queue, read_variable_command, wait_count, wait_list, event, blocking);
  command.may_use_usm(destination);
  command.submit_task([=, part = checked_part(queue, program, name, size, offset, destination)] {
    std::memmove(destination, part.data, part.size);
  });
}

void enqueue_write_variable(Queue &queue, Program &program, const char *name, cl_bool blocking,
                            size_t size, size_t offset, const void *source, cl_uint wait_count,
                            const cl_event *wait_list, cl_event *event) {
  Enqueue command(queue, write_variable_command, wait_count, wait_list, event, blocking);
  command.may_use_usm(source);
  command.submit_task([=, part = checked_part(queue, program, name, size, offset, source)] {
    std::memmove(part.data, source, part.size);
  });
}

} // namespace

void *variable_function(std::string_view name) noexcept {
  return find_function(name,
                       {{"clGetDeviceGlobalVariablePointerINTEL", entry<get_variable_pointer>},
                        {"clEnqueueReadGlobalVariableINTEL", entry<enqueue_read_variable>},
                        {"clEnqueueWriteGlobalVariableINTEL", entry<enqueue_write_variable>}});
}

} // namespace cpudev::opencl
