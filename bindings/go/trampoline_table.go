package cpudev

// #include "shim.h"
import "C"

import (
	"reflect"
	"sync/atomic"
)

// A trampolineTable says which Go function each of the shim's C functions stands for. Two that shared
// one would each be scheduled by the other's times, so they share only when the table is full.
type trampolineTable [1 << C.SHIM_TRAMPOLINE_BITS]atomic.Uintptr

func (t *trampolineTable) indexOf(code uintptr) int {
	const golden = 0x9e3779b97f4a7c15
	first := int(uint64(code) * golden >> (64 - C.SHIM_TRAMPOLINE_BITS))
	for step := range t {
		index := (first + step) % len(t)
		if t[index].Load() == 0 {
			t[index].CompareAndSwap(0, code)
		}
		if t[index].Load() == code {
			return index
		}
	}
	return first
}

var trampolines trampolineTable

// trampolineOf picks a C function by the address of fn's code.
func trampolineOf(fn any) C.uint32_t {
	return C.uint32_t(trampolines.indexOf(reflect.ValueOf(fn).Pointer()))
}
