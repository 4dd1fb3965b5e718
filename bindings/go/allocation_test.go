// The race detector's instrumentation allocates.

//go:build !race

package cpudev_test

import (
	"runtime/debug"
	"slices"
	"testing"

	"cpudev"
)

func TestALaunchAllocatesOnlyItsEvent(t *testing.T) {
	if info, ok := debug.ReadBuildInfo(); ok && slices.ContainsFunc(info.Settings, func(s debug.BuildSetting) bool {
		return s.Key == "-gcflags"
	}) {
		t.Skip("unoptimised code allocates more")
	}
	saxpy, queue, x, y := kernel("saxpy"), newQueue(0), filled[float32](4, 1), make([]float32, 4)
	if n := testing.AllocsPerRun(1000, func() { check(device.Launch(saxpy, cpudev.Items(len(y)), x[0], x, y)) }); n != 0 {
		t.Errorf("a blocking launch allocates %v times", n)
	}
	if n := testing.AllocsPerRun(1000, func() {
		event := must(queue.Launch(saxpy, cpudev.Items(len(y)), x[0], x, y))
		check(event.Wait(forever))
		check(event.Close())
	}); n > 1 {
		t.Errorf("a queued launch allocates %v times", n)
	}
}
