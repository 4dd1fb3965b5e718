package cpudev_test

import (
	"errors"
	"math"
	"math/rand"
	"testing"

	"cpudev"
)

func TestABufferOutlivesItsCommands(t *testing.T) {
	buffer := must(cpudev.Allocate[float32](device, 1000, cpudev.MemoryOptions{Alignment: 4096}))
	x, address := buffer.Slice(), cpudev.AddressOf(buffer.Slice())
	if address%4096 != 0 || must(cpudev.MemoryInfoSize.Get(address)) != 4000 {
		t.Errorf("the buffer is at %#x, with %d elements", address, len(x))
	}
	saxpy, queue, gate, y := kernel("saxpy"), newQueue(0), must(cpudev.NewUserEvent()), make([]float32, 500)
	must(queue.After(gate.Event).Fill(cpudev.Bytes(x), cpudev.Bytes([]float32{2})))
	must(queue.Launch(saxpy, cpudev.Items(len(y)), float32(1), buffer, y))
	must(queue.Launch(saxpy, cpudev.Items(len(y)), float32(1), x[500:], y))
	check(errors.Join(buffer.Close(), buffer.Close()))

	for _, closed := range []any{buffer, x[1:]} {
		wantError(t, device.Launch(saxpy, cpudev.Items(1), float32(1), closed, y), cpudev.ErrClosed, "float *x")
	}
	must(cpudev.MemoryInfoSize.Get(address))
	check(errors.Join(gate.Signal(nil), queue.Finish(forever)))
	wantSlice(t, y, filled[float32](len(y), 4))
	wantError(t, errorOf(cpudev.MemoryInfoSize.Get(address)), cpudev.ErrNotFound)
}

func TestBadAllocationsAndTransfers(t *testing.T) {
	var usual cpudev.MemoryOptions
	wantError(t, errorOf(cpudev.Allocate[string](device, 1, usual)), cpudev.ErrInvalidValue, "pointers")
	wantError(t, errorOf(cpudev.Allocate[int64](device, math.MaxInt/2, usual)), cpudev.ErrLimitExceeded)
	wantError(t, errorOf(cpudev.Allocate[int64](device, -1, usual)), cpudev.ErrInvalidSize)
	data := make([]byte, 8)
	wantError(t, device.Copy(data, data[:4]), cpudev.ErrInvalidSize)
	wantError(t, device.Copy(data[:4], data[2:6]), cpudev.ErrInvalidValue)
	wantError(t, device.Fill(data, nil), cpudev.ErrInvalidSize)
	wantError(t, device.CopyRect(data, data, cpudev.Rect{RowSize: 1, Rows: 5, SrcRowPitch: math.MaxInt/2 + 1}),
		cpudev.ErrInvalidSize, "src")
	check(device.Copy(nil, nil))
	cpudev.Prefetch(nil)
}

func TestRectanglesStayWithinTheirSlices(t *testing.T) {
	random, queue := rand.New(rand.NewSource(2)), newQueue(0)
	for round := 0; round < 200; round++ {
		r := cpudev.Rect{RowSize: 1 + random.Intn(9), Rows: 1 + random.Intn(4), Slices: 1 + random.Intn(3)}
		r.SrcRowPitch = r.RowSize + random.Intn(3)
		r.SrcSlicePitch = r.Rows*r.SrcRowPitch + random.Intn(3)
		src := make([]byte, (r.Slices-1)*r.SrcSlicePitch+(r.Rows-1)*r.SrcRowPitch+r.RowSize)
		random.Read(src)
		var want []byte
		for row := 0; row < r.Slices*r.Rows; row++ {
			want = append(want, src[row/r.Rows*r.SrcSlicePitch+row%r.Rows*r.SrcRowPitch:][:r.RowSize]...)
		}
		direct, queued := make([]byte, len(want)), make([]byte, len(want))
		wantError(t, device.CopyRect(direct[1:], src, r), cpudev.ErrInvalidSize, "end of dst")
		wantError(t, device.CopyRect(direct, src[1:], r), cpudev.ErrInvalidSize, "end of src")
		check(errors.Join(device.CopyRect(direct, src, r), must(queue.CopyRect(queued, src, r)).Wait(forever)))
		wantSlice(t, direct, want)
		wantSlice(t, queued, want)
	}
}
