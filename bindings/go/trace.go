package cpudev

// #include <cpudev/cpudev.h>
import "C"

// TraceEnabled reports whether CPUDEV_TRACE asked for a trace. Tracing starts in [GetPlatform].
func TraceEnabled() bool { return C.cpudev_trace_enabled() != 0 }

// FlushTrace writes the trace's records so far, and does nothing without a trace. Call it before the
// program ends: Go does not run the exit handler that would.
func FlushTrace() error {
	return call(func() C.cpudev_status { return C.cpudev_trace_flush() })
}
