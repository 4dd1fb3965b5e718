/* Precedes every OpenCL C source. */
#pragma clang system_header

/* Clang takes these to mean that every optional feature is present. */
#undef __SPIR
#undef __SPIR__
#undef __SPIR64
#undef __SPIR64__
#undef __IMAGE_SUPPORT__

#define __OPENCL_VERSION__ 300
#define __CPUDEV__ 1

#include "opencl-c-base.h"
