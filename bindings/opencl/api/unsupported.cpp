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

void get_image_formats(Context &, cl_mem_flags, cl_mem_object_type type, cl_uint capacity,
                       cl_image_format *formats, cl_uint *count) {
  require(type >= CL_MEM_OBJECT_IMAGE2D && type <= CL_MEM_OBJECT_IMAGE1D_BUFFER, CL_INVALID_VALUE,
          "image_type is not a type of image");
  require(capacity != 0 || formats == nullptr, CL_INVALID_VALUE, "num_entries is zero");
  if (count != nullptr) {
    *count = 0;
  }
}

} // namespace

void add_unsupported_calls(cl_icd_dispatch &table) noexcept {
  // Images, samplers and pipes
  table.clGetSupportedImageFormats = entry<get_image_formats>;
  refuse_all<Context, CL_INVALID_OPERATION>(
      table.clCreateImage, table.clCreateImageWithProperties, table.clCreateImage2D,
      table.clCreateImage3D, table.clCreateSampler, table.clCreateSamplerWithProperties,
      table.clCreatePipe);
  refuse_all<Queue, CL_INVALID_OPERATION>(
      table.clEnqueueReadImage, table.clEnqueueWriteImage, table.clEnqueueFillImage,
      table.clEnqueueCopyImage, table.clEnqueueCopyImageToBuffer, table.clEnqueueCopyBufferToImage,
      table.clEnqueueMapImage);
  refuse_all<void, CL_INVALID_MEM_OBJECT>(table.clGetImageInfo, table.clGetPipeInfo);
  refuse_all<void, CL_INVALID_SAMPLER>(table.clRetainSampler, table.clReleaseSampler,
                                       table.clGetSamplerInfo);

  // Queues on the device, intermediate languages and clean-up kernels
  refuse_all<Context, CL_INVALID_OPERATION>(table.clSetDefaultDeviceCommandQueue,
                                            table.clCreateProgramWithIL);
  refuse_all<Program, CL_INVALID_OPERATION>(table.clSetProgramSpecializationConstant,
                                            table.clSetProgramReleaseCallback);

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
