#pragma once

#include "core/event.hpp"

namespace cpudev::opencl {

/// Checks a list of events to wait for, which must share a context, and returns the first.
Event &check_event_list(cl_uint count, const cl_event *list);

} // namespace cpudev::opencl
