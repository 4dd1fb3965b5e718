//go:build cgo

package cpudev

import (
	"encoding/binary"
	"fmt"
	"math"
	"reflect"
	"strings"
	"sync"
	"unsafe"
)

// LocalMemory is the argument of a local-memory parameter: the bytes that each group gets.
type LocalMemory int

// The Go kind that matches each scalar. Half precision travels as its bits.
var scalarKinds = [...]reflect.Kind{
	ScalarInt8: reflect.Int8, ScalarUint8: reflect.Uint8,
	ScalarInt16: reflect.Int16, ScalarUint16: reflect.Uint16,
	ScalarInt32: reflect.Int32, ScalarUint32: reflect.Uint32,
	ScalarInt64: reflect.Int64, ScalarUint64: reflect.Uint64,
	ScalarFloat16: reflect.Uint16, ScalarFloat32: reflect.Float32, ScalarFloat64: reflect.Float64,
	ScalarBool: reflect.Bool,
}

// pack writes the arguments at the offsets that the kernel declares, and holds what they point to.
func (k *Kernel) pack(packed []byte, arguments []any, held *holder) error {
	if len(arguments) != len(k.parameters) {
		return k.countError(len(arguments))
	}
	for i, argument := range arguments {
		p := &k.parameters[i]
		if err := p.pack(packed[p.Offset:][:p.Size], argument, held); err != nil {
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

func (p *Parameter) pack(slot []byte, argument any, held *holder) error {
	switch p.Kind {
	case ParameterValue:
		return p.packValue(slot, argument)
	case ParameterPointer:
		pointer, err := p.pointerOf(argument)
		if err != nil {
			return err
		}
		putBits(slot, uint64(uintptr(pointer)))
		return held.hold(pointer)
	case ParameterLocal:
		size, ok := argument.(LocalMemory)
		if !ok {
			return mismatch("cpudev.LocalMemory", argument)
		}
		putBits(slot, uint64(size))
		return requireSizes("local memory", int(size))
	}
	return errorf(ErrUnsupportedFeature, "this package is too old to pass a %v", p.Kind)
}

func (p *Parameter) pointerOf(argument any) (unsafe.Pointer, error) {
	if b, ok := argument.(anyBuffer); ok {
		var err error
		if argument, err = b.contents(); err != nil {
			return nil, err
		}
	}
	switch v := reflect.ValueOf(argument); v.Kind() {
	case reflect.Invalid:
		return nil, nil
	case reflect.UnsafePointer:
		return v.UnsafePointer(), nil
	case reflect.Slice, reflect.Pointer:
		if !p.accepts(v.Type().Elem()) {
			break
		}
		if v.Kind() == reflect.Slice && v.Len() == 0 {
			return nil, nil
		}
		return v.UnsafePointer(), nil
	}
	return nil, mismatch("a slice of, or pointer to, "+p.wanted(), argument)
}

func (p *Parameter) packValue(slot []byte, argument any) error {
	if n, ok := argument.(int); ok && p.Scalar >= ScalarInt8 && p.Scalar <= ScalarUint64 && p.Lanes == 1 {
		return p.packInt(slot, int64(n))
	}
	v := reflect.ValueOf(argument)
	if _, isLocal := argument.(LocalMemory); isLocal || !v.IsValid() || !p.accepts(v.Type()) {
		return mismatch(p.wanted(), argument)
	}
	if size := v.Type().Size(); size != uintptr(len(slot)) {
		return errorf(ErrInvalidArguments, "want %d bytes, but %T has %d", len(slot), argument, size)
	}
	switch {
	case v.CanInt():
		putBits(slot, uint64(v.Int()))
	case v.CanUint():
		putBits(slot, v.Uint())
	case v.Kind() == reflect.Float32:
		putBits(slot, uint64(math.Float32bits(float32(v.Float()))))
	case v.Kind() == reflect.Float64:
		putBits(slot, math.Float64bits(v.Float()))
	default:
		addressable := reflect.New(v.Type())
		addressable.Elem().Set(v)
		copy(slot, unsafe.Slice((*byte)(addressable.UnsafePointer()), len(slot)))
	}
	return nil
}

// packInt lets constants and lengths go to any integer parameter that can hold them.
func (p *Parameter) packInt(slot []byte, n int64) error {
	bits := 8 * len(slot)
	fits := n >= 0 && n>>bits == 0
	if scalarKinds[p.Scalar] <= reflect.Int64 {
		fits = n>>(bits-1) == n>>63
	}
	if !fits {
		return errorf(ErrInvalidArguments, "%d does not fit in %s", n, p.wanted())
	}
	putBits(slot, uint64(n))
	return nil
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
	if int(p.Scalar) >= len(scalarKinds) {
		return reflect.Invalid
	}
	return scalarKinds[p.Scalar]
}

// accepts reports whether t is made of the parameter's scalar.
func (p *Parameter) accepts(t reflect.Type) bool {
	wanted := p.scalarKind()
	if wanted == reflect.Invalid {
		return isPlain(t)
	}
	for t.Kind() == reflect.Array {
		t = t.Elem()
	}
	switch t.Kind() {
	case wanted:
		return true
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

func mismatch(wanted string, argument any) error {
	return errorf(ErrInvalidArguments, "want %s, not %T", wanted, argument)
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
