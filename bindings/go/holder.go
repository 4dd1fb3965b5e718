//go:build cgo

package cpudev

import (
	"runtime"
	"unsafe"
)

// A holder keeps memory in place while C has its address.
type holder struct {
	pinner      runtime.Pinner
	pinned      bool
	allocations []*allocation

	// Pointers that are not pinned here, since a blocking C call will have them as arguments.
	passed           [6]unsafe.Pointer
	passing, mayPass int
}

// hold pins Go's memory, and puts off the freeing of a Buffer's.
func (h *holder) hold(pointer unsafe.Pointer) error {
	a, err := allocations.acquire(uintptr(pointer))
	switch {
	case err != nil:
		return err
	case a != nil:
		h.allocations = append(h.allocations, a)
	case h.passing < h.mayPass:
		h.passed[h.passing] = pointer
		h.passing++
	default:
		h.pin(pointer)
	}
	return nil
}

func (h *holder) pin(pointer unsafe.Pointer) {
	if pointer != nil {
		h.pinned = true
		pinAnyMemory(&h.pinner, pointer)
	}
}

func (h *holder) holdsAny() bool { return h.pinned || len(h.allocations) > 0 }

func (h *holder) release() {
	if h.pinned {
		h.pinner.Unpin()
		h.pinned = false
	}
	for _, a := range h.allocations {
		a.release()
	}
	h.allocations = h.allocations[:0]
	clear(h.passed[:h.passing])
	h.passing, h.mayPass = 0, 0
}

// first returns the address of a slice's first element, or nil if it has none.
func first[T any](s []T) *T {
	if len(s) == 0 {
		return nil
	}
	return &s[0]
}

// indexable lets a C call be given &s[0]. Only in that form does cgo check just the slice, and not
// the whole object that it lies in, which may well hold pointers.
func indexable(s []byte) []byte {
	if len(s) == 0 {
		return make([]byte, 1)
	}
	return s
}

func rawBytes[T any](s []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(first(s))), uintptr(len(s))*unsafe.Sizeof(s[0]))
}
