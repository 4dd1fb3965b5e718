package cpudev

// #include <cpudev/cpudev.h>
import "C"

import "sync/atomic"

// TraceEnabled reports whether CPUDEV_TRACE asked for a trace. Tracing starts in [GetPlatform].
func TraceEnabled() bool { return C.cpudev_trace_enabled() != 0 }

// FlushTrace writes the trace's records so far, and does nothing without a trace. Every wait and
// blocking call does so too, since Go runs no exit handlers. Call this for work that is never waited
// for, or to learn whether the file can be written.
func FlushTrace() error {
	return call(func() C.cpudev_status { return C.cpudev_trace_flush() })
}

// tracing is TraceEnabled without the cost of a C call.
var tracing atomic.Bool

func flushIfTracing() {
	if tracing.Load() {
		C.cpudev_trace_flush() // A full disk is not a failure of the work that was traced.
	}
}

// flushAfterWait skips the flush in a nested call, where it would lengthen the outer call's times.
func flushAfterWait() {
	if tracing.Load() && MayWait() {
		flushIfTracing()
	}
}
