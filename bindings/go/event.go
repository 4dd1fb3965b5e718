package cpudev

// #include "shim.h"
import "C"

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// An Event is the progress and the result of one command.
type Event struct {
	handle handle
	cause  *cause
	task   *task // A launch's task. It is reused once the launch is complete.

	watch, lend sync.Once
	completion  *completion
}

func newEvent(id C.cpudev_event, why *cause) *Event {
	e := &Event{cause: why}
	e.handle.adopt(eventKind, id.id)
	return e
}

// A completion carries a command's result to a channel.
type completion struct {
	done chan struct{}
	err  error
}

func (c *completion) complete(err error) {
	flushIfTracing()
	c.err = err
	close(c.done)
}

func (e *Event) c() C.cpudev_event { return C.cpudev_event(orZero(e).handle.c()) }

// Close releases the event. The command still runs.
func (e *Event) Close() error { return orZero(e).handle.close() }

// Clone returns another reference to the event, which is closed separately.
func (e *Event) Clone() (*Event, error) {
	id := e.c()
	err := call(func() C.cpudev_status { return eventKind.retain(cHandle(id)) })
	runtime.KeepAlive(e)
	if err != nil {
		return nil, err
	}
	return newEvent(id, e.cause), nil
}

// Done returns a channel that is closed when the command has succeeded or failed, or at once if it
// cannot be waited for. [Event.Wait] then tells which, without blocking. Unlike Wait, a receive from
// the channel lends no thread to the command, which then has one core less.
func (e *Event) Done() <-chan struct{} {
	e = orZero(e)
	e.watch.Do(func() { e.completion = e.watchFor(EventComplete) })
	return e.completion.done
}

// Reached returns a channel that is closed when the command has come as far as state, or has ended
// without getting there, or at once if it cannot be waited for. Each call makes a new channel.
func (e *Event) Reached(state EventState) <-chan struct{} { return orZero(e).watchFor(state).done }

func (e *Event) watchFor(state EventState) *completion {
	watched := &completion{done: make(chan struct{})}
	t := newTask()
	t.completion = watched
	err := call(func() C.cpudev_status {
		return C.shim_on_state(e.c(), C.cpudev_event_state(state), t.token)
	})
	runtime.KeepAlive(e)
	if err != nil {
		watched.complete(err)
	}
	return watched
}

// A thread that waits in the library does the work that it waits for. Further waiting threads would
// find no work, and Go ends a program that has too many threads.
var (
	mostLentThreads = int32(2*runtime.NumCPU() + 8)
	lentThreads     atomic.Int32
)

func reserveThread() bool {
	if lentThreads.Add(1) > mostLentThreads {
		lentThreads.Add(-1)
		return false
	}
	return true
}

// waitOnThisThread takes the C handle, so that it does not keep a forgotten user event alive.
func waitOnThisThread(id C.cpudev_event, t *task) error {
	var token C.uintptr_t
	if t != nil {
		token = t.token
	}
	result := C.shim_event_wait(id, token)
	lentThreads.Add(-1)
	if result.token_returned != 0 {
		t.finish()
	}
	return takeError(result)
}

// Wait waits for the command, lending it a thread meanwhile, and returns its error.
//
// If ctx ends first, Wait returns ctx.Err() at once and the command goes on, still using its slices.
// To stop it, call [Event.Cancel] and wait again.
func (e *Event) Wait(ctx context.Context) error {
	defer runtime.KeepAlive(e)
	defer flushAfterWait()
	id := e.c()
	if id.id == 0 {
		return errorf(ErrClosed, "the event is closed or nil")
	}
	if ctx.Done() == nil && reserveThread() {
		return e.cause.explain(waitOnThisThread(id, e.task))
	}
	if err := requireMayWait(); err != nil {
		return err
	}
	state, err := e.State()
	if err != nil {
		return err
	}
	if state == EventComplete {
		return e.cause.explain(call(func() C.cpudev_status { return C.cpudev_event_wait_for(id, 0) }))
	}
	done := e.Done()
	e.lend.Do(func() {
		if reserveThread() {
			// The task must be finished before the result comes through the channel. The new
			// goroutine would finish it too late, so it gets no task.
			go waitOnThisThread(id, nil)
		}
	})
	select {
	case <-done:
		return e.cause.explain(e.completion.err)
	case <-ctx.Done():
		return ctx.Err()
	}
}

// MayWait reports false inside a function that the library runs, where a wait could hold the very
// thread that has to do the work, and so fails with [ErrWaitForbidden]. The exception is a function
// given to [Queue.Call] on a queue that has [QueueCallsMayWait].
func MayWait() bool { return C.cpudev_may_wait() != 0 }

func requireMayWait() error {
	if !MayWait() {
		return errorf(ErrWaitForbidden, "a function that the library runs may not wait; use Queue.After")
	}
	return nil
}

// State returns how far the command has come, without waiting.
func (e *Event) State() (EventState, error) {
	var state C.cpudev_event_state
	err := call(func() C.cpudev_status { return C.cpudev_event_poll(e.c(), &state) })
	return EventState(state), err
}

// Cancel asks the command to stop, without waiting. It keeps its place in the order, and fails with
// [ErrCancelled] when its turn comes or its running groups end.
func (e *Event) Cancel() error {
	return call(func() C.cpudev_status { return C.cpudev_event_cancel(e.c()) })
}

// EventTimes say when a command reached each state, on the clock of [Device.Now].
type EventTimes struct{ Queued, Submitted, Started, Ended time.Duration }

// Times returns the times of a complete command, whose queue has [QueueProfiling].
func (e *Event) Times() (EventTimes, error) {
	var t C.cpudev_event_times
	err := call(func() C.cpudev_status { return C.cpudev_event_get_times(e.c(), &t) })
	return EventTimes{time.Duration(t.queued), time.Duration(t.submitted),
		time.Duration(t.started), time.Duration(t.ended)}, err
}

// A UserEvent is an event that the program completes. One that is closed or dropped without a
// signal is cancelled.
type UserEvent struct{ *Event }

// NewUserEvent makes an event that completes when [UserEvent.Signal] is called.
func NewUserEvent() (UserEvent, error) {
	var id C.cpudev_event
	if err := call(func() C.cpudev_status { return C.cpudev_user_event_create(&id) }); err != nil {
		return UserEvent{}, err
	}
	return UserEvent{newEvent(id, &cause{})}, nil
}

// Signal completes the event, with success if result is nil. Otherwise it fails with the [Status]
// in result, or else [ErrKernelFailed], and has result as its Cause.
func (u UserEvent) Signal(result error) error {
	status, text := Success, ""
	if result != nil && u.Event != nil {
		status = statusOf(result)
		why := reasonOf(result)
		u.cause.first.CompareAndSwap(nil, why)
		text = why.text
	}
	return callWithText("message", text, func(message *C.char) C.cpudev_status {
		return C.cpudev_user_event_signal(u.c(), C.cpudev_status(status), message)
	})
}

func statusOf(err error) Status {
	var status Status
	if failure := (*Error)(nil); errors.As(err, &failure) {
		status = failure.Status
	} else {
		errors.As(err, &status)
	}
	// The last two statuses would tell a waiter that the event is not complete.
	if status == Success || status == ErrTimeout || status == ErrWaitForbidden {
		return ErrKernelFailed
	}
	return status
}
