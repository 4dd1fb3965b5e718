// What every part of the library uses.
#include <opencl-c-base.h>

#define BUILTIN __attribute__((overloadable, always_inline))
#define HELPER static __attribute__((overloadable, always_inline, unused))
// Runs once for each active work-item.
#define OUTLINED __attribute__((noinline))
#define CONST __attribute__((const))

#define RARELY(condition) __builtin_expect(condition, 0)

#define PASTE_(a, b) a##b
#define PASTE(a, b) PASTE_(a, b)

// Facts about the target, which library.cpp turns into constants.
CONST bool cpudev_has_fma(void);
CONST bool cpudev_has_rounding(void);
CONST bool cpudev_has_avx2(void);
CONST bool cpudev_has_avx512(void);
