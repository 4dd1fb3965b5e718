package cpudev

// #include <cpudev/cpudev.h>
import "C"

// These are the only ways from C into Go. shim.c calls them.

//export cpudevGoRange
func cpudevGoRange(token C.uintptr_t, begin, end C.uint64_t) C.int32_t {
	t := taskOf(token)
	return t.run(func() error { return t.rangeFunc(int(begin), int(end)) })
}

//export cpudevGoGroups
func cpudevGoGroups(state *C.cpudev_kernel_state, first, end C.uint64_t) C.int32_t {
	t := taskOf(*(*C.uintptr_t)(state.arguments))
	return t.run(func() error { return runGroups(t.groupFunc, state, first, end) })
}

//export cpudevGoAccumulate
func cpudevGoAccumulate(token C.uintptr_t, begin, end C.uint64_t, number *C.uint32_t) C.int32_t {
	t := taskOf(token)
	return t.run(func() error { return t.reducer.accumulate(number, int(begin), int(end)) })
}

//export cpudevGoEmit
func cpudevGoEmit(token C.uintptr_t, begin, end C.uint64_t, number *C.uint32_t) C.int32_t {
	t := taskOf(token)
	return t.run(func() error { return t.reducer.emit(number, int(begin), int(end)) })
}

//export cpudevGoCombine
func cpudevGoCombine(token C.uintptr_t, left, right *C.uint32_t) C.int32_t {
	t := taskOf(token)
	return t.run(func() error { t.reducer.combine(left, right); return nil })
}

//export cpudevGoCall
func cpudevGoCall(token C.uintptr_t) C.int32_t {
	t := taskOf(token)
	return t.run(t.callFunc)
}

//export cpudevGoComplete
func cpudevGoComplete(token C.uintptr_t, status C.cpudev_status, message *C.char) {
	taskOf(token).completion.complete(newError(status, message))
}

//export cpudevGoDestroy
func cpudevGoDestroy(token C.uintptr_t) { taskOf(token).finish() }
