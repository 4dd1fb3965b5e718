// Creating and querying contexts.
#include "core/context.hpp"
#include "api/device.hpp"
#include "api/entry.hpp"
#include "api/icd.hpp"

#include <bit>

namespace cpudev::opencl {
namespace {

std::vector<cl_context_properties> read_context_properties(const cl_context_properties *given) {
  if (given == nullptr) {
    return {};
  }
  const cl_context_properties *next = given;
  for (; *next != 0; next += 2) {
    for (const cl_context_properties *earlier = given; earlier != next; earlier += 2) {
      require(*earlier != *next, CL_INVALID_PROPERTY, "a property is given twice");
    }
    if (*next == CL_CONTEXT_PLATFORM) {
      resolve<Platform>(std::bit_cast<cl_platform_id>(next[1]));
    } else {
      require(*next == CL_CONTEXT_INTEROP_USER_SYNC && (next[1] == CL_FALSE || next[1] == CL_TRUE),
              CL_INVALID_PROPERTY, "a property, or its value, is not supported");
    }
  }
  return {given, next + 1};
}

Result<cl_context> create_context(const cl_context_properties *properties, cl_uint count,
                                  const cl_device_id *list, Context::Listener listener,
                                  void *user) {
  require(list != nullptr && count != 0, CL_INVALID_VALUE, "there are no devices");
  Devices devices;
  for (cl_uint i = 0; i < count; ++i) {
    if (Device &device = resolve<Device>(list[i]); !contains(devices, device)) {
      devices.push_back(share(device));
    }
  }
  std::vector<cl_context_properties> checked = read_context_properties(properties);
  require(listener != nullptr || user == nullptr, CL_INVALID_VALUE,
          "there is user_data, but no pfn_notify");
  return {publish(Ref<Context>::make(std::move(checked), std::move(devices), listener, user))};
}

Result<cl_context> create_context_from_type(const cl_context_properties *properties,
                                            cl_device_type type, Context::Listener listener,
                                            void *user) {
  cl_device_id device = handle_of(device_of_type(the_platform(), type));
  return create_context(properties, 1, &device, listener, user);
}

Answer get_context_info(Context &context, cl_context_info query) {
  switch (query) {
  case CL_CONTEXT_REFERENCE_COUNT:
    return reference_count(context);
  case CL_CONTEXT_NUM_DEVICES:
    return static_cast<cl_uint>(context.devices.size());
  case CL_CONTEXT_DEVICES:
    return handles_of(context.devices);
  case CL_CONTEXT_PROPERTIES:
    return context.properties;
  default:
    unknown_query();
  }
}

} // namespace

void add_context_calls(cl_icd_dispatch &table) noexcept {
  table.clCreateContext = entry<create_context>;
  table.clCreateContextFromType = entry<create_context_from_type>;
  table.clRetainContext = entry<retain_object<Context>>;
  table.clReleaseContext = entry<release_object<Context>>;
  table.clGetContextInfo = entry<get_context_info>;
  table.clSetContextDestructorCallback = entry<add_destructor<Context>>;
}

} // namespace cpudev::opencl
