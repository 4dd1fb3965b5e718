package cpudev

// #include "shim.h"
import "C"

import (
	"strings"
	"unsafe"
)

// NoIndex, as a position in a list, means that there is no such thing or the machine does not tell.
const NoIndex = C.CPUDEV_NO_INDEX

// A Subject is what a [Query] asks about: a [Platform], [*Device], [*Build], [*Program],
// [*Kernel] or [Address].
type Subject interface {
	info(query C.uint32_t, size C.size_t, value unsafe.Pointer, needed *C.size_t) C.cpudev_status
}

// A Query is a question about an S, whose answer is a T. The package has a variable for each, such
// as [DeviceInfoName].
type Query[S Subject, T any] struct {
	id     uint32
	decode func([]byte) (T, error)
}

// Get asks the question. It fails with [ErrUnsupportedEnumeration] if this machine has no answer.
func (q Query[S, T]) Get(subject S) (T, error) {
	data, err := RawInfo(subject, q.id)
	if err != nil {
		var none T
		return none, err
	}
	return q.decode(data)
}

// ID returns the query's number, as a [QueryDescription] gives it.
func (q Query[S, T]) ID() uint32 { return q.id }

// RawInfo returns the bytes of an answer, also to a query that is newer than this package.
func RawInfo(subject Subject, id uint32) ([]byte, error) {
	return fetch(func(size C.size_t, value unsafe.Pointer, needed *C.size_t) C.cpudev_status {
		return subject.info(C.uint32_t(id), size, value, needed)
	})
}

// fetch asks for the size of an answer, and then for the answer.
func fetch(get func(C.size_t, unsafe.Pointer, *C.size_t) C.cpudev_status) ([]byte, error) {
	var size C.size_t
	if err := call(func() C.cpudev_status { return get(0, nil, &size) }); err != nil || size == 0 {
		return nil, err
	}
	data := make([]byte, size)
	if err := call(func() C.cpudev_status { return get(size, unsafe.Pointer(&data[0]), nil) }); err != nil {
		return nil, err
	}
	return data, nil
}

func fetchText(get func(C.size_t, unsafe.Pointer, *C.size_t) C.cpudev_status) (string, error) {
	data, err := fetch(get)
	if err != nil {
		return "", err
	}
	return decodeText(data)
}

func (p Platform) info(q C.uint32_t, size C.size_t, value unsafe.Pointer, needed *C.size_t) C.cpudev_status {
	return C.cpudev_platform_get_info(p.id, q, size, value, needed)
}

func (d *Device) info(q C.uint32_t, size C.size_t, value unsafe.Pointer, needed *C.size_t) C.cpudev_status {
	return C.cpudev_device_get_info(d.c(), q, size, value, needed)
}

func (p *Program) info(q C.uint32_t, size C.size_t, value unsafe.Pointer, needed *C.size_t) C.cpudev_status {
	return C.cpudev_program_get_info(p.c(), q, size, value, needed)
}

func (b *Build) info(q C.uint32_t, size C.size_t, value unsafe.Pointer, needed *C.size_t) C.cpudev_status {
	return C.cpudev_build_get_info(b.c(), q, size, value, needed)
}

func (k *Kernel) info(q C.uint32_t, size C.size_t, value unsafe.Pointer, needed *C.size_t) C.cpudev_status {
	return C.cpudev_kernel_get_info(k.c(), q, size, value, needed)
}

func (p parameterOf) info(q C.uint32_t, size C.size_t, value unsafe.Pointer, needed *C.size_t) C.cpudev_status {
	return C.cpudev_kernel_get_parameter_info(p.kernel.c(), C.uint32_t(p.index), q, size, value, needed)
}

func (a Address) info(q C.uint32_t, size C.size_t, value unsafe.Pointer, needed *C.size_t) C.cpudev_status {
	return C.shim_memory_get_info(C.uintptr_t(a), q, size, value, needed)
}

func decodeList[T any](data []byte) ([]T, error) {
	var element T
	size := int(unsafe.Sizeof(element))
	if len(data)%size != 0 {
		return nil, errorf(ErrInternal, "an answer of %d bytes is no list of %T", len(data), element)
	}
	list := make([]T, len(data)/size)
	copy(rawBytes(list), data)
	return list, nil
}

func decodeValue[T any](data []byte) (T, error) {
	value := make([]T, 1)
	if len(data) != len(rawBytes(value)) {
		return value[0], errorf(ErrInternal, "an answer of %d bytes is no %T", len(data), value[0])
	}
	copy(rawBytes(value), data)
	return value[0], nil
}

func decodeBool(data []byte) (bool, error) {
	value, err := decodeValue[uint32](data)
	return value != 0, err
}

func decodeText(data []byte) (string, error) { return strings.TrimSuffix(string(data), "\x00"), nil }

func decodeBytes(data []byte) ([]byte, error) { return data, nil }

func decodeNames(data []byte) ([]string, error) { return split(data, ' '), nil }

func decodeKernelNames(data []byte) ([]string, error) { return split(data, ';'), nil }

func split(data []byte, separator rune) []string {
	return strings.FieldsFunc(string(data), func(r rune) bool { return r == separator || r == 0 })
}

func decodeDevice(data []byte) (*Device, error) {
	lent, err := decodeValue[cHandle](data)
	if err != nil || lent.id == 0 {
		return nil, err
	}
	return deviceOf(deviceKind.share(lent))
}

func decodeDevices(data []byte) ([]*Device, error) {
	lent, err := decodeList[cHandle](data)
	devices := make([]*Device, len(lent))
	for i := 0; i < len(lent) && err == nil; i++ {
		devices[i], err = deviceOf(deviceKind.share(lent[i]))
	}
	return devices, err
}

// A QueryDescription tells enough about a query to print its [RawInfo].
type QueryDescription struct {
	Name  string // As in C, without the prefix: "MAX_COMPUTE_UNITS".
	ID    uint32
	Flags QueryFlags
	Type  ValueType // Of the answer, or of its elements.
}

// A ValueType is the type of an answer, of an element or of a field.
type ValueType struct {
	Name        string // As C spells it.
	Kind        ValueKind
	Size        int // In bytes.
	Unit        Unit
	Enumerators []Enumerator // Of an enumeration or of flags.
	Fields      []Field      // Of a record.
}

// An Enumerator is one named value or flag.
type Enumerator struct {
	Name  string
	Value uint32
}

// A Field is one member of a record.
type Field struct {
	Name   string
	Offset int // In bytes.
	Type   ValueType
}

// PlatformQueries lists every question that the library can answer about the platform.
func PlatformQueries() ([]QueryDescription, error) {
	return listQueries(func(queries **C.cpudev_query, count *C.uint32_t) C.cpudev_status {
		return C.cpudev_platform_list_queries(queries, count)
	})
}

// DeviceQueries lists every question that the library can answer about a device.
func DeviceQueries() ([]QueryDescription, error) {
	return listQueries(func(queries **C.cpudev_query, count *C.uint32_t) C.cpudev_status {
		return C.cpudev_device_list_queries(queries, count)
	})
}

func listQueries(lend func(**C.cpudev_query, *C.uint32_t) C.cpudev_status) ([]QueryDescription, error) {
	var queries *C.cpudev_query
	var count C.uint32_t
	if err := call(func() C.cpudev_status { return lend(&queries, &count) }); err != nil {
		return nil, err
	}
	list := make([]QueryDescription, count)
	for i, q := range unsafe.Slice(queries, count) {
		list[i] = QueryDescription{C.GoString(q.name), uint32(q.id), QueryFlags(q.flags), describe(q._type)}
	}
	return list, nil
}

func describe(c *C.cpudev_value_type) ValueType {
	t := ValueType{Name: C.GoString(c.name), Kind: ValueKind(c.kind), Size: int(c.size), Unit: Unit(c.unit)}
	if c.enumerators != nil {
		for _, e := range unsafe.Slice(c.enumerators, c.count) {
			t.Enumerators = append(t.Enumerators, Enumerator{C.GoString(e.name), uint32(e.value)})
		}
	}
	if c.fields != nil {
		for _, f := range unsafe.Slice(c.fields, c.count) {
			t.Fields = append(t.Fields, Field{C.GoString(f.name), int(f.offset), describe(f._type)})
		}
	}
	return t
}
