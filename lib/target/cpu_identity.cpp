#include "target/cpu_identity.hpp"

#include "support/text.hpp"
#include "target/cpuid.hpp"

#include <bit>

namespace cpudev::target {
namespace {

constexpr std::uint32_t intel = 0x8086;
constexpr std::uint32_t amd = 0x1022;
constexpr std::uint32_t arm = 0x13b5;

struct X86Models {
  std::uint32_t vendor_id;
  std::uint32_t family;
  std::uint32_t first_model;
  std::uint32_t last_model;
  const char *name;
  IntelServer server = IntelServer::none;
};

/// The first row that matches counts.
constexpr X86Models x86_models[]{
    {intel, 6, 0x0f, 0x0f, "Core 2"},
    {intel, 6, 0x17, 0x17, "Penryn"},
    {intel, 6, 0x1a, 0x1a, "Nehalem"},
    {intel, 6, 0x1e, 0x1f, "Nehalem"},
    {intel, 6, 0x2e, 0x2e, "Nehalem"},
    {intel, 6, 0x25, 0x25, "Westmere"},
    {intel, 6, 0x2c, 0x2c, "Westmere"},
    {intel, 6, 0x2f, 0x2f, "Westmere"},
    {intel, 6, 0x2a, 0x2a, "Sandy Bridge"},
    {intel, 6, 0x2d, 0x2d, "Sandy Bridge"},
    {intel, 6, 0x3a, 0x3a, "Ivy Bridge"},
    {intel, 6, 0x3e, 0x3e, "Ivy Bridge"},
    {intel, 6, 0x3c, 0x3c, "Haswell"},
    {intel, 6, 0x3f, 0x3f, "Haswell"},
    {intel, 6, 0x45, 0x46, "Haswell"},
    {intel, 6, 0x3d, 0x3d, "Broadwell"},
    {intel, 6, 0x47, 0x47, "Broadwell"},
    {intel, 6, 0x4f, 0x4f, "Broadwell"},
    {intel, 6, 0x56, 0x56, "Broadwell"},
    {intel, 6, 0x4e, 0x4e, "Skylake"},
    {intel, 6, 0x55, 0x55, "Skylake"},
    {intel, 6, 0x5e, 0x5e, "Skylake"},
    {intel, 6, 0x8e, 0x8e, "Kaby Lake"},
    {intel, 6, 0x9e, 0x9e, "Kaby Lake"},
    {intel, 6, 0xa5, 0xa6, "Comet Lake"},
    {intel, 6, 0x6a, 0x6a, "Ice Lake"},
    {intel, 6, 0x6c, 0x6c, "Ice Lake"},
    {intel, 6, 0x7d, 0x7e, "Ice Lake"},
    {intel, 6, 0x8c, 0x8d, "Tiger Lake"},
    {intel, 6, 0xa7, 0xa7, "Rocket Lake"},
    {intel, 6, 0x97, 0x97, "Alder Lake"},
    {intel, 6, 0x9a, 0x9a, "Alder Lake"},
    {intel, 6, 0xb7, 0xb7, "Raptor Lake"},
    {intel, 6, 0xba, 0xba, "Raptor Lake"},
    {intel, 6, 0xbf, 0xbf, "Raptor Lake"},
    {intel, 6, 0xaa, 0xaa, "Meteor Lake"},
    {intel, 6, 0xac, 0xac, "Meteor Lake"},
    {intel, 6, 0xb5, 0xb5, "Arrow Lake"},
    {intel, 6, 0xc5, 0xc6, "Arrow Lake"},
    {intel, 6, 0xbd, 0xbd, "Lunar Lake"},
    {intel, 6, 0xcc, 0xcc, "Panther Lake"},
    {intel, 6, 0x5c, 0x5c, "Goldmont"},
    {intel, 6, 0x5f, 0x5f, "Goldmont"},
    {intel, 6, 0x7a, 0x7a, "Goldmont Plus"},
    {intel, 6, 0x86, 0x86, "Tremont"},
    {intel, 6, 0x96, 0x96, "Tremont"},
    {intel, 6, 0x9c, 0x9c, "Tremont"},
    {intel, 6, 0xbe, 0xbe, "Gracemont"},
    {intel, 6, 0xaf, 0xaf, "Sierra Forest"},
    {intel, 6, 0xdd, 0xdd, "Clearwater Forest"},
    {intel, 6, 0x8f, 0x8f, "Sapphire Rapids", IntelServer::sapphire_rapids},
    {intel, 6, 0xcf, 0xcf, "Emerald Rapids", IntelServer::sapphire_rapids},
    {intel, 6, 0xad, 0xae, "Granite Rapids", IntelServer::granite_rapids},
    {intel, 19, 0x01, 0x01, "Diamond Rapids", IntelServer::diamond_rapids},
    {amd, 0x10, 0x00, 0xff, "K10"},
    {amd, 0x15, 0x02, 0x02, "Piledriver"},
    {amd, 0x15, 0x00, 0x0f, "Bulldozer"},
    {amd, 0x15, 0x10, 0x1f, "Piledriver"},
    {amd, 0x15, 0x30, 0x3f, "Steamroller"},
    {amd, 0x15, 0x60, 0x7f, "Excavator"},
    {amd, 0x16, 0x00, 0x0f, "Jaguar"},
    {amd, 0x17, 0x00, 0x2f, "Zen"},
    {amd, 0x17, 0x50, 0x5f, "Zen"},
    {amd, 0x17, 0x30, 0xaf, "Zen 2"},
    {amd, 0x19, 0x00, 0x0f, "Zen 3"},
    {amd, 0x19, 0x20, 0x5f, "Zen 3"},
    {amd, 0x19, 0x10, 0xaf, "Zen 4"},
    {amd, 0x1a, 0x00, 0x4f, "Zen 5"},
    {amd, 0x1a, 0x60, 0x7f, "Zen 5"},
    {amd, 0x1a, 0xd0, 0xd7, "Zen 5"},
    {amd, 0x1a, 0x50, 0x5f, "Zen 6"},
    {amd, 0x1a, 0x80, 0xaf, "Zen 6"},
    {amd, 0x1a, 0xc0, 0xef, "Zen 6"},
};

struct ArmImplementer {
  std::uint32_t code;
  const char *name;
};

constexpr ArmImplementer arm_implementers[]{
    {0x41, "Arm"},       {0x42, "Broadcom"}, {0x43, "Cavium"},   {0x46, "Fujitsu"},
    {0x48, "HiSilicon"}, {0x4e, "NVIDIA"},   {0x51, "Qualcomm"}, {0x61, "Apple"},
    {0x6d, "Microsoft"}, {0xc0, "Ampere"}};

struct ArmCore {
  std::uint32_t implementer;
  std::uint32_t part;
  const char *name;
};

constexpr ArmCore arm_cores[]{
    {0x41, 0xd03, "Cortex-A53"},  {0x41, 0xd04, "Cortex-A35"},  {0x41, 0xd05, "Cortex-A55"},
    {0x41, 0xd07, "Cortex-A57"},  {0x41, 0xd08, "Cortex-A72"},  {0x41, 0xd09, "Cortex-A73"},
    {0x41, 0xd0a, "Cortex-A75"},  {0x41, 0xd0b, "Cortex-A76"},  {0x41, 0xd0d, "Cortex-A77"},
    {0x41, 0xd41, "Cortex-A78"},  {0x41, 0xd44, "Cortex-X1"},   {0x41, 0xd46, "Cortex-A510"},
    {0x41, 0xd47, "Cortex-A710"}, {0x41, 0xd48, "Cortex-X2"},   {0x41, 0xd4d, "Cortex-A715"},
    {0x41, 0xd4e, "Cortex-X3"},   {0x41, 0xd80, "Cortex-A520"}, {0x41, 0xd81, "Cortex-A720"},
    {0x41, 0xd82, "Cortex-X4"},   {0x41, 0xd85, "Cortex-X925"}, {0x41, 0xd87, "Cortex-A725"},
    {0x41, 0xd0c, "Neoverse N1"}, {0x41, 0xd49, "Neoverse N2"}, {0x41, 0xd8e, "Neoverse N3"},
    {0x41, 0xd40, "Neoverse V1"}, {0x41, 0xd4f, "Neoverse V2"}, {0x41, 0xd84, "Neoverse V3"},
    {0x43, 0x0af, "ThunderX2"},   {0x46, 0x001, "A64FX"},       {0x48, 0xd01, "TaiShan V110"},
    {0x4e, 0x004, "Carmel"},      {0x51, 0x001, "Oryon"},       {0x6d, 0xd49, "Cobalt 100"},
    {0xc0, 0xac3, "AmpereOne"},   {0xc0, 0xac4, "AmpereOne"}};

/// The text that cpuid packs into registers, up to its NUL and without padding.
std::string unpack(std::initializer_list<std::uint32_t> registers) {
  std::string text;
  for (const std::uint32_t word : registers) {
    for (int shift = 0; shift < 32; shift += 8) {
      text += static_cast<char>(word >> shift);
    }
  }
  text.resize(std::min(text.size(), text.find('\0')));
  text.erase(text.find_last_not_of(' ') + 1);
  return text.erase(0, text.find_first_not_of(' '));
}

void name_x86_model(CpuIdentity &cpu) {
  const std::uint32_t base_family = cpu.signature >> 8 & 0xf;
  const std::uint32_t family = base_family + (base_family == 0xf ? cpu.signature >> 20 & 0xff : 0);
  const std::uint32_t model = (cpu.signature >> 4 & 0xf) | (cpu.signature >> 12 & 0xf0);
  for (const X86Models &row : x86_models) {
    if (row.vendor_id == cpu.vendor_id && row.family == family && row.first_model <= model &&
        model <= row.last_model) {
      cpu.microarchitecture = row.name;
      cpu.intel_server = row.server;
      break;
    }
  }
  // Three generations of server share this model, and differ in their stepping.
  if (const std::uint32_t stepping = cpu.signature & 0xf;
      cpu.vendor_id == intel && family == 6 && model == 0x55 && stepping >= 5) {
    cpu.microarchitecture = stepping >= 10 ? "Cooper Lake" : "Cascade Lake";
  }
}

CpuIdentity identify_x86(const os::CpuReport &report) {
  CpuIdentity cpu;
  const os::CpuidLeaf vendor = cpuid(report, 0);
  cpu.vendor = unpack({vendor.ebx, vendor.edx, vendor.ecx});
  cpu.vendor_id = cpu.vendor == "GenuineIntel" ? intel : cpu.vendor == "AuthenticAMD" ? amd : 0;

  const os::CpuidLeaf a = cpuid(report, 0x80000002);
  const os::CpuidLeaf b = cpuid(report, 0x80000003);
  const os::CpuidLeaf c = cpuid(report, 0x80000004);
  cpu.brand =
      unpack({a.eax, a.ebx, a.ecx, a.edx, b.eax, b.ebx, b.ecx, b.edx, c.eax, c.ebx, c.ecx, c.edx});

  const os::CpuidLeaf basic = cpuid(report, 1);
  cpu.signature = basic.eax;
  const bool has_clflush = (basic.edx >> 19 & 1) != 0;
  const std::uint32_t line = (basic.ebx >> 8 & 0xff) * 8;
  cpu.cache_line = has_clflush && std::has_single_bit(line) ? line : 0;
  cpu.max_mhz = cpuid(report, 0x16).ebx & 0xffff;
  name_x86_model(cpu);
  return cpu;
}

CpuIdentity identify_arm(std::uint32_t midr) {
  CpuIdentity cpu;
  cpu.signature = midr;
  const std::uint32_t implementer = midr >> 24;
  for (const ArmImplementer &row : arm_implementers) {
    if (row.code == implementer) {
      cpu.vendor = row.name;
    }
  }
  cpu.vendor_id = cpu.vendor == "Arm" ? arm : 0;
  for (const ArmCore &row : arm_cores) {
    if (row.implementer == implementer && row.part == (midr >> 4 & 0xfff)) {
      cpu.microarchitecture = row.name;
      cpu.brand = concat(cpu.vendor, ' ', row.name);
    }
  }
  return cpu;
}

} // namespace

CpuIdentity identify_cpu(const os::CpuReport &report) {
  return report.cpuid.empty() ? identify_arm(report.midr) : identify_x86(report);
}

} // namespace cpudev::target
