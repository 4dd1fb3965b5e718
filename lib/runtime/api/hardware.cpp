#include "api/boundary.hpp"
#include "device/device.hpp"
#include "device/prefetch.hpp"

#include <cpudev/hardware.h>

using namespace cpudev;
using namespace cpudev::api;
using device::Device;
using target::Element;

namespace {

uint32_t vector_width(const target::Isa &isa, cpudev_element_type type) {
  // By value of cpudev_element_type, from 1.
  static constexpr Element elements[] = {Element::int8,    Element::int8,   Element::int16,
                                         Element::int16,   Element::int32,  Element::int32,
                                         Element::int64,   Element::int64,  Element::float16,
                                         Element::float32, Element::float64};
  if (type == CPUDEV_ELEMENT_BF16) {
    return isa.has_bfloat16() ? isa.vector_width(Element::int16) : 0;
  }
  if (type == 0 || type > std::size(elements)) {
    fail(CPUDEV_ERROR_INVALID_ENUMERATION, type, " is not an element type");
  }
  return isa.vector_width(elements[type - 1]);
}

template <class T, class Fact>
cpudev_status get_fact(cpudev_device device, T *output, const char *name, Fact fact) {
  return guard([&] {
    const T value = device::with_device(device.id, fact);
    require(output, name);
    *output = value;
  });
}

} // namespace

void cpudev_prefetch(const void *address, size_t bytes) { device::prefetch(address, bytes); }

cpudev_status cpudev_device_get_cache_line_size(cpudev_device device, uint32_t *bytes) {
  return get_fact(device, bytes, "bytes",
                  [](const Device &held) { return held.cache_line_size(); });
}

cpudev_status cpudev_device_get_cache_size(cpudev_device device, uint64_t *bytes) {
  return get_fact(device, bytes, "bytes", [](const Device &held) {
    if (held.topology().last_level_cache_size == 0) {
      fail(CPUDEV_ERROR_UNSUPPORTED_ENUMERATION, "the size of this device's caches is not known");
    }
    return held.topology().last_level_cache_size;
  });
}

cpudev_status cpudev_device_get_vector_width(cpudev_device device, cpudev_element_type type,
                                             uint32_t *elements) {
  return get_fact(device, elements, "elements",
                  [type](const Device &held) { return vector_width(held.machine().isa, type); });
}

cpudev_status cpudev_device_get_clock_frequency(cpudev_device device, uint32_t *mhz) {
  return get_fact(device, mhz, "mhz", [](const Device &held) { return held.max_mhz(); });
}
