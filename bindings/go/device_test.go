package cpudev_test

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"sync"
	"testing"
	"time"

	"cpudev"
)

func TestDiscovery(t *testing.T) {
	platform := must(cpudev.GetPlatform())
	major, minor, patch := cpudev.Version()
	if got := must(cpudev.PlatformInfoVersion.Get(platform)); got != fmt.Sprintf("%d.%d.%d", major, minor, patch) {
		t.Errorf("the platform's version is %s", got)
	}
	if cpus := must(platform.Devices(cpudev.DeviceTypeCPU)); len(cpus) != 1 || !cpus[0].Equal(device) {
		t.Errorf("the CPUs are %v", cpus)
	}
	wantSlice(t, must(platform.Devices(cpudev.DeviceTypeGPU)), nil)
	if parent := must(cpudev.DeviceInfoParentDevice.Get(device)); parent != nil {
		t.Error("the root has a parent")
	}
	cacheSize, _ := device.CacheSize()
	queriedSize, _ := cpudev.DeviceInfoGlobalMemCacheSize.Get(device)
	wantSlice(t, []int{must(device.CacheLineSize()), must(device.VectorWidth(cpudev.ElementF32)),
		must(device.ClockFrequency()), int(cacheSize)},
		[]int{int(must(cpudev.DeviceInfoGlobalMemCachelineSize.Get(device))),
			int(must(cpudev.DeviceInfoNativeVectorWidthFloat.Get(device))),
			int(must(cpudev.DeviceInfoMaxClockFrequency.Get(device))), int(queriedSize)})
}

func TestCapsAndPartitions(t *testing.T) {
	for spin, want := range map[time.Duration]uint32{cpudev.NoSpin: 0, time.Nanosecond: 1, time.Millisecond: 1000} {
		capped := must(device.Capped(cpudev.Caps{MaxThreads: 1, Spin: spin}))
		wantSlice(t, []uint32{must(cpudev.DeviceInfoMaxComputeUnits.Get(capped)),
			must(cpudev.DeviceInfoSpinTime.Get(capped))}, []uint32{1, want})
	}
	wantError(t, errorOf(device.Capped(cpudev.Caps{MaxThreads: -1})), cpudev.ErrInvalidSize, "MaxThreads")

	units := int(must(cpudev.DeviceInfoPartitionMaxSubDevices.Get(device)))
	if units < 2 {
		t.Skip("splitting needs two CPUs")
	}
	wantError(t, errorOf(device.PartitionByCounts(units, 1)), cpudev.ErrInvalidDevicePartitionCount)
	parts := must(device.PartitionEqually(1))
	if len(parts) != units || !must(cpudev.DeviceInfoParentDevice.Get(parts[1])).Equal(device) {
		t.Fatalf("%d units gave %v", units, parts)
	}
	native := must(parts[1].NativeHandle(cpudev.NativeHwlocCpuset))
	same := must(must(cpudev.GetPlatform()).DeviceFromNative(cpudev.NativeHwlocCpuset, native, cpudev.Caps{}))
	wantSlice(t, must(cpudev.DeviceInfoCPUSet.Get(same)), must(cpudev.DeviceInfoCPUSet.Get(parts[1])))
}

func testClose[T interface {
	io.Closer
	Clone() (T, error)
}](t *testing.T, what string, object T, use func(T) error) {
	clone := must(object.Clone())
	check(errors.Join(object.Close(), object.Close()))
	wantError(t, use(object), cpudev.ErrClosed, what, "closed")
	wantError(t, errorOf(object.Clone()), cpudev.ErrClosed)
	check(errors.Join(use(clone), clone.Close()))
}

func TestClosedObjectsGiveErrors(t *testing.T) {
	testClose(t, "device", must(device.Capped(cpudev.Caps{})), func(d *cpudev.Device) error { return errorOf(d.Now()) })
	testClose(t, "program", must(device.LoadVariants(stem)), func(p *cpudev.Program) error { return errorOf(p.Kernel("echo")) })
	testClose(t, "kernel", kernel("refuse"), func(k *cpudev.Kernel) error { return device.Launch(k, cpudev.Items(0)) })
	testClose(t, "queue", newQueue(0), func(q *cpudev.Queue) error { return errorOf(q.Call(func() error { return nil })) })
	testClose(t, "event", must(newQueue(0).Marker()), func(e *cpudev.Event) error { return e.Wait(forever) })
	testClose(t, "graph", must(cpudev.NewGraph()), (*cpudev.Graph).Finalize)
	wantError(t, errorOf(newQueue(0).After(nil).Marker()), cpudev.ErrClosed, "event")
}

func TestEachGoroutineGetsItsOwnMessage(t *testing.T) {
	var group sync.WaitGroup
	for i := 0; i < 32; i++ {
		group.Add(1)
		go func(target string) {
			defer group.Done()
			want := device.CheckTarget(target).Error()
			for round := 0; round < 200; round++ {
				if got := device.CheckTarget(target).Error(); got != want {
					t.Errorf("got %q, want %q", got, want)
					return
				}
			}
		}("nonsense" + strconv.Itoa(i))
	}
	group.Wait()
	wantError(t, device.CheckTarget("nonsense7"), cpudev.ErrUnsupportedTarget, "nonsense7")
}

func TestEnumsPrint(t *testing.T) {
	got := fmt.Sprint(cpudev.EventRunning, cpudev.EventState(99), cpudev.QueueProfiling|cpudev.QueueOutOfOrder|64)
	if got != "EventRunning cpudev.EventState(99) QueueOutOfOrder|QueueProfiling|0x40" {
		t.Error(got)
	}
}
