package cpudev

// #include "shim.h"
import "C"

import (
	"context"
	"runtime"
	"slices"
)

// QueueOptions say how to make a queue. The zero value gives one that is in order.
type QueueOptions struct {
	Flags QueueFlags
	Caps  Caps
	// If not nil, commands do not run, but are recorded into this graph.
	RecordInto *Graph
}

// A Queue runs commands while the caller goes on. Each method that submits one checks it and returns
// its [Event], which may be ignored. A command that fails leaves the queue usable.
type Queue struct {
	handle     *handle
	after      []*Event
	finisher   *finisher
	graphCause *cause // Set if the queue records.
}

// NewQueue makes a queue on the device.
func (d *Device) NewQueue(options QueueOptions) (*Queue, error) {
	caps, err := options.Caps.c()
	if err != nil {
		return nil, err
	}
	q := &Queue{finisher: &finisher{turn: make(chan struct{}, 1)}}
	c := C.cpudev_queue_options{struct_size: C.sizeof_cpudev_queue_options,
		flags: C.cpudev_queue_flags(options.Flags), max_threads: caps.max_threads, spin_us: caps.spin_us}
	if graph := options.RecordInto; graph != nil {
		if c.record_into = graph.c(); c.record_into.id == 0 {
			return nil, errorf(ErrClosed, "the graph in RecordInto is closed")
		}
		q.graphCause = graph.cause
	}
	var id C.cpudev_queue
	err = call(func() C.cpudev_status { return C.cpudev_queue_create(d.c(), &c, &id) })
	runtime.KeepAlive(options.RecordInto)
	if err != nil {
		return nil, err
	}
	q.handle = queueKind.adopt(id.id)
	return q, nil
}

func (q *Queue) c() C.cpudev_queue { return C.cpudev_queue(orZero(q).handle.c()) }

// Close releases the queue. It does not wait: commands already submitted still run.
func (q *Queue) Close() error { return orZero(q).handle.close() }

// Clone returns another reference to the queue, which is closed separately.
func (q *Queue) Clone() (*Queue, error) {
	h, err := queueKind.clone(orZero(q).handle)
	if err != nil {
		return nil, err
	}
	return &Queue{h, q.after, q.finisher, q.graphCause}, nil
}

// After returns a view of the same queue, whose commands also wait for the events, from any queues.
// If one of those fails, such a command fails with [ErrDependencyFailed] without running.
func (q *Queue) After(events ...*Event) *Queue {
	q = orZero(q)
	return &Queue{q.handle, append(slices.Clip(q.after), events...), q.finisher, q.graphCause}
}

// A submitFunc makes a C call that ends in a wait list and an event.
type submitFunc func(n C.uint32_t, after, event *C.cpudev_event) C.cpudev_status

func (q *Queue) waitList() []C.cpudev_event {
	if q == nil || len(q.after) == 0 {
		return nil
	}
	list := make([]C.cpudev_event, len(q.after))
	for i, e := range q.after {
		list[i] = e.c()
	}
	return list
}

func (q *Queue) submit(why *cause, submit submitFunc) (*Event, error) {
	var id C.cpudev_event
	after := q.waitList()
	err := call(func() C.cpudev_status { return submit(C.uint32_t(len(after)), first(after), &id) })
	runtime.KeepAlive(q)
	if err != nil {
		return nil, err
	}
	return newEvent(id, why), nil
}

// handOver prepares a task for the library, which becomes responsible for finishing it.
func (q *Queue) handOver(t *task) C.uintptr_t {
	if q != nil && q.finisher != nil {
		t.queueCause, t.graphCause = &q.finisher.cause, q.graphCause
	}
	return t.token
}

// Call submits one call of fn, on any thread.
func (q *Queue) Call(fn func() error) (*Event, error) {
	if fn == nil {
		return nil, errNilFunction()
	}
	t := newTask()
	t.callFunc, t.cause = fn, &cause{}
	return q.submit(t.cause, func(n C.uint32_t, after, event *C.cpudev_event) C.cpudev_status {
		return C.shim_queue_call(q.c(), q.handOver(t), n, after, event)
	})
}

// Marker submits a command that does nothing, to join the events of [Queue.After] into one. Without
// any, it follows every earlier command of the queue.
func (q *Queue) Marker() (*Event, error) {
	return q.submit(nil, func(n C.uint32_t, after, event *C.cpudev_event) C.cpudev_status {
		return C.cpudev_queue_marker(q.c(), n, after, event)
	})
}

// Barrier submits a marker that every later command of the queue follows.
func (q *Queue) Barrier() (*Event, error) {
	return q.submit(nil, func(n C.uint32_t, after, event *C.cpudev_event) C.cpudev_status {
		return C.cpudev_queue_barrier(q.c(), n, after, event)
	})
}

// A finisher lets one Finish run at a time. The library reports a failure only once, so what an
// abandoned wait learns is kept for the next.
type finisher struct {
	cause      cause
	turn       chan struct{}
	abandoned  chan error
	unreported error
}

// Finish waits for every command submitted so far, and returns the error of the first to fail since
// the last Finish. If ctx ends first, it returns ctx.Err(): the commands go on, and no error is lost.
func (q *Queue) Finish(ctx context.Context) error {
	if err := requireMayWait(); err != nil {
		return err
	}
	f := orZero(q).finisher
	if f == nil {
		return errorf(ErrClosed, "the queue is closed or nil")
	}
	select {
	case f.turn <- struct{}{}:
		defer func() { <-f.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if err := f.collect(ctx); err != nil {
		return err
	}
	if ctx.Done() == nil {
		f.note(q.finish())
	} else {
		result := make(chan error, 1)
		f.abandoned = result
		go func() { result <- q.finish() }()
		if err := f.collect(ctx); err != nil {
			return err
		}
	}
	err := f.unreported
	f.unreported = nil
	return err
}

func (q *Queue) finish() error {
	err := call(func() C.cpudev_status { return C.cpudev_queue_finish(q.c()) })
	flushAfterWait()
	if err == nil {
		return nil
	}
	return q.finisher.cause.first.Swap(nil).explain(err)
}

// collect takes the result of the wait that is under way, if any, unless ctx ends first.
func (f *finisher) collect(ctx context.Context) error {
	if f.abandoned == nil {
		return nil
	}
	select {
	case err := <-f.abandoned:
		f.abandoned = nil
		f.note(err)
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (f *finisher) note(err error) {
	if f.unreported == nil {
		f.unreported = err
	}
}
