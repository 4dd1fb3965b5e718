#pragma once

#include "core/context.hpp"
#include "target/image.hpp"

#include <vector>

namespace cpudev::opencl {

/// A kernel argument copies its settings, so neither a kernel nor a launch refers to it.
struct Sampler {
  using Handle = cl_sampler;
  static constexpr cl_int invalid = CL_INVALID_SAMPLER;

  Sampler(Context &context, target::Sampler chosen) noexcept
      : owner(share(context)), settings(chosen) {}

  Context &context() const noexcept { return *owner; }

  Ref<Context> owner;
  target::Sampler settings;
  /// The list that clCreateSamplerWithProperties was given.
  std::vector<cl_sampler_properties> property_list;
};

} // namespace cpudev::opencl
