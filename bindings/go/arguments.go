//go:build cgo

package cpudev

import (
	"encoding/binary"
	"fmt"
	"reflect"
	"strings"
	"sync"
	"unsafe"
)

// LocalMemory is the argument of a local-memory parameter: the bytes that each group gets.
type LocalMemory int

// Ref returns the argument for a pointer parameter that points to one variable, or into C's memory.
func Ref[T any](pointer *T) []T {
	if pointer == nil {
		return nil
	}
	return unsafe.Slice(pointer, 1)
}

// anyWords is how Go lays out an any.
type anyWords struct{ valueType, box unsafe.Pointer }

// typeWordOf tells types apart, at less cost than reflect.TypeOf.
func typeWordOf(argument any) unsafe.Pointer { return (*anyWords)(unsafe.Pointer(&argument)).valueType }

// boxOf returns an interface's second word: the address of its value or, for a pointer, the value.
//
// Nothing in this file may let that word escape, as reflect.Value and fmt would: every launch would
// then allocate for each argument. What the value in turn points to, a slice's elements, does escape,
// and so is never on a stack. A bare pointer's target could be on a stack, which is why a pointer
// has to come through [Ref].
func boxOf(argument any) unsafe.Pointer {
	return (*anyWords)(unsafe.Pointer(&argument)).box
}

// elementsOf returns the first element of a slice of any type, as all are laid out alike.
func elementsOf(slice any) unsafe.Pointer { return unsafe.Pointer(first(*(*[]byte)(boxOf(slice)))) }

func lengthOf(slice any) int { return len(*(*[]byte)(boxOf(slice))) }

// The Go type that matches each scalar. A half is passed as its bits.
var scalarTypes = [...]any{
	ScalarInt8: int8(0), ScalarUint8: uint8(0), ScalarInt16: int16(0), ScalarUint16: uint16(0),
	ScalarInt32: int32(0), ScalarUint32: uint32(0), ScalarInt64: int64(0), ScalarUint64: uint64(0),
	ScalarFloat16: uint16(0), ScalarFloat32: float32(0), ScalarFloat64: float64(0), ScalarBool: false,
}

// usualType returns the type word of the plainest argument that suits the parameter, or nil.
func (p *Parameter) usualType() unsafe.Pointer {
	if p.scalarKind() == reflect.Invalid {
		return nil
	}
	switch t := reflect.TypeOf(scalarTypes[p.Scalar]); {
	case p.Kind == ParameterPointer:
		return typeWordOf(reflect.Zero(reflect.SliceOf(t)).Interface())
	case p.Kind == ParameterValue && t.Size() == uintptr(p.Size):
		return typeWordOf(scalarTypes[p.Scalar])
	}
	return nil
}

// pack writes the arguments at the offsets that the kernel declares, and holds what they point to.
func (k *Kernel) pack(packed []byte, arguments []any, held *holder) error {
	if len(arguments) != len(k.parameters) {
		return k.countError(len(arguments))
	}
	for i, argument := range arguments {
		p := &k.parameters[i]
		slot := packed[p.Offset:][:p.Size]
		var err error
		switch {
		case argument == nil || typeWordOf(argument) != k.usualTypes[i]:
			err = p.pack(slot, argument, k.elementSizes[i], held)
		case p.Kind == ParameterPointer:
			err = putPointer(slot, elementsOf(argument), held)
		default:
			putValue(slot, argument)
		}
		if err != nil {
			failure := *err.(*Error)
			failure.Message = fmt.Sprintf("argument %d (%s) of kernel %q: %s", i, p, k.name, failure.Message)
			return &failure
		}
	}
	return nil
}

func (k *Kernel) countError(given int) error {
	declared := make([]string, len(k.parameters))
	for i, p := range k.parameters {
		declared[i] = p.String()
	}
	return errorf(ErrInvalidArguments, "kernel %q takes %d arguments (%s), not %d",
		k.name, len(declared), strings.Join(declared, ", "), given)
}

// String returns the parameter's declaration.
func (p Parameter) String() string {
	return strings.TrimSpace(strings.Replace(p.TypeName+" ", "* ", "*", 1) + p.Name)
}

func (p *Parameter) pack(slot []byte, argument any, elementSize uint64, held *holder) error {
	switch p.Kind {
	case ParameterValue:
		return p.packValue(slot, argument)
	case ParameterPointer:
		pointer, err := p.pointerOf(argument, elementSize)
		if err != nil {
			return err
		}
		return putPointer(slot, pointer, held)
	case ParameterLocal:
		size, ok := argument.(LocalMemory)
		if !ok {
			return mismatch("cpudev.LocalMemory", reflect.TypeOf(argument))
		}
		putBits(slot, uint64(size))
		return requireSizes("local memory", int(size))
	}
	return errorf(ErrUnsupportedFeature, "this package is too old to pass a %v", p.Kind)
}

func (p *Parameter) pointerOf(argument any, elementSize uint64) (unsafe.Pointer, error) {
	t := reflect.TypeOf(argument)
	if t == nil {
		return nil, nil
	}
	switch kind := t.Kind(); {
	case kind == reflect.Slice:
		if p.accepts(t.Elem()) {
			return elementsOf(argument), p.checkElements(t.Elem(), lengthOf(argument), elementSize)
		}
	case kind == reflect.Pointer && t.ConvertibleTo(bufferPointer):
		b := (*buffer)(boxOf(argument))
		if !b.isOpen() {
			return nil, errClosedBuffer()
		}
		if p.accepts(b.element) {
			return b.allocation.base, p.checkElements(b.element, b.length, elementSize)
		}
	case kind == reflect.Pointer || kind == reflect.UnsafePointer:
		return nil, mismatch("a slice of "+p.wanted()+", which cpudev.Ref makes of a pointer", t)
	}
	return nil, mismatch("a slice or Buffer of "+p.wanted(), t)
}

// checkElements refuses count elements of type t, which the parameter accepts, if their size does
// not suit the kernel's elements of wanted bytes. The kernel would overrun or misread them.
func (p *Parameter) checkElements(t reflect.Type, count int, wanted uint64) error {
	size := uint64(t.Size())
	if size == wanted || wanted == 0 || size != 0 && size%wanted == 0 {
		return nil
	}
	scalar := t
	for scalar.Kind() == reflect.Array {
		scalar = scalar.Elem()
	}
	isFlat := scalar.Kind() != reflect.Struct && size != 0
	if isFlat && t.Size() == scalar.Size() {
		return nil
	}
	if p.scalarKind() != reflect.Invalid {
		return errorf(ErrInvalidArguments, "want elements of %d bytes, such as [%d]%v, but %v has %d",
			wanted, wanted/uint64(scalar.Size()), p.scalarKind(), t, size)
	}
	// A struct may be stored as scalars, or be the start of one larger object.
	if isFlat && wanted%size == 0 || count <= 1 && size > wanted {
		return nil
	}
	return errorf(ErrInvalidArguments, "want elements of %d bytes, but %v has %d", wanted, t, size)
}

func (p *Parameter) packValue(slot []byte, argument any) error {
	if n, ok := argument.(int); ok && p.Scalar >= ScalarInt8 && p.Scalar <= ScalarUint64 && p.Lanes == 1 {
		return p.packInt(slot, int64(n))
	}
	t := reflect.TypeOf(argument)
	if _, isLocal := argument.(LocalMemory); isLocal || t == nil || !p.accepts(t) {
		return mismatch(p.wanted(), t)
	}
	if size := t.Size(); size != uintptr(len(slot)) {
		return errorf(ErrInvalidArguments, "want %d bytes, but %v has %d", len(slot), t, size)
	}
	putValue(slot, argument)
	return nil
}

// packInt lets constants and lengths go to any integer parameter that can hold them.
func (p *Parameter) packInt(slot []byte, n int64) error {
	bits := 8 * len(slot)
	fits := n >= 0 && n>>bits == 0
	if p.scalarKind() <= reflect.Int64 {
		fits = n>>(bits-1) == n>>63
	}
	if !fits {
		return errorf(ErrInvalidArguments, "%d does not fit in %s", n, p.wanted())
	}
	putBits(slot, uint64(n))
	return nil
}

func putValue(slot []byte, argument any) {
	copy(slot, unsafe.Slice((*byte)(boxOf(argument)), len(slot)))
}

func putPointer(slot []byte, pointer unsafe.Pointer, held *holder) error {
	putBits(slot, uint64(uintptr(pointer)))
	return held.hold(pointer)
}

func putBits(slot []byte, bits uint64) {
	switch len(slot) {
	case 1:
		slot[0] = byte(bits)
	case 2:
		binary.NativeEndian.PutUint16(slot, uint16(bits))
	case 4:
		binary.NativeEndian.PutUint32(slot, uint32(bits))
	case 8:
		binary.NativeEndian.PutUint64(slot, bits)
	}
}

func (p *Parameter) scalarKind() reflect.Kind {
	if int(p.Scalar) >= len(scalarTypes) || scalarTypes[p.Scalar] == nil {
		return reflect.Invalid
	}
	return reflect.TypeOf(scalarTypes[p.Scalar]).Kind()
}

// accepts reports whether t is made of the parameter's scalar.
func (p *Parameter) accepts(t reflect.Type) bool {
	wanted := p.scalarKind()
	if wanted == reflect.Invalid {
		return isPlain(t)
	}
	switch t.Kind() {
	case wanted:
		return true
	case reflect.Array:
		return p.accepts(t.Elem())
	case reflect.Int:
		return wanted == reflect.Int64 && t.Size() == 8 || wanted == reflect.Int32 && t.Size() == 4
	case reflect.Uint, reflect.Uintptr:
		return wanted == reflect.Uint64 && t.Size() == 8 || wanted == reflect.Uint32 && t.Size() == 4
	case reflect.Uint8:
		// Text is bytes in Go, and plain char in C.
		return wanted == reflect.Int8 && strings.Contains(p.TypeName, "char") &&
			!strings.Contains(p.TypeName, "signed")
	}
	return false
}

func (p *Parameter) wanted() string {
	switch {
	case p.scalarKind() == reflect.Invalid:
		return "data that holds no Go pointer"
	case p.Lanes > 1:
		return "an array of " + p.scalarKind().String()
	}
	return p.scalarKind().String()
}

func mismatch(wanted string, given reflect.Type) error {
	return errorf(ErrInvalidArguments, "want %s, not %v", wanted, given)
}

var plainStructs sync.Map // From reflect.Type to bool.

// isPlain reports whether t holds no pointer, and so may be read and written by C.
func isPlain(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return isPlain(t.Elem())
	case reflect.Struct:
		if known, ok := plainStructs.Load(t); ok {
			return known.(bool)
		}
		plain := true
		for i := 0; plain && i < t.NumField(); i++ {
			plain = isPlain(t.Field(i).Type)
		}
		plainStructs.Store(t, plain)
		return plain
	}
	return t.Kind() >= reflect.Bool && t.Kind() <= reflect.Complex128
}
