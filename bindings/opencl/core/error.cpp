#include "core/error.hpp"

namespace cpudev::opencl {
namespace {

constexpr struct {
  cpudev_status status;
  cl_int code;
} error_codes[] = {
    {CPUDEV_SUCCESS, CL_SUCCESS},
    {CPUDEV_ERROR_INVALID_NULL_POINTER, CL_INVALID_VALUE},
    {CPUDEV_ERROR_INVALID_SIZE, CL_INVALID_VALUE},
    {CPUDEV_ERROR_INVALID_VALUE, CL_INVALID_VALUE},
    {CPUDEV_ERROR_INVALID_RANGE, CL_INVALID_VALUE},
    {CPUDEV_ERROR_INVALID_OPERATION, CL_INVALID_OPERATION},
    {CPUDEV_ERROR_WAIT_FORBIDDEN, CL_INVALID_OPERATION},
    {CPUDEV_ERROR_INVALID_BINARY, CL_INVALID_BINARY},
    {CPUDEV_ERROR_UNSUPPORTED_TARGET, CL_INVALID_BINARY},
    {CPUDEV_ERROR_UNSUPPORTED_FORMAT, CL_INVALID_BINARY},
    {CPUDEV_ERROR_INVALID_DEVICE_PARTITION_COUNT, CL_INVALID_DEVICE_PARTITION_COUNT},
    {CPUDEV_ERROR_DEVICE_PARTITION_FAILED, CL_DEVICE_PARTITION_FAILED},
    {CPUDEV_ERROR_INVALID_GROUP_SIZE, CL_INVALID_WORK_GROUP_SIZE},
    {CPUDEV_ERROR_OUT_OF_MEMORY, CL_OUT_OF_HOST_MEMORY},
    {CPUDEV_ERROR_DEPENDENCY_FAILED, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST},
};

} // namespace

void fail(cl_int code, const char *reason) { throw Error{code, reason}; }

cl_int error_code(cpudev_status status) noexcept {
  for (const auto &row : error_codes) {
    if (row.status == status) {
      return row.code;
    }
  }
  return CL_OUT_OF_RESOURCES;
}

} // namespace cpudev::opencl
