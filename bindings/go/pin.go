//go:build go1.22

package cpudev

import (
	"runtime"
	"unsafe"
)

func pinAnyMemory(pinner *runtime.Pinner, pointer unsafe.Pointer) { pinner.Pin(pointer) }
