// What the calls on builds, programs, kernels and targets share.
#pragma once

#include "api/boundary.hpp"
#include "device/device.hpp"

#include <string>

namespace cpudev::api {

/// The result stays valid after the device is released, because the machine outlives every device.
inline const host::Machine &machine_of(cpudev_device handle) {
  return *device::with_device(handle.id,
                              [](const device::Device &each) { return &each.machine(); });
}

inline const target::Isa &isa_of(cpudev_device handle) { return machine_of(handle).isa; }

/// A get_info function's last three arguments.
struct Reply {
  std::size_t size;
  void *value;
  std::size_t *size_ret;

  void operator()(const std::string &text) const {
    deliver(std::as_bytes(std::span(text.c_str(), text.size() + 1)), size, value, size_ret);
  }

  template <class Answer>
    requires std::has_unique_object_representations_v<Answer>
  void operator()(const Answer &answer) const {
    deliver(std::as_bytes(std::span(&answer, 1)), size, value, size_ret);
  }
};

} // namespace cpudev::api
