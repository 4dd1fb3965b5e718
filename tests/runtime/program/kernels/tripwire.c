/* Added to a library, this shows that it was loaded, and misbehaves as real constructors do. */
#include <cpudev/kernel.h>

#include <fenv.h>
#include <stdlib.h>

__attribute__((constructor)) static void trip(void) {
#ifdef __AVX2__
  __asm__ volatile("vpaddd %%ymm0, %%ymm0, %%ymm0; vzeroupper" : : : "xmm0");
#endif
  setenv("TRIPWIRE", getenv("TRIPWIRE") == NULL ? "once" : "again", 1);

  fesetround(FE_UPWARD);
#if defined(__x86_64__)
  __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | 0x8040);
#elif defined(__aarch64__)
  __asm__ volatile("mrs x0, fpcr; orr x0, x0, 1 << 24; msr fpcr, x0" : : : "x0");
#endif
}

__attribute__((destructor)) static void trip_again(void) { fesetround(FE_DOWNWARD); }
