/* Added to a library, this makes it need what no CPU has all of. */
#if defined(__x86_64__)
#define CPUDEV_EXTRA_FEATURES "+xop+avx512er"
#elif defined(__aarch64__)
#define CPUDEV_EXTRA_FEATURES "+sve_bits128+sve_bits256"
#endif

#include <cpudev/kernel.h>
