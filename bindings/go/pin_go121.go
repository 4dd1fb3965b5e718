//go:build !go1.22

package cpudev

import (
	"runtime"
	"unsafe"
)

func pinAnyMemory(pinner *runtime.Pinner, pointer unsafe.Pointer) {
	// Go 1.21 panics at memory that is not its own, which needs no pinning.
	defer func() { _ = recover() }()
	pinner.Pin(pointer)
}
