#include "partition.hpp"

#include "format.hpp"
#include "names.hpp"

#include <fmt/core.h>

#include <charconv>

namespace cli {
namespace {

struct Scheme {
  const char *name;
  cpudev_partition_property property;
};

constexpr Scheme schemes[] = {
    {"numa", {CPUDEV_PARTITION_BY_AFFINITY_DOMAIN, CPUDEV_AFFINITY_DOMAIN_NUMA}},
    {"l4", {CPUDEV_PARTITION_BY_AFFINITY_DOMAIN, CPUDEV_AFFINITY_DOMAIN_L4_CACHE}},
    {"l3", {CPUDEV_PARTITION_BY_AFFINITY_DOMAIN, CPUDEV_AFFINITY_DOMAIN_L3_CACHE}},
    {"l2", {CPUDEV_PARTITION_BY_AFFINITY_DOMAIN, CPUDEV_AFFINITY_DOMAIN_L2_CACHE}},
    {"l1", {CPUDEV_PARTITION_BY_AFFINITY_DOMAIN, CPUDEV_AFFINITY_DOMAIN_L1_CACHE}},
    {"core-kind", {CPUDEV_PARTITION_BY_CORE_KIND, 0}},
};

std::vector<std::string> scheme_names() {
  std::vector<std::string> names;
  for (const Scheme &scheme : schemes) {
    names.emplace_back(scheme.name);
  }
  names.emplace_back("equally=N");
  return names;
}

cpudev_partition_property parse(const std::string &text) {
  const std::string name = normalized(text);
  for (const Scheme &scheme : schemes) {
    if (name == normalized(scheme.name)) {
      return scheme.property;
    }
  }
  constexpr std::string_view equally = "equally=";
  if (!name.starts_with(equally)) {
    throw UsageError(fmt::format("{} (--partition takes {})",
                                 unknown_name("scheme", text, scheme_names()),
                                 join(scheme_names())));
  }
  std::uint32_t units = 0;
  const char *end = name.data() + name.size();
  if (std::from_chars(name.data() + equally.size(), end, units).ptr != end || units == 0) {
    throw UsageError(fmt::format(
        "in '{}', N must be the compute units in each part: 1 or more, up to the device's", text));
  }
  return {CPUDEV_PARTITION_EQUALLY, units};
}

} // namespace

Option Partition::option(const std::string &purpose) {
  return {"-p,--partition", fmt::format("{}:\n{}", purpose, join(scheme_names())), &scheme_,
          "SCHEME"};
}

std::vector<Device> Partition::split(const Device &device) const {
  if (!scheme_) {
    return {};
  }
  const cpudev_partition_property property = parse(*scheme_);
  const cpudev_partition_request request{sizeof request, 1, &property};
  std::uint32_t count = 0;
  check(cpudev_device_partition(device.handle(), &request, 0, nullptr, &count));
  std::vector<cpudev_device> handles(count);
  check(cpudev_device_partition(device.handle(), &request, count, handles.data(), nullptr));
  return std::vector<Device>(handles.begin(), handles.end());
}

} // namespace cli
