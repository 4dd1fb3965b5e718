package cpudev

// #include "shim.h"
import "C"

import (
	"errors"
	"slices"
	"sync/atomic"
	"unsafe"
)

// A Kernel is a function that runs work-groups. It runs on any device.
type Kernel struct {
	handle       *handle
	name         string
	parameters   []Parameter
	elementSizes []uint64         // Of each parameter.
	usualTypes   []unsafe.Pointer // Of each parameter: an argument of this type needs no more checks.
	argumentSize uint32
	extentsSize  uint32             // Of what follows the packed arguments. Zero unless the kernel is checked.
	goFunc       func(*Group) error // Nil in a native kernel.
}

// A Parameter is one of those that a kernel declares.
type Parameter struct {
	Name         string
	TypeName     string // As the source spells it.
	Kind         ParameterKind
	Scalar       Scalar // Its type, or the type that it points to.
	Lanes        uint32 // The scalars in a vector type, or 1.
	AddressSpace AddressSpace
	Qualifiers   Qualifiers
	Offset, Size uint32 // Of its slot in the packed arguments.
}

type parameterOf struct {
	kernel *Kernel
	index  int
}

func newKernel(create func(*C.cpudev_kernel) error) (*Kernel, error) {
	var id C.cpudev_kernel
	err := create(&id)
	if err != nil {
		return nil, err
	}
	k := &Kernel{handle: kernelKind.adopt(id.id)}
	k.name = ask(KernelInfoName, k, &err)
	k.argumentSize = ask(KernelInfoArgumentSize, k, &err)
	k.parameters = make([]Parameter, ask(KernelInfoNumParameters, k, &err))
	if ask(KernelInfoChecks, k, &err) != 0 {
		k.extentsSize = uint32(len(k.parameters)) * extentSize
	}
	for i := range k.parameters {
		p := parameterOf{k, i}
		k.parameters[i] = Parameter{
			Name:         ask(parameterInfoName, p, &err),
			TypeName:     ask(parameterInfoTypeName, p, &err),
			Kind:         ParameterKind(ask(parameterInfoKind, p, &err)),
			Scalar:       Scalar(ask(parameterInfoScalar, p, &err)),
			Lanes:        ask(parameterInfoLanes, p, &err),
			AddressSpace: AddressSpace(ask(parameterInfoAddressSpace, p, &err)),
			Qualifiers:   Qualifiers(ask(parameterInfoQualifiers, p, &err)),
			Offset:       ask(parameterInfoOffset, p, &err),
			Size:         ask(parameterInfoSize, p, &err),
		}
		k.elementSizes = append(k.elementSizes, ask(parameterInfoElementSize, p, &err))
		k.usualTypes = append(k.usualTypes, k.parameters[i].usualType())
	}
	if err != nil {
		return nil, errors.Join(err, k.Close())
	}
	return k, nil
}

// ask makes one of a series of queries, which stops at the first error.
func ask[S Subject, T any](query Query[S, T], subject S, err *error) (answer T) {
	if *err == nil {
		answer, *err = query.Get(subject)
	}
	return answer
}

// KernelFromC makes a kernel of C code that cgo has linked in. desc points to a cpudev_kernel_desc,
// such as the name_kernel that CPUDEV_KERNEL defines.
func KernelFromC(desc unsafe.Pointer) (*Kernel, error) {
	return newKernel(func(id *C.cpudev_kernel) error {
		return call(func() C.cpudev_status {
			return C.cpudev_kernel_create((*C.cpudev_kernel_desc)(desc), nil, nil, id)
		})
	})
}

// NewKernel makes a kernel that calls fn for each work-group. It takes no arguments: fn captures its
// data. For a loop over one axis, [Device.ParallelFor] is simpler.
func NewKernel(name string, fn func(*Group) error) (*Kernel, error) {
	if fn == nil {
		return nil, errNilFunction()
	}
	k, err := newKernel(func(id *C.cpudev_kernel) error {
		return callWithText("kernel's name", name, func(text *C.char) C.cpudev_status {
			return C.shim_kernel_create(C.cpudev_kernel_desc{name: text}, trampolineOf(fn), id)
		})
	})
	if err == nil {
		k.goFunc = fn
	}
	return k, err
}

func (k *Kernel) c() C.cpudev_kernel { return C.cpudev_kernel(orZero(k).handle.c()) }

// Close releases the kernel. Launches in flight go on.
func (k *Kernel) Close() error { return orZero(k).handle.close() }

// Clone returns another reference to the kernel, which is closed separately.
func (k *Kernel) Clone() (*Kernel, error) {
	h, err := kernelKind.clone(orZero(k).handle)
	if err != nil {
		return nil, err
	}
	clone := *k
	clone.handle = h
	return &clone, nil
}

// Name returns the kernel's name.
func (k *Kernel) Name() string { return orZero(k).name }

// Parameters returns the kernel's parameters, in order.
func (k *Kernel) Parameters() []Parameter { return slices.Clone(orZero(k).parameters) }

// ElementSizes returns, for each parameter, the bytes in each element that it points to; or zero if
// that is unknown, or if it is a value.
func (k *Kernel) ElementSizes() []uint64 { return slices.Clone(orZero(k).elementSizes) }

// A Group is one work-group of a kernel written in Go. It is valid only during the call. An axis
// beyond the launch's rank runs from 0 to 1.
type Group struct {
	ID          [3]int // Its place among the launch's groups.
	Begin, End  [3]int // The id of its first item, and the id past its last.
	Worker      int    // Below the device's compute units, and unique among the running groups.
	LocalMemory []byte // Uninitialised scratch, of the size that the Range asked for.

	cancelled *uint32
}

// Cancelled reports whether the launch was cancelled. A long group may poll this, and return.
func (g *Group) Cancelled() bool { return atomic.LoadUint32(g.cancelled) != 0 }

func runGroups(fn func(*Group) error, state *C.cpudev_kernel_state, first, end C.uint64_t) error {
	g := &Group{Worker: int(state.worker_index), cancelled: (*uint32)(unsafe.Pointer(state.cancelled))}
	g.LocalMemory = unsafe.Slice((*byte)(state.local_memory), state.local_memory_size)
	for index := first; index < end && !g.Cancelled(); index++ {
		rest := index
		for axis := range g.ID {
			id := rest % state.group_count[axis]
			rest /= state.group_count[axis]
			start := id * state.local_size[axis]
			g.ID[axis] = int(id)
			g.Begin[axis] = int(state.global_offset[axis] + start)
			g.End[axis] = g.Begin[axis] + int(min(state.local_size[axis], state.global_size[axis]-start))
		}
		if err := fn(g); err != nil {
			return err
		}
	}
	return nil
}
