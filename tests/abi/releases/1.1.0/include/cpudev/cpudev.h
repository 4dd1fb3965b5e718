/** @file
 * The whole C API of libcpudev. A kernel library's source needs only `<cpudev/kernel.h>`.
 */
#ifndef CPUDEV_CPUDEV_H
#define CPUDEV_CPUDEV_H

#include <cpudev/base.h>
#include <cpudev/build.h>
#include <cpudev/capabilities.h>
#include <cpudev/check.h>
#include <cpudev/command.h>
#include <cpudev/device.h>
#include <cpudev/device_info.h>
#include <cpudev/event.h>
#include <cpudev/graph.h>
#include <cpudev/hardware.h>
#include <cpudev/launch.h>
#include <cpudev/memory.h>
#include <cpudev/parallel_for.h>
#include <cpudev/partition.h>
#include <cpudev/platform.h>
#include <cpudev/program.h>
#include <cpudev/query.h>
#include <cpudev/queue.h>
#include <cpudev/reduce.h>
#include <cpudev/spirv.h>
#include <cpudev/status.h>
#include <cpudev/target.h>
#include <cpudev/topology.h>
#include <cpudev/trace.h>
#include <cpudev/transfer.h>
#include <cpudev/version.h>

#endif
