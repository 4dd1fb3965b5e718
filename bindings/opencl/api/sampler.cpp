// Creating and querying samplers.
#include "core/sampler.hpp"
#include "api/entry.hpp"
#include "api/icd.hpp"

namespace cpudev::opencl {
namespace {

static_assert(CL_ADDRESS_MIRRORED_REPEAT - CL_ADDRESS_NONE ==
              static_cast<int>(target::Addressing::mirrored_repeat));

/// The parameters are as wide as a property, so that no bits of one are lost before the check.
Ref<Sampler> make_sampler(Context &context, cl_sampler_properties normalized,
                          cl_sampler_properties addressing, cl_sampler_properties filter) {
  require(normalized == CL_FALSE || normalized == CL_TRUE, CL_INVALID_VALUE,
          "normalized_coords is neither CL_TRUE nor CL_FALSE");
  require(addressing >= CL_ADDRESS_NONE && addressing <= CL_ADDRESS_MIRRORED_REPEAT,
          CL_INVALID_VALUE, "the addressing mode is unknown");
  require(filter == CL_FILTER_NEAREST || filter == CL_FILTER_LINEAR, CL_INVALID_VALUE,
          "the filter mode is unknown");
  return Ref<Sampler>::make(
      context, target::Sampler{normalized == CL_TRUE,
                               static_cast<target::Addressing>(addressing - CL_ADDRESS_NONE),
                               filter == CL_FILTER_LINEAR});
}

Result<cl_sampler> create_sampler(Context &context, cl_bool normalized,
                                  cl_addressing_mode addressing, cl_filter_mode filter) {
  return {publish(make_sampler(context, normalized, addressing, filter))};
}

Result<cl_sampler> create_sampler_with_properties(Context &context,
                                                  const cl_sampler_properties *properties) {
  struct Property {
    cl_sampler_properties name;
    cl_sampler_properties value;
    bool is_given = false;
  };
  std::array<Property, 3> known{{{CL_SAMPLER_NORMALIZED_COORDS, CL_TRUE},
                                 {CL_SAMPLER_ADDRESSING_MODE, CL_ADDRESS_CLAMP},
                                 {CL_SAMPLER_FILTER_MODE, CL_FILTER_NEAREST}}};
  const cl_sampler_properties *next = properties;
  for (; next != nullptr && *next != 0; next += 2) {
    const auto found = std::ranges::find(known, *next, &Property::name);
    require(found != known.end(), CL_INVALID_VALUE, "a property of the sampler is unknown");
    require(!found->is_given, CL_INVALID_VALUE, "a property of the sampler is given twice");
    *found = {next[0], next[1], true};
  }
  Ref<Sampler> sampler = make_sampler(context, known[0].value, known[1].value, known[2].value);
  if (properties != nullptr) {
    sampler->property_list.assign(properties, next + 1);
  }
  return {publish(std::move(sampler))};
}

Answer get_sampler_info(Sampler &sampler, cl_sampler_info query) {
  switch (query) {
  case CL_SAMPLER_REFERENCE_COUNT:
    return reference_count(sampler);
  case CL_SAMPLER_CONTEXT:
    return handle_of(sampler.owner);
  case CL_SAMPLER_NORMALIZED_COORDS:
    return sampler.settings.is_normalized;
  case CL_SAMPLER_ADDRESSING_MODE:
    return CL_ADDRESS_NONE + static_cast<cl_addressing_mode>(sampler.settings.addressing);
  case CL_SAMPLER_FILTER_MODE:
    return static_cast<cl_filter_mode>(sampler.settings.is_linear ? CL_FILTER_LINEAR
                                                                  : CL_FILTER_NEAREST);
  case CL_SAMPLER_PROPERTIES:
    return sampler.property_list;
  default:
    unknown_query();
  }
}

} // namespace

void add_sampler_calls(cl_icd_dispatch &table) noexcept {
  table.clCreateSampler = entry<create_sampler>;
  table.clCreateSamplerWithProperties = entry<create_sampler_with_properties>;
  table.clRetainSampler = entry<retain_object<Sampler>>;
  table.clReleaseSampler = entry<release_object<Sampler>>;
  table.clGetSamplerInfo = entry<get_sampler_info>;
}

} // namespace cpudev::opencl
