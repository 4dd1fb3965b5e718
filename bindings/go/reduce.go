package cpudev

// #include "shim.h"
import "C"

import (
	"runtime"
	"sync"
)

// An AccumulateFunc adds the items from begin up to but not including end to sum.
type AccumulateFunc[T any] func(sum *T, begin, end int) error

// A Reduction adds items up in accumulators of type T.
type Reduction[T any] struct {
	// Identity makes an accumulator of no items. If it is nil, that is T's zero value.
	Identity func() T
	// Accumulate runs for many blocks at once.
	Accumulate AccumulateFunc[T]
	// Combine adds right to left, whose items come before it. It should be associative, but need not
	// be commutative. In a scan it must not change right, nor let left share memory with it.
	Combine func(left, right *T)
	// Grain is the number of items in a block. Zero suits items that are quick.
	Grain int
}

// Reduce returns an accumulator of the items below count. The blocks depend on count and Grain
// alone, so the result is the same on every run and for any number of threads.
func (r Reduction[T]) Reduce(d *Device, count int) (T, error) { return r.run(d, count, nil) }

// Scan does what Reduce does, and then calls emit for each block, many at once, with an accumulator
// of all the items before it. Emit adds its items one by one, and writes its output as it goes.
func (r Reduction[T]) Scan(d *Device, count int, emit AccumulateFunc[T]) (T, error) {
	if emit == nil {
		return *new(T), errNilFunction()
	}
	return r.run(d, count, emit)
}

func (r Reduction[T]) run(d *Device, count int, emit AccumulateFunc[T]) (total T, err error) {
	if r.Accumulate == nil || r.Combine == nil {
		return total, errNilFunction()
	}
	if err := requireSizes("a loop's count or grain", count, r.Grain); err != nil {
		return total, err
	}
	sums := &accumulators[T]{Reduction: r, emitFunc: emit}
	t := newTask()
	defer t.finish()
	t.reducer, t.cause = sums, &cause{}
	var number C.uint32_t
	result := C.shim_reduce(d.c(), C.uint64_t(count), C.uint64_t(r.Grain), trampolineOf(r.Accumulate),
		emit != nil, t.token, &number)
	runtime.KeepAlive(d)
	flushAfterWait()
	if err := t.cause.explain(takeError(result)); err != nil {
		return total, err
	}
	return *sums.at(&number), nil
}

// A reducer works on accumulators that C knows by number, since it may hold no Go pointer.
type reducer interface {
	accumulate(number *C.uint32_t, begin, end int) error
	emit(number *C.uint32_t, begin, end int) error
	combine(left, right *C.uint32_t)
}

type accumulators[T any] struct {
	Reduction[T]
	emitFunc AccumulateFunc[T]
	mutex    sync.Mutex
	values   []*T
}

// at gives the number zero an accumulator of its own.
func (a *accumulators[T]) at(number *C.uint32_t) *T {
	var fresh *T
	if *number == 0 {
		if fresh = new(T); a.Identity != nil {
			*fresh = a.Identity()
		}
	}
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if fresh != nil {
		a.values = append(a.values, fresh)
		*number = C.uint32_t(len(a.values))
	}
	return a.values[*number-1]
}

func (a *accumulators[T]) accumulate(number *C.uint32_t, begin, end int) error {
	return a.Accumulate(a.at(number), begin, end)
}

func (a *accumulators[T]) emit(number *C.uint32_t, begin, end int) error {
	return a.emitFunc(a.at(number), begin, end)
}

func (a *accumulators[T]) combine(left, right *C.uint32_t) { a.Combine(a.at(left), a.at(right)) }
