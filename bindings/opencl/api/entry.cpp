#include "api/entry.hpp"

#include <new>

namespace cpudev::opencl {

cl_int report_exception(const Context *context) noexcept {
  Error error{};
  try {
    throw;
  } catch (const Error &thrown) {
    error = thrown;
  } catch (const std::bad_alloc &) {
    error = {CL_OUT_OF_HOST_MEMORY, "memory ran out"};
  } catch (...) {
    error = {CL_OUT_OF_RESOURCES, "the call ended in an unexpected exception"};
  }
  if (context != nullptr) {
    context->notify(error.reason);
  }
  return error.code;
}

} // namespace cpudev::opencl
