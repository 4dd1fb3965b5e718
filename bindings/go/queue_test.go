package cpudev_test

import (
	"context"
	"runtime"
	"runtime/pprof"
	"sync"
	"testing"
	"time"

	"cpudev"
)

func TestFailurePassesAlongWaitLists(t *testing.T) {
	eachContext(t, func(t *testing.T, ctx context.Context) {
		queue := newQueue(cpudev.QueueProfiling)
		failed := must(queue.Call(func() error { return errMine }))
		dependant := must(queue.After(failed).Call(func() error { t.Error("a dependant ran"); return nil }))
		wantError(t, dependant.Wait(ctx), cpudev.ErrDependencyFailed)
		wantError(t, failed.Wait(ctx), errMine)
		wantError(t, queue.Finish(ctx), errMine)

		before := must(device.Now())
		barrier := must(queue.Barrier())
		check(queue.Finish(ctx))
		if times := must(barrier.Times()); times.Queued < before || times.Ended < times.Queued {
			t.Errorf("%+v do not follow %v", times, before)
		}
	})
}

func TestAnAbandonedWaitLosesNothing(t *testing.T) {
	queue, gate := newQueue(0), must(cpudev.NewUserEvent())
	event := must(queue.After(gate.Event).Call(func() error { return errMine }))
	for _, wait := range []func(context.Context) error{event.Wait, queue.Finish, event.Wait, queue.Finish} {
		ctx, cancel := context.WithTimeout(forever, 5*time.Millisecond)
		wantError(t, wait(ctx), context.DeadlineExceeded)
		cancel()
	}
	check(gate.Signal(nil))
	wantError(t, event.Wait(cancellable(t)), errMine)
	wantError(t, queue.Finish(forever), errMine)
	check(queue.Finish(forever))
}

func TestWaitReturnsWhileTheCommandRuns(t *testing.T) {
	ctx, cancel := context.WithCancel(forever)
	k := must(cpudev.NewKernel("spin", func(g *cpudev.Group) error {
		for cancel(); !g.Cancelled(); {
			time.Sleep(time.Millisecond)
		}
		return nil
	}))
	event := must(newQueue(0).Launch(k, cpudev.Range{Size: []int{10000}, GroupSize: []int{1}}))
	wantError(t, event.Wait(ctx), context.Canceled)
	check(event.Cancel())
	wantError(t, event.Wait(forever), cpudev.ErrCancelled)
}

// Each item waits for all the others, which takes a thread for every compute unit.
func TestAWaitLendsAThread(t *testing.T) {
	units := int(must(cpudev.DeviceInfoMaxComputeUnits.Get(device)))
	var arrived sync.WaitGroup
	arrived.Add(units)
	everyone := make(chan struct{})
	go func() { arrived.Wait(); close(everyone) }()
	check(must(newQueue(0).ParallelFor(units, 1, func(begin, end int) error {
		// The library would not share a repeated loop that was short.
		time.Sleep(time.Millisecond)
		arrived.Add(begin - end)
		select {
		case <-everyone:
			return nil
		case <-time.After(20 * time.Second):
			return errMine
		}
	})).Wait(cancellable(t)))
}

func TestManyWaitersShareFewThreads(t *testing.T) {
	eachContext(t, func(t *testing.T, ctx context.Context) {
		queue, gate := newQueue(cpudev.QueueOutOfOrder), must(cpudev.NewUserEvent())
		waiters, threads := 500+20*runtime.NumCPU(), pprof.Lookup("threadcreate")
		before, results := threads.Count(), make(chan error)
		for i := 0; i < waiters; i++ {
			event := must(queue.After(gate.Event).Marker())
			go func() { results <- event.Wait(ctx) }()
		}
		time.Sleep(100 * time.Millisecond)
		check(gate.Signal(nil))
		for i := 0; i < waiters; i++ {
			check(<-results)
		}
		if made := threads.Count() - before; made > waiters/2 {
			t.Errorf("%d waiters made %d threads", waiters, made)
		}
	})
}

func TestWaitingInsideACommandIsRefused(t *testing.T) {
	eachContext(t, func(t *testing.T, ctx context.Context) {
		queue, gate := newQueue(0), must(cpudev.NewUserEvent())
		for _, wait := range []func(context.Context) error{gate.Wait, queue.Finish} {
			wantError(t, must(queue.Call(func() error { return wait(ctx) })).Wait(ctx), cpudev.ErrWaitForbidden)
		}
	})
}

func TestUserEvents(t *testing.T) {
	for _, result := range []error{errMine, cpudev.ErrNotFound, context.DeadlineExceeded} {
		event := must(cpudev.NewUserEvent())
		check(event.Signal(result))
		wantError(t, event.Wait(forever), result)
		wantError(t, event.Signal(nil), cpudev.ErrInvalidOperation)
	}
	afterForgotten := must(newQueue(0).After(must(cpudev.NewUserEvent()).Event).Marker())
	collectUntil(t, afterForgotten.Done())
	wantError(t, afterForgotten.Wait(forever), cpudev.ErrDependencyFailed)
}

func TestAHostFunctionTellsOfItsStartAndWaits(t *testing.T) {
	gate, hold := must(cpudev.NewUserEvent()), must(cpudev.NewUserEvent())
	queue := newQueue(cpudev.QueueCallsMayWait).After(gate.Event)
	waiting := must(queue.Call(func() error { return hold.Wait(forever) }))
	started := waiting.Reached(cpudev.EventRunning)
	check(gate.Signal(nil))
	<-started
	if state := must(waiting.State()); state != cpudev.EventRunning {
		t.Errorf("the state is %v", state)
	}
	check(hold.Signal(nil))
	check(waiting.Wait(forever))
}

// watched returns a slice of ones, and a channel that is closed when the slice is collected.
func watched(n int) ([]float32, chan struct{}) {
	s, collected := filled[float32](n, 1), make(chan struct{})
	runtime.SetFinalizer(&s[0], func(*float32) { close(collected) })
	return s, collected
}

func wantAlive(t *testing.T, collected chan struct{}) {
	t.Helper()
	for i := 0; i < 3; i++ {
		runtime.GC()
		select {
		case <-collected:
			t.Fatal("memory that a command uses was collected")
		case <-time.After(2 * time.Millisecond):
		}
	}
}

func TestCommandsHoldTheirSlicesUntilDone(t *testing.T) {
	for name, submit := range map[string]func(q *cpudev.Queue, x, y []float32) (*cpudev.Event, error){
		"launch": func(q *cpudev.Queue, x, y []float32) (*cpudev.Event, error) {
			return q.Launch(kernel("saxpy"), cpudev.Items(len(y)), float32(1), x, y)
		},
		"copy": func(q *cpudev.Queue, x, y []float32) (*cpudev.Event, error) {
			return q.Copy(cpudev.Bytes(y), cpudev.Bytes(x))
		},
	} {
		t.Run(name, func(t *testing.T) {
			gate, y := must(cpudev.NewUserEvent()), make([]float32, 1000)
			x, collected := watched(len(y))
			done := must(submit(newQueue(0).After(gate.Event), x, y)).Done()
			wantAlive(t, collected) // By now the queue, kernel and event have been finalized.
			check(gate.Signal(nil))
			<-done
			wantSlice(t, y, filled[float32](len(y), 1))
			collectUntil(t, collected)
		})
		t.Run(name+" in a graph", func(t *testing.T) {
			graph, y := must(cpudev.NewGraph()), make([]float32, 1000)
			x, collected := watched(len(y))
			must(submit(must(device.NewQueue(cpudev.QueueOptions{RecordInto: graph})), x, y))
			check(graph.Finalize())
			for replay := 0; replay < 2; replay++ {
				wantAlive(t, collected)
				clear(y)
				check(must(newQueue(0).Replay(graph)).Wait(forever))
				wantSlice(t, y, filled[float32](len(y), 1))
			}
			collectUntil(t, collected)
		})
	}
}

func TestAWaitLetsGoOfTheSlices(t *testing.T) {
	eachContext(t, func(t *testing.T, ctx context.Context) {
		saxpy, queue := kernel("saxpy"), newQueue(0)
		for round := 0; round < 20; round++ {
			x, collected := watched(100)
			event := must(queue.Launch(saxpy, cpudev.Items(len(x)), float32(1), x, x))
			check(event.Wait(ctx))
			collectUntil(t, collected)
			check(event.Wait(ctx))
		}
	})
}

func TestRejectedCommandsLetGo(t *testing.T) {
	queue := newQueue(0)
	check(queue.Close())
	x, collected := watched(100)
	wantError(t, errorOf(queue.Launch(kernel("saxpy"), cpudev.Items(1), float32(1), x, x)), cpudev.ErrClosed)
	wantError(t, errorOf(queue.Prefetch(cpudev.Bytes(x))), cpudev.ErrClosed)
	wantError(t, errorOf(queue.ParallelFor(1, 0, func(int, int) error { x[0]++; return nil })), cpudev.ErrClosed)
	collectUntil(t, collected)
}

func TestReplaysFailOneByOne(t *testing.T) {
	graph, queue, result := must(cpudev.NewGraph()), newQueue(0), error(nil)
	must(must(device.NewQueue(cpudev.QueueOptions{RecordInto: graph})).Call(func() error { return result }))
	check(graph.Finalize())
	for _, result = range []error{errMine, nil, context.Canceled} {
		wantError(t, must(queue.Replay(graph)).Wait(forever), result)
	}
}
