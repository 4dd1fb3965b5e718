/* A kernel library that, like one linked with -ffast-math, changes the mode as it loads. */
#include <cpudev/kernel.h>

#include <fenv.h>
#include <unistd.h>

__attribute__((constructor)) static void spoil_float_mode(void) {
  fesetround(FE_UPWARD);
#ifdef __x86_64__
  const unsigned flush_and_denormals_are_zero = 0x8040;
  __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | flush_and_denormals_are_zero);
#endif
}

/* Raises `stage` to 1, stays in this library until it is 2, and raises it to 3. */
CPUDEV_KERNEL(stay, (int *, stage)) {
  __atomic_store_n(stage, 1, __ATOMIC_SEQ_CST);
  while (__atomic_load_n(stage, __ATOMIC_SEQ_CST) != 2) {
    usleep(20);
  }
  __atomic_store_n(stage, 3, __ATOMIC_SEQ_CST);
}

CPUDEV_LIBRARY(&stay_kernel)
