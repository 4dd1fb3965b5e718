package cpudev

// #include "shim.h"
import "C"

import (
	"runtime"
	"runtime/cgo"
	"runtime/debug"
	"sync"
)

// A task is the Go side of one command: the function that it runs, and the memory that it uses.
type task struct {
	launch C.shim_launch
	packed []byte
	held   holder
	token  C.uintptr_t // The cgo.Handle by which C knows the task.
	lease  *lease      // Nil while in the pool.
	callbacks
}

type callbacks struct {
	rangeFunc  RangeFunc
	groupFunc  func(*Group) error
	callFunc   func() error
	reducer    reducer
	completion *completion

	cause      *cause // Of this command's failure.
	queueCause *cause // Of the first failure in its queue.
	graphCause *cause // Of the latest failure in its graph.
}

// A lease is a task in the pool. A task keeps its token from one command to the next, since making
// one is slow; the token is deleted when the pool drops the lease.
type lease struct{ task *task }

var leases = sync.Pool{New: func() any {
	l := &lease{new(task)}
	l.task.token = C.uintptr_t(cgo.NewHandle(l.task))
	runtime.SetFinalizer(l, func(l *lease) { cgo.Handle(l.task.token).Delete() })
	return l
}}

func newTask() *task {
	l := leases.Get().(*lease)
	l.task.lease = l
	return l.task
}

func taskOf(token C.uintptr_t) *task { return cgo.Handle(token).Value().(*task) }

// finish is called once, when C can no longer use the task.
func (t *task) finish() {
	t.held.release()
	l := t.lease
	t.lease, t.callbacks = nil, callbacks{}
	leases.Put(l)
}

// run calls the user's code, and turns an error or a panic into what C expects.
func (t *task) run(body func() error) (result C.int32_t) {
	returned := false
	defer func() {
		if returned {
			return
		}
		value := recover()
		if value == nil {
			// Going on would abandon the library's frames, and hang it or corrupt its memory.
			panic("cpudev: runtime.Goexit was called in a function that the library was running")
		}
		result = t.fail(&PanicError{value, debug.Stack()})
	}()
	if err := body(); err != nil {
		result = t.fail(err)
	}
	returned = true
	return result
}

func (t *task) fail(err error) C.int32_t {
	why := reasonOf(err)
	if t.graphCause != nil {
		t.graphCause.first.Store(why)
	} else if !t.cause.first.CompareAndSwap(nil, why) {
		// Every failing range reports the same error, so that the library's message matches the
		// cause.
		why = t.cause.first.Load()
	}
	if t.queueCause != nil {
		t.queueCause.first.CompareAndSwap(nil, why)
	}
	var texts cStrings
	defer texts.free()
	return C.cpudev_fail(texts.add(why.text))
}

func errNilFunction() error { return errorf(ErrInvalidNullPointer, "the function is nil") }
