#include "api/program_calls.hpp"
#include "program/selection.hpp"

#include <cpudev/target.h>

using namespace cpudev;

cpudev_status cpudev_select_binary(cpudev_device device, const char *const *targets, uint32_t count,
                                   uint32_t *selected) {
  return api::guard([&] {
    const target::Isa &isa = api::isa_of(device);
    api::require(targets, "targets");
    api::require(selected, "selected");
    for (std::uint32_t index = 0; index < count; ++index) {
      if (targets[index] == nullptr) {
        fail(CPUDEV_ERROR_INVALID_NULL_POINTER, "targets[", index, "] is NULL");
      }
    }
    if (count == 0) {
      fail(CPUDEV_ERROR_INVALID_SIZE, "count is 0");
    }
    *selected = program::select_target(isa, {targets, count});
  });
}

cpudev_status cpudev_target_check(cpudev_device device, const char *target) {
  return api::guard([&] {
    const target::Isa &isa = api::isa_of(device);
    api::require(target, "target");
    program::Capability(isa).require(target::Target::parse(target));
  });
}

cpudev_status cpudev_target_get_name(const char *target, size_t size, void *value,
                                     size_t *size_ret) {
  return api::guard([&] {
    api::require(target, "target");
    api::Reply{size, value, size_ret}(target::Target::parse(target).name());
  });
}

cpudev_status cpudev_device_enable_amx(cpudev_device device) {
  return api::guard([&] { program::enable_amx(api::isa_of(device)); });
}
