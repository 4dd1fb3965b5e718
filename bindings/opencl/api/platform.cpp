#include "platform.hpp"

#include "entry.hpp"
#include "text.hpp"

#include <cstdio>

namespace cpudev::opencl {

Platform::Platform() {
  if (cpudev_platform_get(1, &native, nullptr) != CPUDEV_SUCCESS) {
    // The loader drops a driver that fails here, and has no way to say why.
    std::fprintf(stderr, "libcpudev: %s\n", cpudev_error_message());
    fail(CL_PLATFORM_NOT_FOUND_KHR, cpudev_error_message());
  }
  Device::Native device;
  check(cpudev_device_get(native, CPUDEV_DEVICE_TYPE_CPU, 1, device.out(), nullptr));
  root = Ref<Device>::make(std::move(device), Ref<Device>());
}

Device &Platform::device_of_type(cl_device_type type) const {
  constexpr cl_device_type ours = CL_DEVICE_TYPE_DEFAULT | CL_DEVICE_TYPE_CPU;
  constexpr cl_device_type known =
      ours | CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_ACCELERATOR | CL_DEVICE_TYPE_CUSTOM;
  // CL_DEVICE_TYPE_ALL has 32 bits, but programs also ask with all 64.
  require((type & known) != 0, CL_INVALID_DEVICE_TYPE, "device_type is not a type of device");
  require((type & ours) != 0, CL_DEVICE_NOT_FOUND, "the only device is a CPU");
  return *root;
}

std::string Platform::version() const {
  return "OpenCL 3.0 " + ask_text(cpudev_platform_get_info, native, CPUDEV_PLATFORM_INFO_NAME) +
         ' ' + ask_text(cpudev_platform_get_info, native, CPUDEV_PLATFORM_INFO_VERSION);
}

Platform &the_platform() {
  // A static's initialisation holds a lock.
  const os::ForkGuard no_fork;
  static Platform &platform = *Ref<Platform>::make().leak();
  return platform;
}

std::vector<cl_name_version> with_version(std::string_view names, cl_version version) {
  std::vector<cl_name_version> list;
  for (const std::string &name : split(names, " ")) {
    cl_name_version &added = list.emplace_back();
    added.version = version;
    name.copy(added.name, sizeof added.name - 1);
  }
  return list;
}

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
  list_one([&]() -> Device & { return platform.device_of_type(type); }, capacity, devices, count);
}

Answer get_platform_info(Platform &platform, cl_platform_info query) {
  constexpr const char *extensions = "cl_khr_icd";
  switch (query) {
  case CL_PLATFORM_PROFILE:
    return ask_text(cpudev_platform_get_info, platform.native, CPUDEV_PLATFORM_INFO_PROFILE);
  case CL_PLATFORM_NAME:
    return ask_text(cpudev_platform_get_info, platform.native, CPUDEV_PLATFORM_INFO_NAME);
  case CL_PLATFORM_VENDOR:
    return ask_text(cpudev_platform_get_info, platform.native, CPUDEV_PLATFORM_INFO_VENDOR_NAME);
  case CL_PLATFORM_VERSION:
    return platform.version();
  case CL_PLATFORM_NUMERIC_VERSION:
    return opencl_version;
  case CL_PLATFORM_EXTENSIONS:
    return extensions;
  case CL_PLATFORM_EXTENSIONS_WITH_VERSION:
    return with_version(extensions, CL_MAKE_VERSION(1, 0, 0));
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
