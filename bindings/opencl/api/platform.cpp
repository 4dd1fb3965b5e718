// Listing the platform and its devices, and clGetPlatformInfo.
#include "api/device.hpp"
#include "api/entry.hpp"
#include "api/extensions.hpp"
#include "api/icd.hpp"

namespace cpudev::opencl {
namespace {

/// Answers a call that lists objects, of which there is just one.
template <class Find, class Handle>
void list_one(Find find_it, cl_uint capacity, Handle *handles, cl_uint *count) {
  require(handles != nullptr ? capacity != 0 : count != nullptr, CL_INVALID_VALUE,
          "there is no room for the list or for its length");
  if (count != nullptr) {
    *count = 0;
  }
  const Handle handle = handle_of(find_it());
  if (handles != nullptr) {
    *handles = handle;
  }
  if (count != nullptr) {
    *count = 1;
  }
}

void get_platform_ids(cl_uint capacity, cl_platform_id *platforms, cl_uint *count) {
  list_one(the_platform, capacity, platforms, count);
}

void get_device_ids(Platform &platform, cl_device_type type, cl_uint capacity,
                    cl_device_id *devices, cl_uint *count) {
  list_one([&]() -> Device & { return device_of_type(platform, type); }, capacity, devices, count);
}

Answer get_platform_info(Platform &platform, cl_platform_info query) {
  switch (query) {
  case CL_PLATFORM_PROFILE:
    return platform.text(CPUDEV_PLATFORM_INFO_PROFILE);
  case CL_PLATFORM_NAME:
    return platform.text(CPUDEV_PLATFORM_INFO_NAME);
  case CL_PLATFORM_VENDOR:
    return platform.text(CPUDEV_PLATFORM_INFO_VENDOR_NAME);
  case CL_PLATFORM_VERSION:
    return platform.version();
  case CL_PLATFORM_NUMERIC_VERSION:
    return Platform::numeric_version;
  case CL_PLATFORM_EXTENSIONS:
    return names_of(versioned_extensions({ExtensionKind::platform_api}));
  case CL_PLATFORM_EXTENSIONS_WITH_VERSION:
    return versioned_extensions({ExtensionKind::platform_api});
  case CL_PLATFORM_HOST_TIMER_RESOLUTION:
    return cl_ulong{platform.root->fact<size_t>(CPUDEV_DEVICE_INFO_PROFILING_TIMER_RESOLUTION)};
  case CL_PLATFORM_ICD_SUFFIX_KHR:
    return "CPUDEV";
  default:
    unknown_query();
  }
}

/// The compiler is a process that ends with each build, so there is nothing to unload.
void unload_platform_compiler(Platform &) {}

} // namespace

void add_platform_calls(cl_icd_dispatch &table) noexcept {
  table.clGetPlatformIDs = entry<get_platform_ids>;
  table.clGetPlatformInfo = entry<get_platform_info>;
  table.clGetDeviceIDs = entry<get_device_ids>;
  table.clUnloadPlatformCompiler = entry<unload_platform_compiler>;
  table.clUnloadCompiler = []() -> cl_int { return CL_SUCCESS; };
}

} // namespace cpudev::opencl
