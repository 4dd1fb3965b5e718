package cpudev_test

import (
	"errors"
	"io"
	"math/rand"
	"runtime"
	"runtime/pprof"
	"slices"
	"sync/atomic"
	"syscall"
	"testing"
	"time"
	"unsafe"

	"cpudev"
)

type sample struct {
	count  int32
	weight float64
}

func TestArgumentsArrive(t *testing.T) {
	type celsius float64
	echo, out := kernel("echo"), make([]float64, 8)
	check(device.Launch(echo, cpudev.Items(1),
		int8(-3), uint16(65535), int64(-1<<40), celsius(0.5), true, sample{7, 2.5}, []byte("A"), out))
	wantSlice(t, out, []float64{-3, 65535, -1 << 40, 0.5, 1, 7, 2.5, 'A'})
	check(device.Launch(echo, cpudev.Items(1), -128, 9, 10, 1.5, false, sample{}, nil, cpudev.Ref((*[8]float64)(out))))
	wantSlice(t, out, []float64{-128, 9, 10, 1.5, 0, 0, 0, -1})

	data := []int32{1, 2, 3, 4, 5}
	check(device.Launch(kernel("reverse_groups"), cpudev.Range{Size: []int{5}, GroupSize: []int{3}},
		data, cpudev.LocalMemory(12)))
	wantSlice(t, data, []int32{3, 2, 1, 5, 4})
}

func TestWrongArgumentsNameTheParameter(t *testing.T) {
	echo, queue := kernel("echo"), newQueue(0)
	good := []any{1, 2, 3, 4.0, true, sample{}, nil, make([]float64, 8)}
	for _, wrong := range []struct {
		index int
		value any
		name  string
	}{
		{0, 128, "tiny"}, {0, uint8(1), "tiny"}, {1, -1, "small"}, {1, 65536, "small"},
		{2, int32(1), "large"}, {2, cpudev.LocalMemory(1), "large"}, {2, [2]int64{}, "large"},
		{3, float32(1), "real"}, {3, 1, "real"}, {3, nil, "real"}, {4, 1, "truth"},
		{5, struct{ a int32 }{}, "pair"}, {5, struct{ a, b *int }{}, "pair"}, {6, "text", "text"},
		{7, []float32{1}, "out"}, {7, []*float64{nil}, "out"}, {7, 1.0, "out"},
		{7, new(float64), "out"}, {7, unsafe.Pointer(new(float64)), "out"},
	} {
		arguments := slices.Clone(good)
		arguments[wrong.index] = wrong.value
		wantError(t, device.Launch(echo, cpudev.Items(1), arguments...), cpudev.ErrInvalidArguments, wrong.name+")")
		wantError(t, errorOf(queue.Launch(echo, cpudev.Items(1), arguments...)), cpudev.ErrInvalidArguments, wrong.name+")")
	}
	wantError(t, device.Launch(echo, cpudev.Items(1), good[:7]...), cpudev.ErrInvalidArguments, "8 arguments", "double *out")
	wantError(t, device.Launch(kernel("reverse_groups"), cpudev.Items(1), nil, 4), cpudev.ErrInvalidArguments, "scratch")
}

func TestElementsMustHaveTheSizeOfTheKernels(t *testing.T) {
	vectors := kernel("vectors")
	launch := func(arguments ...any) error { return device.Launch(vectors, cpudev.Items(1), arguments...) }
	flat, three, four := make([]float32, 16), make([][3]float32, 4), make([][4]float32, 4)
	check(launch(four, four, three))
	check(launch(flat, flat, flat))
	check(launch(cpudev.Ref(new([16]float32)), make([][2][2]float32, 4), nil))

	buffer := must(cpudev.Allocate[[3]float32](device, 4, cpudev.MemoryOptions{}))
	defer buffer.Close()
	for _, wrong := range []any{three, buffer, cpudev.Ref(new([3]float32)), make([][2]float32, 4), make([][0]float32, 4)} {
		wantError(t, launch(wrong, four, three), cpudev.ErrInvalidArguments, "padded", "16 bytes", "[4]float32")
		wantError(t, launch(four, wrong, three), cpudev.ErrInvalidArguments, "quads", "16 bytes")
	}
	wantError(t, launch(four, four, four), cpudev.ErrInvalidArguments, "packed", "12 bytes")
	check(device.Launch(kernel("saxpy"), cpudev.Items(12), float32(1), three, buffer))
}

func TestStructsMustHaveTheSizeOfTheKernels(t *testing.T) {
	type (
		pair   struct{ X, Y float32 }
		point  struct{ X, Y, Z float32 }
		padded struct{ X, Y, Z, _ float32 }
		longer struct{ X, Y, Z, _, Mass float32 }
	)
	structs := kernel("structs")
	wantSlice(t, structs.ElementSizes(), []uint64{16, 0})
	launch := func(bodies any) error { return device.Launch(structs, cpudev.Items(1), bodies, make([]point, 4)) }
	for _, right := range []any{make([]padded, 4), make([][2]padded, 4), make([]float64, 8), make([]byte, 64),
		make([][2]float32, 8), cpudev.Ref(new(longer)), nil} {
		check(launch(right))
	}
	buffer := must(cpudev.Allocate[longer](device, 4, cpudev.MemoryOptions{}))
	defer buffer.Close()
	for _, wrong := range []any{make([]point, 4), cpudev.Ref(new(point)), make([]pair, 4), make([]longer, 4), buffer,
		make([][3]float32, 4), make([]struct{}, 4)} {
		wantError(t, launch(wrong), cpudev.ErrInvalidArguments, "bodies", "16 bytes")
	}
}

func TestBadRangesAndFailingKernels(t *testing.T) {
	refuse := kernel("refuse")
	for _, r := range []cpudev.Range{{}, cpudev.Items(-1), cpudev.Items(1, 1, 1, 1), {Size: []int{1}, Offset: []int{0, 0}}} {
		wantError(t, device.Launch(refuse, r), cpudev.ErrInvalidRange)
	}
	wantError(t, device.Launch(refuse, cpudev.Items(1)), cpudev.ErrKernelFailed, "singular")
	wantError(t, device.ParallelFor(-1, 0, func(int, int) error { return nil }), cpudev.ErrInvalidSize)
	wantError(t, device.ParallelFor(1, 0, nil), cpudev.ErrInvalidNullPointer)
}

var global [4]float32

func TestAnyMemoryWorks(t *testing.T) {
	mapped := must(syscall.Mmap(-1, 0, 4096, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_PRIVATE|syscall.MAP_ANON))
	defer syscall.Munmap(mapped)
	besidePointers := &struct {
		pointer *int
		values  [4]float32
	}{pointer: new(int)}
	saxpy, queue := kernel("saxpy"), newQueue(0)
	for _, y := range [][]float32{global[:], besidePointers.values[:], unsafe.Slice((*float32)(unsafe.Pointer(&mapped[0])), 4)} {
		check(device.Fill(cpudev.Bytes(y), cpudev.Bytes([]float32{1})))
		check(device.Launch(saxpy, cpudev.Items(4), float32(1), y, y))
		check(must(queue.Launch(saxpy, cpudev.Items(4), float32(2), y, y)).Wait(forever))
		wantSlice(t, y, filled[float32](4, 6))
	}
}

// More slices than a blocking launch passes to C directly.
func TestManySlices(t *testing.T) {
	sum, queue := kernel("sum_of_eight"), newQueue(0)
	var total int32
	arguments := []any{cpudev.Ref(&total)}
	for i := 0; i < 8; i++ {
		arguments = append(arguments, []int32{1 << i})
	}
	check(device.Launch(sum, cpudev.Items(1), arguments...))
	check(must(queue.Launch(sum, cpudev.Items(1), arguments...)).Wait(forever))
	if total != 2*255 {
		t.Errorf("the total is %d", total)
	}
}

//go:noinline
func growStack(depth int) byte {
	var frame [1024]byte
	if depth > 0 {
		frame[depth] = growStack(depth - 1)
	}
	return frame[depth]
}

// The arguments stay on the caller's stack, but the arrays that they refer to must not.
func TestLocalArraysSurviveAMovingStack(t *testing.T) {
	gate, done := must(cpudev.NewUserEvent()), make(chan [4]float32)
	go func() {
		x, y := [4]float32{1, 2, 3, 4}, [4]float32{}
		event := must(newQueue(0).After(gate.Event).Launch(kernel("saxpy"), cpudev.Items(4), float32(2), x[:], cpudev.Ref(&y)))
		growStack(1000)
		check(errors.Join(gate.Signal(nil), event.Wait(forever)))
		done <- y
	}()
	y := <-done
	wantSlice(t, y[:], []float32{2, 4, 6, 8})
}

func TestLoopsVisitEachItemOnce(t *testing.T) {
	random := rand.New(rand.NewSource(1))
	units := must(cpudev.DeviceInfoMaxComputeUnits.Get(device))
	for round := 0; round < 60; round++ {
		count, grain := random.Intn(1<<(round%17)), random.Intn(3)*random.Intn(100)
		visits, busy := make([]int, count), make([]atomic.Bool, units)
		check(device.ParallelFor(count, grain, func(begin, end int) error {
			mine := &busy[cpudev.WorkerIndex()]
			if mine.Swap(true) || begin%max(grain, 1) != 0 {
				return errors.New("the worker index is in use, or the range is off the grain")
			}
			defer mine.Store(false)
			return device.ParallelFor(end-begin, 0, func(from, to int) error {
				for i := from; i < to; i++ {
					visits[begin+i]++
				}
				return nil
			})
		}))
		wantSlice(t, visits, filled(count, 1))
	}
}

func TestRangesKeepToTheDevicesCap(t *testing.T) {
	capped := must(device.WithMaxRange(3))
	defer capped.Close()
	visits := make([]int, 5000)
	check(capped.ParallelFor(len(visits), 0, func(begin, end int) error {
		if end-begin > 3 {
			return errors.New("the range is over the cap")
		}
		for i := begin; i < end; i++ {
			visits[i]++
		}
		return nil
	}))
	wantSlice(t, visits, filled(len(visits), 1))
	wantError(t, errorOf(device.WithMaxRange(0)), cpudev.ErrInvalidSize, "max_range")
	wantError(t, errorOf(device.WithMaxRange(-1)), cpudev.ErrInvalidSize, "maxRange")
}

func TestGoKernelCoversItsRange(t *testing.T) {
	visits := make([]int, 7*5*3)
	k := must(cpudev.NewKernel("visit", func(g *cpudev.Group) error {
		if len(g.LocalMemory) < 256 || g.Begin[0] != 100+4*g.ID[0] {
			return errMine
		}
		for z := g.Begin[2]; z < g.End[2]; z++ {
			for y := g.Begin[1]; y < g.End[1]; y++ {
				for x := g.Begin[0]; x < g.End[0]; x++ {
					visits[(z*5+y)*7+x-100]++
				}
			}
		}
		return nil
	}))
	r := cpudev.Range{Size: []int{7, 5, 3}, Offset: []int{100, 0, 0}, GroupSize: []int{4, 2, 1}, LocalMemory: 256}
	check(device.Launch(k, r))
	check(must(newQueue(0).Launch(k, r)).Wait(forever))
	wantSlice(t, visits, filled(len(visits), 2))
	wantError(t, device.Launch(k, cpudev.Items(1)), errMine)
}

func TestGoErrorsKeepTheirIdentity(t *testing.T) {
	err := device.ParallelFor(1<<20, 1, func(int, int) error { return errMine })
	wantError(t, err, errMine, errMine.Error())
	wantError(t, err, cpudev.ErrKernelFailed)
}

var nowhere *int

// The library must leave Go's handlers of SIGSEGV and SIGPROF alone, on its threads and on Go's.
func TestProfiledHostRecoversNilPanics(t *testing.T) {
	if pprof.StartCPUProfile(io.Discard) == nil {
		defer pprof.StopCPUProfile()
	}
	saxpy, queue, data := kernel("saxpy"), newQueue(0), make([]float32, 1<<18)
	fault := func(int, int) error { *nowhere++; return nil }
	for end := time.Now().Add(200 * time.Millisecond); time.Now().Before(end); {
		check(must(queue.Launch(saxpy, cpudev.Items(len(data)), float32(1), data, data)).Wait(forever))
		onHelper := must(queue.ParallelFor(64, 1, fault))
		<-onHelper.Done()
		for _, err := range []error{onHelper.Wait(forever), device.ParallelFor(64, 1, fault)} {
			var panicked *cpudev.PanicError
			var nilPointer runtime.Error
			if !errors.As(err, &panicked) || !errors.As(err, &nilPointer) || len(panicked.Stack) == 0 {
				t.Fatalf("got %v", err)
			}
		}
		func() {
			defer func() {
				if _, ok := recover().(runtime.Error); !ok {
					t.Fatal("the host's own fault was lost")
				}
			}()
			check(fault(0, 0))
		}()
	}
}
