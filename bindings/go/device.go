package cpudev

// #include <cpudev/cpudev.h>
import "C"

import (
	"math"
	"time"
	"unsafe"
)

// Version returns the version of the library in use.
func Version() (major, minor, patch int) {
	packed := int(C.cpudev_version())
	return packed / 1000000, packed / 1000 % 1000, packed % 1000
}

// A Platform is the library itself. There is one, and it needs no closing.
type Platform struct{ id C.cpudev_platform }

// GetPlatform returns the platform. The first call examines the machine, and fails with
// [ErrInvalidSetting] if an environment variable of the library is wrong.
func GetPlatform() (Platform, error) {
	var p Platform
	err := call(func() C.cpudev_status { return C.cpudev_platform_get(1, &p.id, nil) })
	tracing.Store(TraceEnabled())
	return p, err
}

// Devices returns the devices of a type: the root device, or none.
func (p Platform) Devices(t DeviceType) ([]*Device, error) {
	return listDevices(func(room C.uint32_t, ids *C.cpudev_device, count *C.uint32_t) C.cpudev_status {
		return C.cpudev_device_get(p.id, C.cpudev_device_type(t), room, ids, count)
	})
}

// A Device is the CPUs that this process may use, or a part of them.
type Device struct{ handle *handle }

// Default returns the root device, which has every CPU that this process may use.
func Default() (*Device, error) {
	platform, err := GetPlatform()
	if err != nil {
		return nil, err
	}
	return newDevice(func(id *C.cpudev_device) C.cpudev_status {
		return C.cpudev_device_get(platform.id, C.CPUDEV_DEVICE_TYPE_CPU, 1, id, nil)
	})
}

func newDevice(create func(*C.cpudev_device) C.cpudev_status) (*Device, error) {
	var id C.cpudev_device
	if err := call(func() C.cpudev_status { return create(&id) }); err != nil {
		return nil, err
	}
	return &Device{deviceKind.adopt(id.id)}, nil
}

func listDevices(list func(C.uint32_t, *C.cpudev_device, *C.uint32_t) C.cpudev_status) ([]*Device, error) {
	var count C.uint32_t
	if err := call(func() C.cpudev_status { return list(0, nil, &count) }); err != nil || count == 0 {
		return nil, err
	}
	ids := make([]C.cpudev_device, count)
	if err := call(func() C.cpudev_status { return list(count, &ids[0], nil) }); err != nil {
		return nil, err
	}
	devices := make([]*Device, count)
	for i, id := range ids {
		devices[i] = &Device{deviceKind.adopt(id.id)}
	}
	return devices, nil
}

func (d *Device) c() C.cpudev_device { return C.cpudev_device(orZero(d).handle.c()) }

// Close releases the device. What was made from it stays usable.
func (d *Device) Close() error { return orZero(d).handle.close() }

// Clone returns another reference to the device, which is closed separately.
func (d *Device) Clone() (*Device, error) { return deviceOf(deviceKind.clone(orZero(d).handle)) }

func deviceOf(h *handle, err error) (*Device, error) {
	if err != nil {
		return nil, err
	}
	return &Device{h}, nil
}

// Equal reports whether both are open and refer to the same device.
func (d *Device) Equal(other *Device) bool { return d.c().id != 0 && d.c() == other.c() }

// NoSpin, as a [Caps] Spin, means never to spin.
const NoSpin time.Duration = -1

// Caps keep a device or a queue to a budget, without pinning threads. Zero means no further cap.
type Caps struct {
	MaxThreads int           // The most threads that run one command.
	Spin       time.Duration // The longest that a thread spins for more work, or NoSpin.
}

func (c Caps) c() (*C.cpudev_device_options, error) {
	options := &C.cpudev_device_options{
		struct_size: C.sizeof_cpudev_device_options,
		max_threads: saturate(c.MaxThreads),
		spin_us:     C.CPUDEV_SPIN_NONE,
	}
	if c.Spin >= 0 {
		spin := min(c.Spin, (C.CPUDEV_SPIN_NONE-1)*time.Microsecond)
		options.spin_us = C.uint32_t((spin + time.Microsecond - 1) / time.Microsecond)
	}
	return options, requireSizes("MaxThreads", c.MaxThreads)
}

func saturate(n int) C.uint32_t { return C.uint32_t(min(uint64(n), math.MaxUint32)) }

// Capped returns a device with the same CPUs, but fewer threads or another spin time.
func (d *Device) Capped(caps Caps) (*Device, error) {
	options, err := caps.c()
	if err != nil {
		return nil, err
	}
	return newDevice(func(id *C.cpudev_device) C.cpudev_status {
		return C.cpudev_device_create_capped(d.c(), options, id)
	})
}

// WithMaxRange returns a device on which no range of a loop has more than maxRange items, unless its
// grain does, and no range of a kernel more groups. The library learns how finely to cut a loop with
// a few slow items; this cap balances the first launch too.
func (d *Device) WithMaxRange(maxRange int) (*Device, error) {
	if err := requireSizes("maxRange", maxRange); err != nil {
		return nil, err
	}
	return newDevice(func(id *C.cpudev_device) C.cpudev_status {
		return C.cpudev_device_create_with_max_range(d.c(), C.uint64_t(maxRange), id)
	})
}

// PartitionEqually splits the device into as many parts of that many compute units as fit. Work on
// a part runs on its own CPUs alone.
func (d *Device) PartitionEqually(units int) ([]*Device, error) {
	return d.partition(PartitionEqually, units)
}

// PartitionByCounts makes one part for each count of compute units.
func (d *Device) PartitionByCounts(units ...int) ([]*Device, error) {
	return d.partition(PartitionByCounts, units...)
}

// PartitionByDomain makes one part for each NUMA node or cache of that kind.
func (d *Device) PartitionByDomain(domain AffinityDomain) ([]*Device, error) {
	return d.partition(PartitionByAffinityDomain, int(domain))
}

// PartitionByCoreKind makes one part for each kind of core, the most energy-efficient first.
func (d *Device) PartitionByCoreKind() ([]*Device, error) {
	return d.partition(PartitionByCoreKind, 0)
}

func (d *Device) partition(scheme PartitionScheme, values ...int) ([]*Device, error) {
	if err := requireSizes("a part's compute units", values...); err != nil {
		return nil, err
	}
	properties := make([]C.cpudev_partition_property, len(values))
	for i, value := range values {
		properties[i].scheme, properties[i].value = C.cpudev_partition_scheme(scheme), saturate(value)
	}
	request := &C.cpudev_partition_request{
		struct_size: C.sizeof_cpudev_partition_request,
		count:       C.uint32_t(len(properties)),
		properties:  first(properties),
	}
	var held holder
	defer held.release()
	held.pin(unsafe.Pointer(request.properties))
	return listDevices(func(room C.uint32_t, ids *C.cpudev_device, count *C.uint32_t) C.cpudev_status {
		return C.cpudev_device_partition(d.c(), request, room, ids, count)
	})
}

// NativeHandle lends the device's native object, which lasts while the device is open.
func (d *Device) NativeHandle(k NativeKind) (uintptr, error) {
	var native C.uintptr_t
	err := call(func() C.cpudev_status {
		return C.cpudev_device_get_native_handle(d.c(), C.cpudev_native_kind(k), &native)
	})
	return uintptr(native), err
}

// DeviceFromNative makes a sub-device from a native object, which must be valid, and is copied.
func (p Platform) DeviceFromNative(k NativeKind, native uintptr, caps Caps) (*Device, error) {
	options, err := caps.c()
	if err != nil {
		return nil, err
	}
	return newDevice(func(id *C.cpudev_device) C.cpudev_status {
		return C.cpudev_device_create_with_native_handle(
			p.id, C.cpudev_native_kind(k), C.uintptr_t(native), options, id)
	})
}

// Now reads the monotonic clock that [Event.Times] uses.
func (d *Device) Now() (time.Duration, error) {
	var now C.uint64_t
	err := call(func() C.cpudev_status { return C.cpudev_device_get_timestamps(d.c(), &now, nil) })
	return time.Duration(now), err
}

// CacheLineSize returns the bytes in a cache line.
func (d *Device) CacheLineSize() (int, error) {
	var n C.uint32_t
	err := call(func() C.cpudev_status { return C.cpudev_device_get_cache_line_size(d.c(), &n) })
	return int(n), err
}

// CacheSize returns the bytes in all last-level caches that the device's CPUs use.
func (d *Device) CacheSize() (int64, error) {
	var n C.uint64_t
	err := call(func() C.cpudev_status { return C.cpudev_device_get_cache_size(d.c(), &n) })
	return int64(n), err
}

// VectorWidth returns how many elements of a type fit a vector register, or 0.
func (d *Device) VectorWidth(t ElementType) (int, error) {
	var n C.uint32_t
	err := call(func() C.cpudev_status {
		return C.cpudev_device_get_vector_width(d.c(), C.cpudev_element_type(t), &n)
	})
	return int(n), err
}

// ClockFrequency returns the highest clock frequency in MHz, or 0 if the machine does not tell.
func (d *Device) ClockFrequency() (int, error) {
	var n C.uint32_t
	err := call(func() C.cpudev_status { return C.cpudev_device_get_clock_frequency(d.c(), &n) })
	return int(n), err
}
