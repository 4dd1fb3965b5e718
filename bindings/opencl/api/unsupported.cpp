// The calls of features that the device does not report, with the errors that OpenCL gives them.
// When a feature is added, its calls leave this file for one of their own.
#include "api/entry.hpp"
#include "api/icd.hpp"
#include "core/memory_object.hpp"
#include "core/program.hpp"
#include "core/queue.hpp"

#include <tuple>

namespace cpudev::opencl {
namespace {

/// Makes `call` check its first argument as a `Subject`, unless that is void, and fail with `code`.
template <class Subject, cl_int code, class Returned, class First, class... Rest>
void refuse(Returned(CL_API_CALL *&call)(First, Rest...)) noexcept {
  call = []([[maybe_unused]] First first, [[maybe_unused]] Rest... rest) -> Returned {
    cl_int error = code;
    if constexpr (!std::is_void_v<Subject>) {
      error = find<Subject>(first) != nullptr ? code : Subject::invalid;
    }
    if constexpr (std::is_pointer_v<Returned>) {
      if (cl_int *errcode_ret = std::get<sizeof...(rest) - 1>(std::tie(rest...))) {
        *errcode_ret = error;
      }
      return nullptr;
    } else {
      return error;
    }
  };
}

template <class Subject, cl_int code, class... Calls> void refuse_all(Calls &...calls) noexcept {
  (refuse<Subject, code>(calls), ...);
}

} // namespace

void add_unsupported_calls(cl_icd_dispatch &table) noexcept {
  // Pipes
  refuse_all<Context, CL_INVALID_OPERATION>(table.clCreatePipe);
  refuse_all<void, CL_INVALID_MEM_OBJECT>(table.clGetPipeInfo);

  // Changing a queue, which only a device of OpenCL 1.0 must allow
  refuse<Queue, CL_INVALID_OPERATION>(table.clSetCommandQueueProperty);

  // Queues on the device, and clean-up kernels
  refuse<Context, CL_INVALID_OPERATION>(table.clSetDefaultDeviceCommandQueue);
  refuse<Program, CL_INVALID_OPERATION>(table.clSetProgramReleaseCallback);

  // Extensions that the loader exports, whether a driver has them or not
  refuse_all<void, CL_INVALID_CONTEXT>(
      table.clCreateFromGLBuffer, table.clCreateFromGLTexture, table.clCreateFromGLTexture2D,
      table.clCreateFromGLTexture3D, table.clCreateFromGLRenderbuffer,
      table.clCreateEventFromGLsyncKHR, table.clEnqueueAcquireGLObjects,
      table.clEnqueueReleaseGLObjects);
  refuse_all<MemoryObject, CL_INVALID_GL_OBJECT>(table.clGetGLObjectInfo, table.clGetGLTextureInfo);
  refuse_all<void, CL_INVALID_OPERATION>(
      table.clGetGLContextInfoKHR, table.clCreateFromEGLImageKHR, table.clCreateEventFromEGLSyncKHR,
      table.clEnqueueAcquireEGLObjectsKHR, table.clEnqueueReleaseEGLObjectsKHR,
      table.clCreateSubDevicesEXT, table.clRetainDeviceEXT, table.clReleaseDeviceEXT);
}

} // namespace cpudev::opencl
