#include "host/described_cpu.hpp"

#include "support/parse.hpp"

#include <algorithm>
#include <array>

namespace cpudev::host {
namespace {

/// An info attribute of the first package, or of a machine that has no packages.
std::string_view info_attribute(hwloc_topology_t machine, const char *name) {
  for (hwloc_obj_t object :
       {hwloc_get_obj_by_type(machine, HWLOC_OBJ_PACKAGE, 0), hwloc_get_root_obj(machine)}) {
    if (const char *value =
            object != nullptr ? hwloc_obj_get_info_by_name(object, name) : nullptr) {
      return parse::trim(value);
    }
  }
  return {};
}

std::uint32_t numeric_attribute(hwloc_topology_t machine, const char *name) {
  const std::string_view text = info_attribute(machine, name);
  const auto number =
      text.starts_with("0x") ? parse::number(text.substr(2), 16) : parse::number(text);
  return static_cast<std::uint32_t>(number.value_or(0));
}

os::CpuidLeaf vendor_leaf(std::string_view vendor) {
  std::array<std::uint32_t, 3> words{};
  for (std::size_t i = 0; i < std::min(vendor.size(), sizeof words); ++i) {
    words[i / 4] |= std::uint32_t{static_cast<unsigned char>(vendor[i])} << i % 4 * 8;
  }
  return {.eax = 1, .ebx = words[0], .ecx = words[2], .edx = words[1]};
}

std::uint32_t x86_signature(std::uint32_t family, std::uint32_t model, std::uint32_t stepping) {
  const std::uint32_t base_family = std::min(family, 15U);
  return (family - base_family) << 20 | (model >> 4) << 16 | base_family << 8 | (model & 15) << 4 |
         stepping;
}

} // namespace

os::CpuReport described_cpu_report(hwloc_topology_t machine) {
  const auto number = [machine](const char *name) { return numeric_attribute(machine, name); };
  if (const std::uint32_t implementer = number("CPUImplementer")) {
    constexpr std::uint32_t features_are_in_id_registers = 0xf << 16;
    return {.architecture = number("CPUArchitecture") >= 8 ? os::Architecture::aarch64
                                                           : os::Architecture::other,
            .midr = implementer << 24 | number("CPUVariant") << 20 | features_are_in_id_registers |
                    number("CPUPart") << 4 | number("CPURevision")};
  }
  if (const std::uint32_t family = number("CPUFamilyNumber")) {
    return {
        .architecture = os::Architecture::x86_64,
        .cpuid = {vendor_leaf(info_attribute(machine, "CPUVendor")),
                  {.leaf = 1,
                   .eax = x86_signature(family, number("CPUModelNumber"), number("CPUStepping"))}}};
  }
  const std::string_view kernel_name = info_attribute(machine, "Architecture");
  return {.architecture = kernel_name == "x86_64"    ? os::Architecture::x86_64
                          : kernel_name == "aarch64" ? os::Architecture::aarch64
                                                     : os::Architecture::other};
}

std::string described_cpu_brand(hwloc_topology_t machine) {
  return std::string(info_attribute(machine, "CPUModel"));
}

} // namespace cpudev::host
