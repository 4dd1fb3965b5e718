#include "scheduler/trace.hpp"
#include "api/boundary.hpp"
#include "queue/trace_file.hpp"

#include <cpudev/trace.h>

using namespace cpudev;

cpudev_bool cpudev_trace_enabled(void) { return scheduler::trace::is_on ? 1 : 0; }

cpudev_status cpudev_trace_flush(void) { return api::guard(queue::flush_trace); }
