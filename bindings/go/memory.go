package cpudev

// #include <cpudev/cpudev.h>
import "C"

import (
	"errors"
	"math"
	"reflect"
	"slices"
	"sort"
	"sync"
	"sync/atomic"
	"unsafe"
)

// MemoryOptions say how to allocate. The zero value is the default.
type MemoryOptions struct {
	Flags     MemoryFlags
	Placement MemoryPlacement
	// With PlacementNode, the operating system's number for the node.
	NUMANode uint32
	// In bytes: zero or a power of two. Every allocation is aligned to at least 128.
	Alignment int
	// If not zero, one of DeviceInfoHugePageSizes: the pages come from that reserved pool.
	ReservedPageSize int
}

// A Buffer is memory outside Go's heap, with a chosen alignment, page size or NUMA placement. Any
// slice works in a kernel, so most programs need none.
//
// It must be closed: the garbage collector cannot see the slices that refer to it.
type Buffer[T any] buffer

type buffer struct {
	allocation *allocation
	length     int
	element    reflect.Type
}

// A pointer to any Buffer converts to this type.
var bufferPointer = reflect.TypeOf((*buffer)(nil))

func (b *buffer) isOpen() bool { return b != nil && b.allocation != nil && !b.allocation.closed.Load() }

// Allocate returns a buffer of n elements, with unspecified contents. T must hold no pointers.
func Allocate[T any](d *Device, n int, options MemoryOptions) (*Buffer[T], error) {
	element := reflect.TypeOf((*T)(nil)).Elem()
	if !isPlain(element) {
		return nil, errorf(ErrInvalidValue, "a buffer cannot be of %v, which holds Go pointers", element)
	}
	if err := errors.Join(requireSizes("a buffer's length", n),
		requireSizes("Alignment", options.Alignment),
		requireSizes("ReservedPageSize", options.ReservedPageSize)); err != nil {
		return nil, err
	}
	if uintptr(n) > math.MaxInt/max(element.Size(), 1) {
		return nil, errorf(ErrLimitExceeded, "%d of %v exceed the address space", n, element)
	}
	size := uintptr(n) * element.Size()
	c := C.cpudev_memory_options{
		struct_size:        C.sizeof_cpudev_memory_options,
		flags:              C.cpudev_memory_flags(options.Flags),
		placement:          C.cpudev_memory_placement(options.Placement),
		numa_node:          C.uint32_t(options.NUMANode),
		alignment:          C.size_t(options.Alignment),
		reserved_page_size: C.size_t(options.ReservedPageSize),
	}
	var base unsafe.Pointer
	err := call(func() C.cpudev_status { return C.cpudev_memory_allocate(d.c(), C.size_t(size), &c, &base) })
	if err != nil {
		return nil, err
	}
	return &Buffer[T]{allocations.add(base, size), n, element}, nil
}

// Slice returns the buffer's elements, or nil if it is closed. Go code must not use them after Close.
func (b *Buffer[T]) Slice() []T {
	if !(*buffer)(b).isOpen() {
		return nil
	}
	return unsafe.Slice((*T)(b.allocation.base), b.length)
}

// Close frees the buffer, as soon as no command or graph that was given a part of it remains.
func (b *Buffer[T]) Close() error {
	if b != nil && b.allocation != nil && !b.allocation.closed.Swap(true) {
		b.allocation.release()
	}
	return nil
}

func errClosedBuffer() error { return errorf(ErrClosed, "the buffer is closed or nil") }

// An Address is a place in memory, to ask the MemoryInfo queries about. They fail with
// [ErrNotFound] if it is in no [Buffer].
type Address uintptr

// AddressOf returns the address of a slice's first element.
func AddressOf[T any](s []T) Address { return Address(unsafe.Pointer(first(s))) }

type allocation struct {
	base       unsafe.Pointer
	end        uintptr
	references atomic.Int64
	closed     atomic.Bool
}

func (a *allocation) release() {
	if a.references.Add(-1) == 0 {
		allocations.remove(a)
		C.cpudev_memory_free(a.base) // This fails only for a foreign pointer.
	}
}

// An allocationTable finds the buffer that a slice is a part of.
type allocationTable struct {
	count  atomic.Int64 // Lets programs without buffers skip the lock.
	mutex  sync.RWMutex
	sorted []*allocation
}

var allocations allocationTable

func (t *allocationTable) search(address uintptr) int {
	return sort.Search(len(t.sorted), func(i int) bool { return t.sorted[i].end > address })
}

func (t *allocationTable) add(base unsafe.Pointer, size uintptr) *allocation {
	a := &allocation{base: base, end: uintptr(base) + size}
	a.references.Store(1)
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.sorted = slices.Insert(t.sorted, t.search(uintptr(base)), a)
	t.count.Add(1)
	return a
}

func (t *allocationTable) remove(a *allocation) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	i := t.search(uintptr(a.base))
	t.sorted = slices.Delete(t.sorted, i, i+1)
	t.count.Add(-1)
}

// acquire adds a reference to the allocation that holds the address, if there is one.
func (t *allocationTable) acquire(address uintptr) (*allocation, error) {
	if t.count.Load() == 0 {
		return nil, nil
	}
	t.mutex.RLock()
	defer t.mutex.RUnlock()
	i := t.search(address)
	if i == len(t.sorted) || address < uintptr(t.sorted[i].base) {
		return nil, nil
	}
	for a := t.sorted[i]; !a.closed.Load(); {
		if n := a.references.Load(); n > 0 && a.references.CompareAndSwap(n, n+1) {
			return a, nil
		}
	}
	return nil, errClosedBuffer()
}
