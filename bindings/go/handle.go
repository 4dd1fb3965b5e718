package cpudev

// // pkg-config ignores the variable, but go shows the whole command when it fails.
// #cgo pkg-config: "--define-variable=if_missing=install libcpudev and its development package, or set PKG_CONFIG_PATH" cpudev
// #include <cpudev/cpudev.h>
import "C"

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// A kind counts the references to one type of object. C's handle types all convert to cHandle.
type kind struct{ retain, release func(cHandle) C.cpudev_status }

type cHandle struct{ id C.uint64_t }

var (
	deviceKind = &kind{
		func(h cHandle) C.cpudev_status { return C.cpudev_device_retain(C.cpudev_device(h)) },
		func(h cHandle) C.cpudev_status { return C.cpudev_device_release(C.cpudev_device(h)) }}
	programKind = &kind{
		func(h cHandle) C.cpudev_status { return C.cpudev_program_retain(C.cpudev_program(h)) },
		func(h cHandle) C.cpudev_status { return C.cpudev_program_release(C.cpudev_program(h)) }}
	buildKind = &kind{
		func(h cHandle) C.cpudev_status { return C.cpudev_build_retain(C.cpudev_build(h)) },
		func(h cHandle) C.cpudev_status { return C.cpudev_build_release(C.cpudev_build(h)) }}
	kernelKind = &kind{
		func(h cHandle) C.cpudev_status { return C.cpudev_kernel_retain(C.cpudev_kernel(h)) },
		func(h cHandle) C.cpudev_status { return C.cpudev_kernel_release(C.cpudev_kernel(h)) }}
	queueKind = &kind{
		func(h cHandle) C.cpudev_status { return C.cpudev_queue_retain(C.cpudev_queue(h)) },
		func(h cHandle) C.cpudev_status { return C.cpudev_queue_release(C.cpudev_queue(h)) }}
	eventKind = &kind{
		func(h cHandle) C.cpudev_status { return C.cpudev_event_retain(C.cpudev_event(h)) },
		func(h cHandle) C.cpudev_status { return C.cpudev_event_release(C.cpudev_event(h)) }}
	graphKind = &kind{
		func(h cHandle) C.cpudev_status { return C.cpudev_graph_retain(C.cpudev_graph(h)) },
		func(h cHandle) C.cpudev_status { return C.cpudev_graph_release(C.cpudev_graph(h)) }}
)

// A handle owns one reference.
type handle struct {
	id    atomic.Uint64
	guard *guard
}

// A guard releases the reference of a handle that was dropped. Setting a finalizer costs as much as
// a whole launch, so guards keep theirs and are reused.
type guard struct {
	id   atomic.Uint64
	kind atomic.Pointer[kind]
}

var guards = sync.Pool{New: func() any {
	g := new(guard)
	runtime.SetFinalizer(g, (*guard).release)
	return g
}}

func (g *guard) release() error {
	id := g.id.Swap(0)
	if id == 0 {
		return nil
	}
	if status := g.kind.Load().release(cHandle{C.uint64_t(id)}); status != C.CPUDEV_SUCCESS {
		return errorf(Status(status), "the library does not know the object being closed")
	}
	return nil
}

func (k *kind) adopt(id C.uint64_t) *handle {
	h := new(handle)
	h.adopt(k, id)
	return h
}

func (h *handle) adopt(k *kind, id C.uint64_t) {
	h.guard = guards.Get().(*guard)
	if h.guard.kind.Load() != k { // A load is much the cheaper.
		h.guard.kind.Store(k)
	}
	h.guard.id.Store(uint64(id))
	h.id.Store(uint64(id))
}

func (k *kind) share(lent cHandle) (*handle, error) {
	if err := call(func() C.cpudev_status { return k.retain(lent) }); err != nil {
		return nil, err
	}
	return k.adopt(lent.id), nil
}

func (k *kind) clone(h *handle) (*handle, error) {
	defer runtime.KeepAlive(h)
	return k.share(h.c())
}

// orZero replaces nil with a zero object, which acts as a closed one.
func orZero[T any](object *T) *T {
	if object == nil {
		return new(T)
	}
	return object
}

// c returns the C handle, which is null after close.
func (h *handle) c() cHandle {
	if h == nil {
		return cHandle{}
	}
	return cHandle{C.uint64_t(h.id.Load())}
}

func (h *handle) close() error {
	if h == nil || h.id.Swap(0) == 0 {
		return nil
	}
	g := h.guard
	h.guard = nil
	defer guards.Put(g)
	return g.release()
}
