package cpudev

// #include <cpudev/cpudev.h>
import "C"

import (
	"slices"
	"unsafe"
)

// LoadSPIRV builds a SPIR-V module and loads the result, with the errors of [Device.LoadSource]
// and of [CheckSPIRV].
func (d *Device) LoadSPIRV(spirv []byte, options string) (*Program, error) {
	if err := requireText("options", options); err != nil {
		return nil, err
	}
	var texts cStrings
	defer texts.free()
	bytes := indexable(spirv)
	return newProgram(func(id *C.cpudev_program) error {
		return call(func() C.cpudev_status {
			return C.cpudev_program_build_spirv(d.c(), unsafe.Pointer(&bytes[0]), C.size_t(len(spirv)),
				texts.add(options), id)
		})
	})
}

// CheckSPIRV returns an [ErrInvalidBinary] or an [ErrUnsupportedFormat] unless the module is whole,
// and of a kind that the device runs. It needs no compiler.
func CheckSPIRV(spirv []byte) error {
	bytes := indexable(spirv)
	return call(func() C.cpudev_status {
		return C.cpudev_spirv_check(unsafe.Pointer(&bytes[0]), C.size_t(len(spirv)))
	})
}

// A SpecConstant is the value of a specialization constant. A half is given as its bits.
type SpecConstant interface {
	~bool | ~int8 | ~uint8 | ~int16 | ~uint16 | ~int32 | ~uint32 | ~int64 | ~uint64 | ~float32 | ~float64
}

// WithSpecConstant returns a copy of a SPIR-V module, in which the specialization constant id has
// the value. It fails with [ErrNotFound], or [ErrInvalidSize] if the constant has another size.
func WithSpecConstant[T SpecConstant](spirv []byte, id uint32, value T) ([]byte, error) {
	bytes := indexable(slices.Clone(spirv))
	err := call(func() C.cpudev_status {
		return C.cpudev_spirv_set_constant(unsafe.Pointer(&bytes[0]), C.size_t(len(spirv)),
			C.uint32_t(id), unsafe.Pointer(&value), C.size_t(unsafe.Sizeof(value)))
	})
	if err != nil {
		return nil, err
	}
	return bytes, nil
}
