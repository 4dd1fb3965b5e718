#include "os/cpu_report.hpp"

#include <cerrno>

#if defined(__x86_64__) || defined(__i386__)
#include <cpuid.h>
#include <sys/syscall.h>
#include <unistd.h>
#elif defined(__aarch64__)
#include <sys/auxv.h>
#include <sys/prctl.h>
#endif

namespace cpudev::os {

#if defined(__x86_64__) || defined(__i386__)

CpuReport capture_cpu_report() {
  CpuReport report;
#if defined(__LP64__)
  report.architecture = Architecture::x86_64;
#endif
  // Each of these traps in a virtual machine, so read only the leaves that lib/target looks at.
  report.cpuid = {{0},          {1},          {7},          {7, 1},       {0x16},      {0x24},
                  {0x80000000}, {0x80000001}, {0x80000002}, {0x80000003}, {0x80000004}};
  for (CpuidLeaf &leaf : report.cpuid) {
    __cpuid_count(leaf.leaf, leaf.subleaf, leaf.eax, leaf.ebx, leaf.ecx, leaf.edx);
  }
  if ((report.cpuid[1].ecx & bit_OSXSAVE) != 0) {
    std::uint32_t low = 0;
    std::uint32_t high = 0;
    asm volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    report.xcr0 = std::uint64_t{high} << 32 | low;
  }
  return report;
}

#elif defined(__aarch64__)

CpuReport capture_cpu_report() {
  CpuReport report;
  report.architecture = Architecture::aarch64;
  report.hwcap = getauxval(AT_HWCAP);
  report.hwcap2 = getauxval(AT_HWCAP2);
  if ((report.hwcap & HWCAP_CPUID) != 0) {
    std::uint64_t midr = 0;
    asm volatile("mrs %0, midr_el1" : "=r"(midr));
    report.midr = static_cast<std::uint32_t>(midr);
  }
  if (const int length = prctl(PR_SVE_GET_VL, 0, 0, 0, 0); length > 0) {
    report.sve_bytes = length & PR_SVE_VL_LEN_MASK;
  }
  return report;
}

#else

CpuReport capture_cpu_report() { return {}; }

#endif

#if defined(__x86_64__)

namespace {

// From <asm/prctl.h>, which lacks them before Linux 5.16.
constexpr long get_xcomp_perm = 0x1022;
constexpr long req_xcomp_perm = 0x1023;
constexpr long tile_data = 18;

} // namespace

bool amx_permitted() noexcept {
  std::uint64_t permitted = 0;
  return syscall(SYS_arch_prctl, get_xcomp_perm, &permitted) == 0 &&
         (permitted >> tile_data & 1) != 0;
}

int request_amx() noexcept {
  return syscall(SYS_arch_prctl, req_xcomp_perm, tile_data) == 0 ? 0 : errno;
}

#else

bool amx_permitted() noexcept { return false; }
int request_amx() noexcept { return ENOSYS; }

#endif

} // namespace cpudev::os
