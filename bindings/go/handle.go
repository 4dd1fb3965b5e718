package cpudev

// // pkg-config ignores the variable, but go shows the whole command when it fails.
// #cgo pkg-config: "--define-variable=if_missing=install libcpudev and its development package, or set PKG_CONFIG_PATH" cpudev
// #include <cpudev/cpudev.h>
import "C"

import (
	"runtime"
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

// A handle owns one reference. It is an allocation of its own and leads to none of the user's
// values, since a finalizer that is part of a cycle never runs.
type handle struct {
	id   atomic.Uint64
	kind *kind
}

func (k *kind) adopt(id C.uint64_t) *handle {
	h := &handle{kind: k}
	h.id.Store(uint64(id))
	runtime.SetFinalizer(h, (*handle).release)
	return h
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

// c returns the C handle, which is null after close.
func (h *handle) c() cHandle {
	if h == nil {
		return cHandle{}
	}
	return cHandle{C.uint64_t(h.id.Load())}
}

func (h *handle) close() error {
	if h == nil {
		return nil
	}
	runtime.SetFinalizer(h, nil)
	return h.release()
}

func (h *handle) release() error {
	id := h.id.Swap(0)
	if id == 0 {
		return nil
	}
	return call(func() C.cpudev_status { return h.kind.release(cHandle{C.uint64_t(id)}) })
}
