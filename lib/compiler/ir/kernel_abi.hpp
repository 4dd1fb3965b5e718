// The structs and constants that generated code shares with the runtime.
#pragma once

#define CPUDEV_HOST_SIDE_
#include <cpudev/kernel.h>

#include <cstddef>

static_assert(sizeof(void *) == 8, "offsetof must give the layout of the targets, all 64-bit");
