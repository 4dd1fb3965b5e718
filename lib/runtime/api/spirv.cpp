#include "target/spirv.hpp"
#include "api/boundary.hpp"
#include "support/limits.hpp"

#include <cpudev/spirv.h>

using namespace cpudev;

cpudev_status cpudev_spirv_check(const void *spirv, size_t size) {
  return api::guard([&] {
    api::require(size != 0 ? spirv : "", "spirv");
    limits::build_bytes.check(size);
    target::check_spirv({static_cast<const char *>(spirv), size});
  });
}

cpudev_status cpudev_spirv_set_constant(void *spirv, size_t size, uint32_t id, const void *value,
                                        size_t value_size) {
  return api::guard([&] {
    api::require(size != 0 ? spirv : "", "spirv");
    api::require(value, "value");
    target::set_spec_constant({static_cast<char *>(spirv), size}, id,
                              {static_cast<const char *>(value), value_size});
  });
}
