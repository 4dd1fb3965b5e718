package cpudev

// #include "shim.h"
import "C"

import (
	"fmt"
	"math/bits"
	"reflect"
	"unsafe"
)

// Bytes returns the memory of a slice, for a copy or a fill. It panics if T holds pointers.
func Bytes[T any](s []T) []byte {
	if element := reflect.TypeOf(s).Elem(); !isPlain(element) {
		panic(fmt.Sprintf("cpudev: Bytes of %v, which holds Go pointers", element))
	}
	return rawBytes(s)
}

// Prefetch hints that the memory will be read soon on this thread.
func Prefetch(s []byte) { C.cpudev_prefetch(unsafe.Pointer(&indexable(s)[0]), C.size_t(len(s))) }

// A Rect is the shape of a rectangular copy, in bytes. A pitch runs from the start of one row or
// slice to the start of the next; zero means that there is no gap.
type Rect struct {
	RowSize, Rows int
	// Zero means a plain rectangle, as 1 does.
	Slices                     int
	DstRowPitch, DstSlicePitch int
	SrcRowPitch, SrcSlicePitch int
}

// c checks that the shape lies within both slices, which the library cannot know.
func (r Rect) c(dst, src []byte) (*C.cpudev_rect, error) {
	err := requireSizes("a Rect's size or pitch",
		r.RowSize, r.Rows, r.Slices, r.DstRowPitch, r.DstSlicePitch, r.SrcRowPitch, r.SrcSlicePitch)
	if err != nil {
		return nil, err
	}
	r.Slices = max(r.Slices, 1)
	if r.DstRowPitch, r.DstSlicePitch, err = r.fit("dst", len(dst), r.DstRowPitch, r.DstSlicePitch); err != nil {
		return nil, err
	}
	if r.SrcRowPitch, r.SrcSlicePitch, err = r.fit("src", len(src), r.SrcRowPitch, r.SrcSlicePitch); err != nil {
		return nil, err
	}
	return &C.cpudev_rect{
		struct_size: C.sizeof_cpudev_rect, rank: 3,
		row_size: C.size_t(r.RowSize), rows: C.size_t(r.Rows), slices: C.size_t(r.Slices),
		destination_row_pitch: C.size_t(r.DstRowPitch), destination_slice_pitch: C.size_t(r.DstSlicePitch),
		source_row_pitch: C.size_t(r.SrcRowPitch), source_slice_pitch: C.size_t(r.SrcSlicePitch),
	}, nil
}

// fit fills in the pitches that are zero, and checks that the last row ends within length bytes.
func (r Rect) fit(name string, length, rowPitch, slicePitch int) (int, int, error) {
	if r.RowSize == 0 || r.Rows == 0 {
		return rowPitch, slicePitch, nil
	}
	if rowPitch == 0 {
		rowPitch = r.RowSize
	}
	room := uint(length)
	take := func(count, size int) bool {
		overflow, bytes := bits.Mul(uint(count), uint(size))
		fits := overflow == 0 && bytes <= room
		room -= bytes
		return fits
	}
	fits := take(1, r.RowSize) && take(r.Rows-1, rowPitch)
	if slicePitch == 0 && r.Slices > 1 {
		slicePitch = r.Rows * rowPitch
	}
	if !fits || !take(r.Slices-1, slicePitch) {
		return 0, 0, errorf(ErrInvalidSize, "%+v passes the end of %s, which has %d bytes", r, name, length)
	}
	return rowPitch, slicePitch, nil
}

func requireSameSize(dst, src []byte) error {
	if len(dst) != len(src) {
		return errorf(ErrInvalidSize, "dst has %d bytes, but src has %d", len(dst), len(src))
	}
	return nil
}

func holdSlices(dst, src []byte) (*task, error) {
	t := newTask()
	for i, s := range [...][]byte{dst, src} {
		if err := t.held.hold(unsafe.Pointer(first(s))); err != nil {
			t.finish()
			return nil, errorf(ErrClosed, "%s is a part of a closed buffer", [...]string{"dst", "src"}[i])
		}
	}
	return t, nil
}

func runTransfer(dst, src []byte, run func(dst, src []byte) C.cpudev_status) error {
	t, err := holdSlices(dst, src)
	if err != nil {
		return err
	}
	defer t.finish()
	defer flushAfterWait()
	return call(func() C.cpudev_status { return run(indexable(dst), indexable(src)) })
}

// submitTransfer holds the slices for a command that has no destructor of its own.
func (q *Queue) submitTransfer(dst, src []byte, submit submitFunc) (*Event, error) {
	t, err := holdSlices(dst, src)
	if err != nil {
		return nil, err
	}
	if orZero(q).graphCause != nil {
		if err := call(func() C.cpudev_status { return C.shim_keep_for_graph(q.c(), t.token) }); err != nil {
			return nil, err
		}
		return q.submit(nil, submit)
	}
	event, err := q.submit(nil, submit)
	if err != nil {
		t.finish()
		return nil, err
	}
	if err := call(func() C.cpudev_status { return C.shim_keep_for_event(event.c(), t.token) }); err != nil {
		// Memory has run out, and the command is about to use slices that nothing holds.
		panic(err)
	}
	return event, nil
}

// Copy copies src to dst on the device's cores. They have the same length and do not overlap.
func (d *Device) Copy(dst, src []byte) error {
	if err := requireSameSize(dst, src); err != nil {
		return err
	}
	return runTransfer(dst, src, func(to, from []byte) C.cpudev_status {
		return C.cpudev_device_copy(d.c(), unsafe.Pointer(&to[0]), unsafe.Pointer(&from[0]), C.size_t(len(dst)))
	})
}

// Copy submits what [Device.Copy] does.
func (q *Queue) Copy(dst, src []byte) (*Event, error) {
	if err := requireSameSize(dst, src); err != nil {
		return nil, err
	}
	to, from := indexable(dst), indexable(src)
	return q.submitTransfer(dst, src, func(n C.uint32_t, after, event *C.cpudev_event) C.cpudev_status {
		return C.cpudev_queue_copy(q.c(), unsafe.Pointer(&to[0]), unsafe.Pointer(&from[0]),
			C.size_t(len(dst)), n, after, event)
	})
}

// Fill fills dst with copies of a pattern, whose length must divide that of dst.
func (d *Device) Fill(dst, pattern []byte) error {
	return runTransfer(dst, pattern, func(to, from []byte) C.cpudev_status {
		return C.cpudev_device_fill(d.c(), unsafe.Pointer(&to[0]), unsafe.Pointer(&from[0]),
			C.size_t(len(pattern)), C.size_t(len(dst)))
	})
}

// Fill submits what [Device.Fill] does. The pattern is copied before it returns.
func (q *Queue) Fill(dst, pattern []byte) (*Event, error) {
	to, from := indexable(dst), indexable(pattern)
	return q.submitTransfer(dst, nil, func(n C.uint32_t, after, event *C.cpudev_event) C.cpudev_status {
		return C.cpudev_queue_fill(q.c(), unsafe.Pointer(&to[0]), unsafe.Pointer(&from[0]),
			C.size_t(len(pattern)), C.size_t(len(dst)), n, after, event)
	})
}

// CopyRect copies a rectangle or a box. Each slice starts at its first byte.
func (d *Device) CopyRect(dst, src []byte, shape Rect) error {
	rect, err := shape.c(dst, src)
	if err != nil {
		return err
	}
	return runTransfer(dst, src, func(to, from []byte) C.cpudev_status {
		return C.cpudev_device_copy_rect(d.c(), unsafe.Pointer(&to[0]), unsafe.Pointer(&from[0]), rect)
	})
}

// CopyRect submits what [Device.CopyRect] does.
func (q *Queue) CopyRect(dst, src []byte, shape Rect) (*Event, error) {
	rect, err := shape.c(dst, src)
	if err != nil {
		return nil, err
	}
	to, from := indexable(dst), indexable(src)
	return q.submitTransfer(dst, src, func(n C.uint32_t, after, event *C.cpudev_event) C.cpudev_status {
		return C.cpudev_queue_copy_rect(q.c(), unsafe.Pointer(&to[0]), unsafe.Pointer(&from[0]), rect,
			n, after, event)
	})
}

// Prefetch submits a hint that draws the memory into the caches of the queue's cores.
func (q *Queue) Prefetch(src []byte) (*Event, error) {
	from := indexable(src)
	return q.submitTransfer(nil, src, func(n C.uint32_t, after, event *C.cpudev_event) C.cpudev_status {
		return C.cpudev_queue_prefetch(q.c(), unsafe.Pointer(&from[0]), C.size_t(len(src)), n, after, event)
	})
}
