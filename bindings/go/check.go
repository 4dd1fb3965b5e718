package cpudev

// #include "shim.h"
import "C"

import (
	"reflect"
	"unsafe"
)

// ChecksEnabled returns the checks that the setting CPUDEV_CHECK adds to kernels.
func ChecksEnabled() Checks { return Checks(C.cpudev_checks_enabled()) }

// An Extent tells checked kernels the bounds of memory that they reach through pointers in other
// memory. A slice that is an argument needs none: a checked kernel must keep within its length.
type Extent struct {
	start unsafe.Pointer
	size  C.size_t
}

// AddExtent gives an extent to every pointer into the slice, until Close.
func AddExtent[T any](s []T, flags ExtentFlags) (*Extent, error) {
	e := &Extent{start: unsafe.Pointer(first(s)), size: C.size_t(uintptr(len(s)) * unsafe.Sizeof(s[0]))}
	err := call(func() C.cpudev_status {
		return C.shim_extent_add(C.uintptr_t(uintptr(e.start)), e.size, C.cpudev_extent_flags(flags))
	})
	if err != nil {
		return nil, err
	}
	return e, nil
}

// MarkWritten tells the checks that the host has written all of the slice.
func (e *Extent) MarkWritten() {
	if e != nil && e.start != nil {
		C.cpudev_extent_mark_written(e.start, e.size)
	}
}

// Close withdraws the extent.
func (e *Extent) Close() error {
	if e == nil || e.start == nil {
		return nil
	}
	start := e.start
	e.start = nil
	return call(func() C.cpudev_status { return C.cpudev_extent_remove(start) })
}

const extentSize = C.sizeof_cpudev_extent

// mayBeRef tells a slice that Ref could have made, of a pointer into an array of any length.
func mayBeRef(slice any) bool { return cap(*(*[]byte)(boxOf(slice))) == 1 }

// packExtents writes the extent of each slice after the arguments that pack has accepted. A Buffer
// is an allocation of the library, which knows its extent.
func (k *Kernel) packExtents(packed []byte, arguments []any) {
	const word = unsafe.Sizeof(uintptr(0))
	for i, argument := range arguments {
		if t := reflect.TypeOf(argument); t != nil && t.Kind() == reflect.Slice && !mayBeRef(argument) {
			extent := packed[int(k.argumentSize)+i*extentSize:]
			putBits(extent[:word], uint64(uintptr(elementsOf(argument))))
			putBits(extent[word:][:word], uint64(uintptr(lengthOf(argument))*t.Elem().Size()))
		}
	}
}
