// The two APIs that the driver joins.
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_icd.h>

#include <cpudev/cpudev.h>
