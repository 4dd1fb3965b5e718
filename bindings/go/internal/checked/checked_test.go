//go:build cgo

// A checked kernel puts its whole process in checked mode, so this test has one of its own.
package checked_test

import (
	"errors"
	"math"
	"path/filepath"
	"runtime"
	"testing"

	"cpudev"
	"cpudev/internal/variants"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestSlicesGiveTheirExtents(t *testing.T) {
	stem := filepath.Join(t.TempDir(), "kernels")
	must(0, variants.Build(stem, variants.Targets(runtime.GOARCH)[:1], []string{"testdata/kernels.c"}))
	device := must(cpudev.Default())
	measure := must(must(device.LoadVariants(stem)).Kernel("measure"))
	buffer := must(cpudev.Allocate[float32](device, 5, cpudev.MemoryOptions{}))
	defer buffer.Close()
	for want, items := range map[uint64]any{
		0: nil, 12: make([]float32, 3, 9), 20: buffer, 8: buffer.Slice()[1:3],
		math.MaxInt64: cpudev.Ref(&make([]float32, 9)[0]),
	} {
		size := uint64(1)
		must(0, device.Launch(measure, cpudev.Items(1), items, cpudev.Ref(&size)))
		if size != want {
			t.Errorf("a %T has %d bytes, not %d", items, size, want)
		}
	}

	extent := must(cpudev.AddExtent(buffer.Slice()[:2], cpudev.ExtentReadOnly))
	if _, err := cpudev.AddExtent(buffer.Slice()[1:], 0); !errors.Is(err, cpudev.ErrInvalidValue) {
		t.Errorf("an overlap gave %v", err)
	}
	must(0, extent.Close())
	must(0, must(cpudev.AddExtent(buffer.Slice()[1:], 0)).Close())
}
