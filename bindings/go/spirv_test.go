package cpudev_test

import (
	"bytes"
	"encoding/binary"
	"testing"

	"cpudev"
)

// moduleWithConstant has a header, a memory model, and an integer with the SpecId 7.
func moduleWithConstant(value uint32) (module []byte) {
	for _, word := range []uint32{0x07230203, 0x10000, 0, 3, 0, 0x3000e, 2, 2,
		0x40047, 2, 1, 7, 0x40015, 1, 32, 0, 0x40032, 1, 2, value} {
		module = binary.LittleEndian.AppendUint32(module, word)
	}
	return module
}

func TestSPIRVIsCheckedAndSpecialized(t *testing.T) {
	module := moduleWithConstant(5)
	check(cpudev.CheckSPIRV(module))
	wantError(t, cpudev.CheckSPIRV(nil), cpudev.ErrInvalidBinary, "no SPIR-V")
	wantError(t, errorOf(device.LoadSPIRV(module[:36], "")), cpudev.ErrInvalidBinary, "truncated")
	wantError(t, errorOf(cpudev.WithSpecConstant(module, 7, true)), cpudev.ErrInvalidSize, "4 bytes")
	changed := must(cpudev.WithSpecConstant(module, 7, int32(9)))
	if !bytes.Equal(changed, moduleWithConstant(9)) || !bytes.Equal(module, moduleWithConstant(5)) {
		t.Errorf("the module %x became %x", module, changed)
	}
}
