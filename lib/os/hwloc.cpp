#include "os/hwloc.hpp"

#include "os/fork_guard.hpp"
#include "os/process.hpp"

#include <cerrno>
#include <new>
#include <system_error>

#include <unistd.h>

namespace cpudev::os {
namespace {

/// "x86" runs the caller on every CPU in turn. The others enter drivers, and OpenCL's may be ours.
constexpr const char *unwanted_components[] = {"x86",  "pci",  "opencl", "gl",
                                               "cuda", "nvml", "rsmi",   "levelzero"};

HwlocTopology make_topology() {
  hwloc_topology_t topology = nullptr;
  if (hwloc_topology_init(&topology) != 0) {
    throw std::bad_alloc();
  }
  return HwlocTopology(topology);
}

void exclude(hwloc_topology_t topology, const char *component) {
  // The call fails for a component that is not installed, which is harmless.
  hwloc_topology_set_components(topology, HWLOC_TOPOLOGY_COMPONENTS_FLAG_BLACKLIST, component);
}

bool sysfs_describes(std::uint32_t cpu) {
  const std::string folder = concat("/sys/devices/system/cpu/cpu", cpu, "/topology/");
  return access((folder + "core_cpus").c_str(), R_OK) == 0 ||
         access((folder + "thread_siblings").c_str(), R_OK) == 0;
}

void load_synthetic(hwloc_topology_t topology, const std::string &text) {
  if (hwloc_topology_set_synthetic(topology, text.c_str()) != 0 ||
      hwloc_topology_load(topology) != 0) {
    fail(CPUDEV_ERROR_INVALID_SETTING, "HWLOC_SYNTHETIC is \"", text,
         "\"; it must describe a machine, as \"package:2 core:4 pu:2\" does");
  }
}

void load_xml(hwloc_topology_t topology, const std::string &path) {
  if (access(path.c_str(), R_OK) != 0) {
    const int error = errno;
    fail(CPUDEV_ERROR_INVALID_SETTING, "HWLOC_XMLFILE is \"", path,
         "\", which cannot be read: ", std::generic_category().message(error));
  }
  if (hwloc_topology_set_xml(topology, path.c_str()) != 0 || hwloc_topology_load(topology) != 0) {
    fail(CPUDEV_ERROR_INVALID_SETTING, "HWLOC_XMLFILE is \"", path,
         "\", which is not a topology that hwloc " HWLOC_VERSION " reads");
  }
}

void load_host(hwloc_topology_t topology, std::span<const std::uint32_t> cpus) {
  // Without sysfs, hwloc's Linux component gives up with a message on the standard error.
  if (!sysfs_describes(cpus.empty() ? 0 : cpus.front()) &&
      environment_variable("HWLOC_FSROOT") == nullptr) {
    exclude(topology, "linux");
  }
  if (hwloc_topology_load(topology) != 0) {
    const int error = errno;
    fail(error == ENOMEM ? CPUDEV_ERROR_OUT_OF_MEMORY : CPUDEV_ERROR_SYSTEM,
         "hwloc cannot examine this machine: ", std::generic_category().message(error));
  }
}

} // namespace

HwlocBitmap make_bitmap(std::span<const std::uint32_t> bits) {
  HwlocBitmap bitmap(hwloc_bitmap_alloc());
  if (!bitmap) {
    throw std::bad_alloc();
  }
  for (const std::uint32_t bit : bits) {
    if (hwloc_bitmap_set(bitmap.get(), bit) != 0) {
      throw std::bad_alloc();
    }
  }
  return bitmap;
}

std::vector<std::uint32_t> bits_of(hwloc_const_bitmap_t bitmap) {
  std::vector<std::uint32_t> bits;
  for (int bit = hwloc_bitmap_first(bitmap); bit != -1; bit = hwloc_bitmap_next(bitmap, bit)) {
    bits.push_back(bit);
  }
  return bits;
}

HwlocTopology load_topology(const Settings &settings, std::span<const std::uint32_t> cpus) {
  // hwloc takes locks of its own and loads plug-ins, neither of which a child could finish.
  const ForkGuard no_fork;
  HwlocTopology owner = make_topology();
  hwloc_topology_t topology = owner.get();
  hwloc_topology_set_flags(topology, HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED);
  hwloc_topology_set_icache_types_filter(topology, HWLOC_TYPE_FILTER_KEEP_ALL);
  for (const char *component : unwanted_components) {
    exclude(topology, component);
  }
  // hwloc would read these variables itself, but would pass over a bad value in silence.
  if (!settings.hwloc_synthetic.empty()) {
    load_synthetic(topology, settings.hwloc_synthetic);
  } else if (!settings.hwloc_xml_file.empty()) {
    load_xml(topology, settings.hwloc_xml_file);
  } else {
    load_host(topology, cpus);
  }
  return owner;
}

} // namespace cpudev::os
