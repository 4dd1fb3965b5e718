package cpudev

// #include "shim.h"
import "C"

import (
	"runtime"
	"slices"
)

// A Range is the work-items of a launch, on one to three axes. Axis 0 varies fastest.
type Range struct {
	// Work-items on each axis. A zero makes the launch empty.
	Size []int
	// The id of the first work-item on each axis. Nil means zeros.
	Offset []int
	// Work-items of one group on each axis; groups at the far edge may be partial. Nil takes the
	// size that the kernel requires, or else the library's choice.
	GroupSize []int
	// Bytes of local memory that a group gets beyond those that the kernel declares.
	LocalMemory int
	Flags       LaunchFlags
}

// Items returns the range of that many work-items on each axis.
func Items(size ...int) Range { return Range{Size: size} }

func setAxes(axes *[3]C.uint64_t, name string, values []int, rank int) error {
	if len(values) != rank {
		return errorf(ErrInvalidRange, "the range has %d axes, but its %s has %d", rank, name, len(values))
	}
	for axis, value := range values {
		if value < 0 {
			return errorf(ErrInvalidRange, "the range's %s is %d on axis %d", name, value, axis)
		}
		axes[axis] = C.uint64_t(value)
	}
	return nil
}

func (t *task) describeLaunch(k *Kernel, r *Range, arguments []any) error {
	rank := len(r.Size)
	if rank < 1 || rank > 3 {
		return errorf(ErrInvalidRange, "a range has 1 to 3 axes, not %d", rank)
	}
	t.launch = C.shim_launch{kernel: k.c(), rank: C.uint32_t(rank),
		local_memory_size: C.uint64_t(r.LocalMemory), flags: C.cpudev_launch_flags(r.Flags)}
	if t.launch.kernel.id == 0 {
		return errorf(ErrClosed, "the kernel is closed or nil")
	}
	if err := setAxes(&t.launch.global_size, "Size", r.Size, rank); err != nil {
		return err
	}
	if len(r.Offset) != 0 {
		if err := setAxes(&t.launch.global_offset, "Offset", r.Offset, rank); err != nil {
			return err
		}
	}
	if len(r.GroupSize) != 0 {
		if err := setAxes(&t.launch.local_size, "GroupSize", r.GroupSize, rank); err != nil {
			return err
		}
	}
	if r.LocalMemory < 0 {
		return requireSizes("LocalMemory", r.LocalMemory)
	}

	size := k.argumentSize + k.extentsSize
	t.launch.packed_size = C.uint32_t(size)
	t.packed = slices.Grow(t.packed[:0], int(size))[:size]
	clear(t.packed)
	if k.goFunc != nil {
		t.groupFunc, t.cause = k.goFunc, &cause{}
		putBits(t.packed, uint64(t.token))
	}
	err := k.pack(t.packed, arguments, &t.held)
	if err == nil && k.extentsSize != 0 {
		k.packExtents(t.packed, arguments)
	}
	return err
}

// Launch runs a kernel and returns when it is done. The calling thread takes part.
//
// The arguments are checked against the kernel's parameters. A wrong count, type or size is an
// [ErrInvalidArguments] that names the parameter:
//
//   - A value takes the Go type of the same kind and size, so float takes float32. An int goes to
//     any integer parameter that can hold it. A vector takes an array, and half takes uint16.
//   - A struct takes a struct of the same size, without pointers.
//   - A pointer takes a slice or a [*Buffer] of such elements, or nil. [Ref] passes one variable.
//   - Local memory takes a [LocalMemory].
func (d *Device) Launch(k *Kernel, r Range, arguments ...any) error {
	t := newTask()
	defer t.finish()
	t.held.mayPass = len(t.held.passed)
	if err := t.describeLaunch(k, &r, arguments); err != nil {
		return err
	}
	p := &t.held.passed
	result := C.shim_device_launch(d.c(), &t.launch, (*C.uint8_t)(first(t.packed)),
		(*C.uint8_t)(p[0]), (*C.uint8_t)(p[1]), (*C.uint8_t)(p[2]),
		(*C.uint8_t)(p[3]), (*C.uint8_t)(p[4]), (*C.uint8_t)(p[5]))
	runtime.KeepAlive(d)
	runtime.KeepAlive(k)
	flushAfterWait()
	return t.cause.explain(takeError(result))
}

// Launch submits what [Device.Launch] runs. Values are copied before it returns; the elements of
// slices are not.
func (q *Queue) Launch(k *Kernel, r Range, arguments ...any) (*Event, error) {
	t := newTask()
	if err := t.describeLaunch(k, &r, arguments); err != nil {
		t.finish()
		return nil, err
	}
	event, after := &Event{cause: t.cause}, q.waitList()
	var token C.uintptr_t
	if t.groupFunc != nil || t.held.holdsAny() {
		event.task, token = t, q.handOver(t)
	}
	result := C.shim_queue_launch(q.c(), &t.launch, (*C.uint8_t)(first(t.packed)),
		token, C.uint32_t(len(after)), first(after))
	runtime.KeepAlive(q)
	runtime.KeepAlive(k)
	if token == 0 || result.token_returned != 0 {
		t.finish()
	}
	if err := takeError(result); err != nil {
		return nil, err
	}
	event.handle.adopt(eventKind, result.event.id)
	return event, nil
}

// A RangeFunc does the items from begin up to but not including end.
type RangeFunc func(begin, end int) error

// ParallelFor has the effect of fn(0, count), cut into ranges that run in any order and at the same
// time, and returns when all are done. Ranges start on multiples of grain; 0 lets the library
// choose. A loop too short to gain from more cores stays on the calling thread. After an error some
// items may not have run, and none is still running.
func (d *Device) ParallelFor(count, grain int, fn RangeFunc) error {
	t, err := newLoop(count, grain, fn)
	if err != nil {
		return err
	}
	defer t.finish()
	result := C.shim_parallel_for(d.c(), C.uint64_t(count), C.uint64_t(grain), trampolineOf(fn), t.token)
	runtime.KeepAlive(d)
	flushAfterWait()
	return t.cause.explain(takeError(result))
}

// ParallelFor submits what [Device.ParallelFor] runs.
func (q *Queue) ParallelFor(count, grain int, fn RangeFunc) (*Event, error) {
	t, err := newLoop(count, grain, fn)
	if err != nil {
		return nil, err
	}
	return q.submit(t.cause, func(n C.uint32_t, after, event *C.cpudev_event) C.cpudev_status {
		return C.shim_queue_parallel_for(q.c(), C.uint64_t(count), C.uint64_t(grain), trampolineOf(fn),
			q.handOver(t), n, after, event)
	})
}

func newLoop(count, grain int, fn RangeFunc) (*task, error) {
	if fn == nil {
		return nil, errNilFunction()
	}
	if err := requireSizes("a loop's count or grain", count, grain); err != nil {
		return nil, err
	}
	t := newTask()
	t.rangeFunc, t.cause = fn, &cause{}
	return t, nil
}

// WorkerIndex returns, inside a [RangeFunc], an index for per-thread scratch: it is below the
// device's compute units, and no other running call of the same loop has it. Elsewhere it is 0.
func WorkerIndex() int { return int(C.cpudev_worker_index()) }
