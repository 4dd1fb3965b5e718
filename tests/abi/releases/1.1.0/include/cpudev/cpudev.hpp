/// @file
/// The whole C++ API of libcpudev. It is header-only, and needs C++17.
#ifndef CPUDEV_CPUDEV_HPP
#define CPUDEV_CPUDEV_HPP

#include <cpudev/cpp/build.hpp>
#include <cpudev/cpp/check.hpp>
#include <cpudev/cpp/device.hpp>
#include <cpudev/cpp/lambda_kernel.hpp>
#include <cpudev/cpp/memory.hpp>
#include <cpudev/cpp/program.hpp>
#include <cpudev/cpp/queue.hpp>
#include <cpudev/cpp/target.hpp>
#include <cpudev/cpp/trace.hpp>

#endif
