/// @file
/// Traces, which `CPUDEV_TRACE=FILE` in the environment turns on.
#ifndef CPUDEV_CPP_TRACE_HPP
#define CPUDEV_CPP_TRACE_HPP

#include <cpudev/cpp/error.hpp>

CPUDEV_BEGIN_NAMESPACE

/// Whether this process is being traced. Tracing starts when the platform is first got.
inline bool trace_enabled() noexcept { return cpudev_trace_enabled() != 0; }

/// Writes the records held so far. See cpudev_trace_flush().
inline void trace_flush() { check(cpudev_trace_flush()); }

CPUDEV_END_NAMESPACE

#endif
